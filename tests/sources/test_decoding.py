import io
import random

import pytest
from indexed import lines, texts

from termtool.sources import decoding


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_is_no_part_of_the_text(tt, encoding):
    assert "warning" not in tt.index(["\ufefffool fool".encode(encoding)]).err
    assert lines() == "fool:1 fool:1"


def test_a_legacy_file_among_unicode_is_read(tt):
    err = tt.index(["café", b"caf\xe9 won\x92t", "café".encode("utf-16"), b""]).err
    assert list(texts().values()) == ["café", "café won't", "café", ""] and "warning" not in err


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1251", "старый мост через реку закрыли на ремонт до самой весны"),
        ("koi8-r", "старый мост через реку закрыли на ремонт до самой весны"),
        ("cp1250", "starý most přes řeku bude kvůli opravě uzavřen až do jara"),
        ("cp1253", "η παλιά γέφυρα στο ποτάμι θα μείνει κλειστή μέχρι την άνοιξη"),
        ("cp932", "川にかかる古い橋は、修理のため春まで通れません。"),
    ],
)
def test_a_legacy_encoding_is_detected(codec, text):
    assert decoding.decode(text.encode(codec)) == text


def test_utf32_needs_the_option_that_its_message_names(tt):
    assert "or utf-32" in tt.index(["fool".encode("utf-32")], code=1).err
    tt("index", "texts", "--encoding", "utf-32")
    assert texts() == {"0.txt": "fool"}


def test_encoding_applies_to_what_is_not_unicode(tt):
    legacy = "text\nдом".encode("cp1251")
    tree = {"a.txt": "мир".encode("cp1251"), "b.txt": "кот", "c.csv": legacy}
    assert "warning" not in tt.index(tree, "--encoding", "CP1251").err
    assert list(texts().values()) == ["мир", "кот", "дом"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "iso2022_jp", "shift_jis"])
def test_encodings_that_must_be_named(tt, encoding):
    tt.index(["cat 猫".encode(encoding), "\ufeffcafé"], "--encoding", encoding)
    assert list(texts().values()) == ["cat 猫", "café"]


@pytest.mark.parametrize(
    "text",
    [
        "l'été à la forêt",
        "“I don’t,” she said—“I won’t”",
        "старый мост через реку",
        "川にかかる古い橋は、春まで通れません。",
    ],
)
def test_utf8_with_a_stray_byte(tt, text):
    clean = f"{text}.\n".encode() * 20
    tt.index([clean + clean, clean + b"\x97 " + clean])
    assert texts()["0.txt"] == texts()["1.txt"]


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


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        *((label, "cp1252", "don’t cœur") for label in ("latin1", " L1", "us-ascii", "ISO_8859-1")),
        ("iso-8859-9", "cp1254", "ı’ş"),
        ("x-sjis", "cp932", "猫"),
        ("gb2312", "gb18030", "镕𠀀"),
        ("iso-2022-jp", "iso2022_jp", "猫"),
        ("IBM850", "cp850", "café"),
        ("utf-16", "utf-8", "café"),
        ("koi8-r", "utf-8", "мир"),
    ],
)
def test_a_declared_label_is_taken_as_a_browser_takes_it(label, codec, text):
    assert decoding.decode(text.encode(codec), label) == text


@pytest.mark.parametrize("seed", range(12))
def test_a_stream_is_decoded_as_the_whole_is(monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(decoding, "_PIECE", chance.randint(1, 9))
    text = "".join(chance.choices(["a", "é", "猫", "\u2028", "\n", "\r\n", "\r"], k=60))
    data = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    data += chance.choice([b"", b"\xe9"])
    encoding = chance.choice(["cp1251", "utf-8"])
    found = decoding.stream_lines(lambda: io.BytesIO(data), "x", encoding)
    assert list(found) == list(io.StringIO(decoding.decode(data, encoding)))


def test_a_table_may_mix_utf8_with_a_late_legacy_byte(tt):
    rows = "text\nZoë\n".encode() + b"plain\n" * 5_000 + "Zoë\n".encode() + b"caf\xe9\n"
    tt.index({"a.csv": rows})
    found = list(texts().values())
    assert (found[0], found[-2], found[-1]) == ("zoë", "zoë", "café")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("shift_jis", "cp932", "① 髙い"),
        ("ShiftJIS", "cp932", "㈱ 山﨑"),
        ("gb2312", "gbk", "朱镕基"),
        ("euc-kr", "cp949", "똠방각하"),
        ("euc_kr", "cp949", "똠방각하"),
        ("latin1", "cp1252", "cœur’s"),
        ("windows-874", "cp874", "ภาษา"),
        ("cp850", "cp850", "café"),
    ],
)
def test_a_label_means_what_it_means_to_a_browser(label, codec, text):
    data = text.encode(codec)
    assert decoding.decode(data, label) == text
    assert list(decoding.stream_lines(lambda: io.BytesIO(data), "a.csv", label)) == [text]
