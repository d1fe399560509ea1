"""Compressed files, .tar archives and Parquet."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import sys
import tarfile
from pathlib import Path

import pyarrow.parquet
import pytest
import zstandard
from indexed import field, lines, texts

from termtool.base.errors import DataError
from termtool.sources.finding import Finder
from termtool.sources.options import SourceOptions
from termtool.sources.readers.streams import stream_documents
from termtool.sources.skips import Skips

PACKERS = {"gz": gzip.compress, "zst": zstandard.compress, "xz": lzma.compress, "bz2": bz2.compress}
RECORDS = b'{"id": "a", "text": "red fox"}\n{"id": "b", "text": "blue jay"}\n'


def tarred(members):
    """A member whose data is None is a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            if data is None:
                member.type, member.linkname = tarfile.SYMTYPE, "../elsewhere.txt"
            member.size = len(data or b"")
            archive.addfile(member, io.BytesIO(data or b""))
    return buffer.getvalue()


def parquet(**columns):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer, row_group_size=2)
    return buffer.getvalue()


@pytest.mark.parametrize("ending", PACKERS)
def test_each_compression_alone_and_round_a_tar(tt, ending):
    pack = PACKERS[ending]
    archive = tarred({"./in/d.txt": b"owl", "../c.xml": b"<l>hen</l>", "e.txt": None})
    frames = pack(RECORDS[:9]) + pack(RECORDS[9:])
    err = tt.index({f"a.jsonl.{ending}": frames, f"t.tar.{ending}": pack(archive)}).err
    inside = {f"t.tar.{ending}/c.xml": "hen", f"t.tar.{ending}/in/d.txt": "owl"}
    assert texts() == {"a": "red fox", "b": "blue jay", **inside}
    assert "e.txt): not a regular file" in err
    assert sorted(os.listdir()) == ["termtool-out", "texts"]


@pytest.mark.parametrize("ending", PACKERS)
def test_a_file_that_is_cut_short_is_unreadable(tt, ending):
    files = {"a.txt": "fool", f"b.jsonl.{ending}": PACKERS[ending](RECORDS)[:-5]}
    assert f"(b.jsonl.{ending}): unreadable" in tt.index(files, code=3).err


@pytest.mark.parametrize("size", [600, 1024, 1100])
def test_a_tar_that_is_cut_short_is_unreadable(tt, size):
    data = tarred({"b.txt": b"x" * 200, "c.txt": b"y"})[:size]
    assert "(t.tar): unreadable" in tt.index({"a.txt": "fool", "t.tar": data}, code=3).err


@pytest.mark.parametrize("name", ["a.jsonl.zst", "a.txt.zst", "a.tar.zst"])
def test_the_limit_on_expansion(tt, name):
    data = tarred({"a.txt": b"\n" * (40 << 20)}) if "tar" in name else b"\n" * (40 << 20)
    assert "times its size" in tt.index({name: zstandard.compress(data)}, code=1).err


def test_parquet_gives_a_document_for_each_row(tt):
    columns = {"year": [1900, None, 1902], "tags": [["a", "b"], [], None], "scan": [b"\xff"] * 3}
    tt.index({"a.parquet": parquet(id=["007", "b", "c"], text=["red fox", None, "jay"], **columns)})
    assert texts() == {"007": "red fox", "b": "", "c": "jay"} and lines() == "red:1 fox:1 jay:3"
    assert (field("year"), field("tags")) == (["1900", None, "1902"], ["a\nb", None, None])


def test_parquet_names_its_columns_and_its_extra(tt, monkeypatch):
    Path("a.parquet").write_bytes(parquet(body=["red fox"]))
    assert "--text-field with one of: body" in tt("index", "a.parquet", code=1).err
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "[parquet]" in tt("index", "a.parquet", code=1).err


CHAT = {"name": "Club", "messages": [{"id": 1, "text": ["We ", {"text": "walk"}]}, {"text": "no"}]}
SEEDS = {
    **{f"a.jsonl.{ending}": pack(RECORDS) for ending, pack in PACKERS.items()},
    "a.tar": tarred({"a.jsonl": RECORDS, "b.txt": b"owl"})[:2600],
    "a.parquet": parquet(text=["red", "fox", "jay"], by=[{"name": "Ann"}] * 3),
    "a.json": json.dumps(CHAT).encode(),
}


@pytest.mark.parametrize("name", SEEDS)
def test_a_mutated_file_gives_documents_or_is_named(name, tmp_path):
    chance = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 60))):
        data = bytearray(SEEDS[name])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 4])] = [chance.choice([*b'\0\xff[]{}",', *data])]
        Path(name).write_bytes(data)
        skips = Skips(options := SourceOptions(skip_unreadable=chance.random() < 0.3))
        try:
            files = Finder(skips, tmp_path, options).find([Path(name)])
            documents = [each for file in files for each in stream_documents(file, options, skips)]
        except DataError as error:
            assert "a." in str(error), data
        else:
            assert documents or skips.notices, data
