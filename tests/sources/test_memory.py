"""build_index on texts that are held in memory."""

import datetime
from pathlib import Path

import numpy as np
import pytest
from conftest import write_files
from indexed import texts

from termtool import DataError, IndexOptions, TermtoolError, build_index, index_text
from termtool.store.ledger import LEDGER

OUT = "termtool-out/index.npz"


def values(index, field):
    codes, names = index.field(field)
    return [names[code] if code >= 0 else None for code in codes]


class Frame:
    """As much of a pandas DataFrame as is needed."""

    def __init__(self, rows, index):
        self.rows, self.index, self.columns = rows, index, list(rows[0])

    def to_dict(self, orient):
        assert orient == "records"
        return self.rows


def test_a_mapping_gives_ids_and_texts():
    index = build_index({"a": "Red fox\r\nruns", 7: {"text": "é hen", "year": 1900}}, OUT)
    assert texts() == {"a": "red fox runs", "7": "é hen"}
    assert values(index, "year") == [None, "1900"]
    assert [path.name for path in Path(OUT).parent.glob("*") if path.name != LEDGER] == [
        "index.npz"
    ]


def test_records_may_stream_and_name_their_fields():
    records = (
        {"Key": f"k{n}", "body": "fox", "n": np.int64(n), "day": datetime.date(2020, 3, n)}
        for n in (1, 2)
    )
    index = build_index(records, OUT, IndexOptions(text_field="body", id_field="key"))
    assert texts() == {"k1": "fox", "k2": "fox"}
    assert values(index, "n") == ["1", "2"]
    assert values(index, "day") == ["2020-03-01", "2020-03-02"]


def test_a_frame_takes_ids_from_its_column_or_else_its_index():
    rows = [{"text": "fox", "year": 1900.0}, {"text": np.nan, "year": np.nan}]
    index = build_index(Frame(rows, [4, 9]), OUT)
    assert texts() == {"4": "fox", "9": ""}
    assert values(index, "year") == ["1900", None]
    assert list(build_index(Frame(rows, [4, 4]), "b.npz").documents) == ["texts#1", "texts#2"]
    assert list(build_index(Frame([{"ID": "a", "text": "x"}], [0]), "c.npz").documents) == ["a"]


def test_paths_keep_their_meaning():
    write_files("my texts", ["fox", "hen"])
    build_index(map(str, sorted(Path("my texts").iterdir())), OUT)
    assert texts() == {"0.txt": "fox", "1.txt": "hen"}
    with pytest.raises(DataError, match="give a folder or a file"):
        build_index(["missing file.txt"], OUT)


@pytest.mark.parametrize(
    "sources",
    [
        ["word " * 200],
        ["The fox ran.", "It hid."],
        "one\ntwo",
        [("a", "fox")],
        [{"text": "fox"}, "hen"],
        {"id": "a", "text": "fox"},
        {"a": ["fox", "hen"]},
        {},
        None,
    ],
)
def test_a_mistake_is_told_how_to_pass_texts(sources):
    with pytest.raises(TermtoolError, match=r'pass texts to build_index as \{"id": "text"'):
        build_index(sources, OUT)


def test_index_text_takes_one_string():
    with pytest.raises(TermtoolError, match=r"one string, not .* list; pass texts to build_index"):
        index_text(["a", "b"])
