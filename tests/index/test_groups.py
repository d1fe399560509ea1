import json
import shlex

import pytest
from conftest import words_of
from indexed import PATH

from termtool.base.errors import TermtoolWarning, UsageError
from termtool.index.index import Index
from termtool.index.metadata.groups import axis_of, grouped, in_natural_order, unit_numbers


def indexed(tt, values, name="f"):
    tt.index({"a.jsonl": "\n".join(json.dumps({"text": "x", name: value}) for value in values)})
    return Index(PATH)


def groups(index, field):
    names, places = grouped(index, field)
    return names, places.tolist()


@pytest.mark.parametrize(
    ("values", "field", "names", "places"),
    [
        (
            [1865, None, -44, "1869-12-31", 1870, 0],
            "f:10",
            ["-50", "0", "1860", "1870", None],
            [2, 4, 0, 2, 3, 1],
        ),
        ([0.3, "0,29", 1.0], "F: 0.1", ["0.2", "0.3", "1"], [1, 0, 2]),
        (
            ["2020-03-15T10:00Z", "2019-12", "2020-03-01"],
            "f:Month",
            ["2019-12", "2020-03"],
            [1, 0, 1],
        ),
        (["2020-03-15", 2020, 999], "f:year", ["999", "2020"], [1, 1, 0]),
        (["2020-03-15T10:00", "2020-03-15"], "f:day", ["2020-03-15"], [0, 0]),
        (["WHIG", "whig", "whig", "é", "e\u0301"], "f", ["whig", "é"], [0, 0, 0, 1, 1]),
        ([1900, 1900.0, "1.1", "1.10"], "f", ["1.1", "1.10", "1900"], [2, 2, 0, 1]),
    ],
)
def test_groups_and_bins(tt, values, field, names, places):
    assert groups(indexed(tt, values), field) == (names, places)


def test_each_group_is_what_its_filter_selects(tt):
    index = indexed(tt, ["Whig", "WHIG", "café", "cafe\u0301", "a  b", "A b", 7, 7.0, "07", "1.10"])
    names, places = grouped(index, "f")
    assert len(names) == 6
    for number, name in enumerate(names):
        assert index.where(f"f={name}").selected.tolist() == (places == number).tolist()


def test_a_unit_is_a_document_or_all_those_of_one_value(tt):
    index = indexed(tt, ["Ann", None, "Bob", "ann", None])
    assert unit_numbers(index.where("f!=bob")).tolist() == [0, 1, 2, 3]
    with pytest.warns(TermtoolWarning, match="no value for 2 of the 5 documents") as warned:
        assert unit_numbers(index, "f").tolist() == [0, 2, 1, 0, 3]
    _, remedy = words_of(str(warned[0].message).partition(" add ")[2])
    assert unit_numbers(index.where(remedy), "f").tolist() == [0, 1, 0]


def test_a_colon_may_be_part_of_the_name(tt):
    index = indexed(tt, ["1865-04-12", "1866-01-01"], "dc:year")
    assert groups(index, "dc:year")[0] == ["1865-04-12", "1866-01-01"]
    assert groups(index, "dc:year:10")[0] == ["1860"]


def test_dates_in_another_format_are_refused_with_the_option_that_reads_them(tt):
    indexed(tt, ["28.02.2005"]).close()
    refusal = tt("freq", "x", "--by", "f:year", code=2).err
    tt("index", "texts", *words_of(refusal.partition("index with ")[2]))
    assert groups(Index(PATH), "f:year") == (["2005"], [0])


def test_what_cannot_be_binned_is_named(tt):
    index = indexed(tt, [1865, "n.d."])
    with pytest.warns(TermtoolWarning, match="no bin for n.d."):
        assert groups(index, "f:10") == (["1860", None], [0, 1])
    for field, message in (
        ("f:0", "names no bin"),
        ("f:month", "holds 1865"),
        ("g:5", "no field g;"),
    ):
        with pytest.raises(UsageError, match=message):
            grouped(index, field)


@pytest.mark.parametrize(
    "names",
    [
        "-10 -2 0.25 0.5 9 10 n.d.",
        "1.1 1.2 1.10 2.1",
        "1.2 1.2.3 1.10",
        "1600 1600-02-01 1600-10-01 1600s 1601 act2 Act10",
    ],
)
def test_natural_order(names):
    assert in_natural_order(names.split()[::-1]) == names.split()


def test_axes():
    assert axis_of(["-5", "2.5", None]) == ("number", [-5, 2.5])
    assert axis_of(["1900-01", "1900-07"]) == ("date", [1900, 1900.5])
    assert axis_of(["1900", "whig"]) is None and axis_of([None]) is None


@pytest.mark.parametrize(
    ("name", "value", "period", "remedy", "group"),
    [
        ("year", 1865, "decade", "year:10", "1860"),
        ("date", "1865-04-09", "century", "date:100", "1800"),
        ("sent_date", "1865-04-09", "month", "sent_date:month", "1865-04"),
    ],
)
def test_a_period_is_refused_with_the_bin_that_gives_it(tt, name, value, period, remedy, group):
    index = indexed(tt, [value], name)
    with pytest.raises(UsageError, match=f"write {remedy}$"):
        grouped(index, period)
    assert groups(index, remedy) == ([group], [0])


@pytest.mark.parametrize("dates", [["20/01/1900", "03/02/1900"], ["May 3, 1900", "June 1, 1900"]])
def test_dates_out_of_order_earn_a_note_whose_remedy_orders_them(tt, dates):
    indexed(tt, dates)
    assert not tt("freq", "x", "--interval", "--unit", "f").err
    remedy = shlex.split(tt("freq", "x", "--by", "f").err.partition("index with")[2])
    tt("index", "texts", *remedy)
    groups = [row["group"] for row in tt.rows("freq", "x", "--by", "f")]
    assert groups in (["1900-01-20", "1900-02-03"], ["1900-05-03", "1900-06-01"])
    assert not tt("freq", "x", "--by", "f").err
