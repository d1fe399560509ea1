"""--date-format."""

import pytest
from conftest import words_of, write_files
from indexed import field


def index(tt, dates, form):
    rows = "".join(f'bees,"{date}",{200011 + n}\n' for n, date in enumerate(dates))
    return tt.index({"a.csv": f"text,date,code\n{rows}"}, "--date-format", form).err


@pytest.mark.parametrize(
    ("form", "written", "stored"),
    [
        ("%d.%m.%Y", ["28.02.2005", "1.2.1605", "01.02.1605"], ["2005-02-28", *["1605-02-01"] * 2]),
        ("%m/%d/%Y", ["1/2/1900", "1900-03-04"], ["1900-01-02", "1900-03-04"]),
        ("%B %d, %Y", ["march 1, 2020"], ["2020-03-01"]),
        ("%Y%m%d", ["19000203"], ["1900-02-03"]),
        ("%b %Y", ["Feb 0999"], ["0999-02"]),
        ("%d/%m/%Y %I:%M %p", ["14/03/2021 9:05 PM"], ["2021-03-14 21:05:00"]),
    ],
)
def test_dates_are_stored_as_filters_read_them(tt, form, written, stored):
    assert "warning" not in index(tt, written, form)
    assert field("date") == stored and field("code")[0] == "200011"


def test_it_applies_to_a_table_and_groups_by_year(tt):
    write_files(".", {"meta.csv": "id;sent\n0.txt;28.02.2005\n1.txt;17.03.2006\n"})
    tt.index(["bees", "bees bees"], "--metadata", "meta.csv", "--date-format", "%d.%m.%Y")
    rows = tt.rows("freq", "bees", "--by", "sent:year")
    assert [(str(row["group"]), row["hits"]) for row in rows] == [("2005", 1), ("2006", 2)]


def test_values_that_do_not_fit_are_named(tt):
    assert "1 value of the field date (n.d.)" in index(tt, ["1/2/1900", "n.d."], "%d/%m/%Y")
    assert field("date") == ["1900-02-01", "n.d."]


def test_day_and_month_the_wrong_way_round_change_nothing(tt):
    dates = ["1/2/1900", "3/2/1900", "13/2/1900"]
    assert "13/2/1900 has day and month the other way round" in index(tt, dates, "%m/%d/%Y")
    assert field("date") == dates


@pytest.mark.parametrize("form", ["dd/mm/yyyy", "%d/%m", "%Y%Y", "%Q %Y", "%"])
def test_a_faulty_format(tt, form):
    assert "--date-format needs" in tt("index", ".", "--date-format", form, code=2).err


@pytest.mark.parametrize(
    "dates", [["25/12/1861", "1/2/1862"], ["3/14/21, 9:00 PM", "3/1/22, 8:00 AM"]]
)
def test_the_format_that_an_error_offers_reads_the_dates(tt, dates):
    tt.index({"a.tsv": "text\tdate\n" + "".join(f"bees\t{date}\n" for date in dates)})
    error = tt("freq", "bees", "--by", "date:year", code=2).err
    tt("index", "texts", *words_of(error.partition("index with ")[2]))
    assert len(tt.rows("freq", "bees", "--by", "date:year")) == 2


def test_two_digits_that_give_a_year_to_come_earn_a_warning(tt):
    err = tt.index({"a.csv": "text,date\nbees,1/4/68\n"}, "--date-format", "%d/%m/%y").err
    assert "runs to 2068-04-01" in err
