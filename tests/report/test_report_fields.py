import json
from pathlib import Path

import pytest
from report.pages import report, table

from termtool import Index
from termtool.report.fields import time_field


def index_records(tt, **columns):
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    lines = (json.dumps({"text": "some words", **record}) + "\n" for record in records)
    Path("r.jsonl").write_text("".join(lines))
    tt("index", "r.jsonl")
    return Index("termtool-out/index.npz")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Year": [1790, 1900, 2024]}, "year:10"),
        ({"year": [2001, 2010, 2020]}, "year"),
        ({"year": [2001, "n.d.", 2020]}, "year:1"),
        ({"pub_year": [-400, 100, 1500]}, "pub_year:50"),
        ({"date": ["2020-03-01", "2020-03-20T10:00:00Z"]}, "date:day"),
        ({"date": ["2001-03-01", "2020-03-20"]}, "date:year"),
        ({"date": ["1801-03-01", "2020"]}, "date:10"),
        ({"year": [2020, 2021], "date": ["2020-03-01", "2021-06-01"]}, "date:month"),
        ({"year": [1990, 2021], "date": ["1990-03-01", "2021-06-01"]}, "year"),
        ({"year": [1900, 1900]}, None),
        ({"date": ["spring", "3/4/2020"], "update": [1, 9]}, None),
    ],
)
def test_the_default_chart_is_by_year_or_date_in_bins_that_suit_the_span(tt, columns, expected):
    assert time_field(index_records(tt, **columns)) == expected


def test_a_word_that_grows_commoner_in_shorter_texts_is_seen_to_rise(tt):
    texts = ["tax tax " + "law " * 998, "tax " + "law " * 9, "law", ""]
    index_records(tt, text=texts, year=[1791, 2004, None, 1900])
    page = report(tt, "--word", "tax")
    assert [list(row.values())[:4] for row in table(page, ".trend")] == [
        ["1790–1799", "2", "1,000", "2,000.0"],
        ["1900–1909", "0", "0", "no text"],
        ["2000–2009", "1", "10", "100,000.0"],
        ["no value", "0", "1", "0.0"],
    ]
    assert "highest for 2000–2009 (100,000.0) and lowest for 1790–1799 (2,000.0)" in " ".join(
        page.text.split()
    )
    assert "hits per million tokens" in page.select_one(".trend svg").text


def test_fields_that_say_the_same_are_shown_once_and_others_that_go_together_are_not(tt):
    people = ["Ann Lee", "Bo Lee", "Cy Fox", "Di Ray", "Ed Poe"] * 2
    index_records(
        tt,
        key=[name.lower().replace(" ", "-") for name in people],
        surname=[name.split()[1] for name in people],
        author=people,
        born=[1801, 1802, 1803, 1804, 1805] * 2,
        signed=["yes"] * 5 + ["no"] * 5,
        sent=["yes"] * 6 + ["no"] * 4,
        language=["en"] * 10,
        sha=[f"{n:064}" for n in range(10)],
    )
    page = report(tt)
    assert [cell["data-field"] for cell in page.select(".documents tbody tr")[0]("td")[1:-4]] == [
        "key",
        "born",
        "signed",
        "sent",
    ]
    assert [p.b.text.split()[-1] for p in page.select(".division")] == ["key:", "signed:", "sent:"]
    assert "surname, author, language, sha." in page.text


def test_a_fields_parts_come_in_the_order_of_erase_by(tt):
    tt.index({"act10/a.txt": "a", "act9/a.txt": "b", "act9/b.txt": "c"})
    parts = report(tt).select_one(".division").text.split()
    assert " ".join(parts) == "Documents by folder: act9 (2), act10 (1)"
