import io
import random
import warnings

import pytest
from indexed import lines, texts

from termtool.sources import decoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_is_no_part_of_the_text(tt, encoding):
    assert "warning" not in tt.index(["\ufefffool fool".encode(encoding)]).err
    assert lines() == "fool:1 fool:1"


def test_a_legacy_file_among_unicode_is_read_and_named(tt):
    err = tt.index(["café", b"caf\xe9 won\x92t", "café".encode("utf-16"), b""]).err
    assert list(texts().values()) == ["café", "café won't", "café", ""]
    assert err.count("warning") == 1
    assert "warning: 1.txt: not Unicode, read as windows-1252" in err and "--encoding" in err


def test_encoding_applies_to_what_is_not_unicode(tt):
    legacy = "text\nдом".encode("cp1251")
    tree = {"a.txt": "мир".encode("cp1251"), "b.txt": "кот", "c.csv": legacy}
    assert "warning" not in tt.index(tree, "--encoding", "CP1251").err
    assert list(texts().values()) == ["мир", "кот", "дом"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "iso2022_jp", "shift_jis"])
def test_encodings_that_must_be_named(tt, encoding):
    tt.index(["cat 猫".encode(encoding), "\ufeffcafé"], "--encoding", encoding)
    assert list(texts().values()) == ["cat 猫", "café"]


def test_utf8_with_a_stray_byte(tt):
    data = "café ".encode() + b"\xff fool"
    assert "0.txt: not Unicode" in tt.index([data]).err
    assert "0.txt: read as utf-8 with replacement" in tt.index([data], "--encoding", "utf-8").err
    assert texts() == {"0.txt": "café fool"}


def test_markup_declares_its_encoding(tt):
    pages = {
        "a.html": '<meta charset="koi8-r">мир'.encode("koi8-r"),
        "b.xml": b'<?xml version="1.0" encoding="ISO-8859-1"?><l>won\x92t</l>',
    }
    assert "warning" not in tt.index(pages).err
    assert list(texts().values()) == ["мир", "won't"]


def test_an_unknown_encoding(tt):
    assert "unknown encoding hex" in tt("index", ".", "--encoding", "hex", code=2).err


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_line_ends_give_the_same_tokens_and_lines(tt, end, name):
    text = "red\xa0fox\nACT I\n\nblue\x0c jay\n".replace("\n", end)
    tt.index({name: text}, "--exclude", "^ACT I$", "--split", "paragraph")
    assert lines() == "red:1 fox:1 blue:4 jay:4"
    assert list(texts().values()) == ["red fox", "blue jay"]


@pytest.mark.parametrize("seed", range(20))
def test_lines_read_in_blocks_equal_the_whole(monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(decoding, "MAX_UTF16_TABLE_BYTES", chance.randint(1, 9))
    data = "".join(chance.choices(["a", "é", "猫", "\u2028", "\n", "\r\n", "\r"], k=60)).encode()
    expected = list(io.TextIOWrapper(io.BytesIO(data), "utf-8"))
    assert list(decoding.read_lines(io.BytesIO(data), "x")) == expected


def test_a_late_legacy_byte_in_a_long_table_is_reported_once(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_UTF16_TABLE_BYTES", 4)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = list(decoding.read_lines(io.BytesIO(b"plain\ncaf\xe9\nna\xefve\n"), "x"))
    assert found == ["plain\n", "café\n", "naïve\n"]
    assert len(caught) == 1
