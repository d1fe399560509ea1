import gzip
import io
import json
import random

import pytest
from conftest import write_files
from indexed import field, lines, texts

from termtool.base.errors import DataError
from termtool.sources.readers import json_records
from termtool.sources.readers.json_layout import Layout

A, B = '{"id": 1.10, "text": "red fox", "n": NaN}', '{"id": "b",\n "text": ["blue", "jay"]}'
LINES = A + "\n" + B.replace("\n", "")


@pytest.mark.parametrize("data", [f"[{A},\n{B}]", f"{A}\n{B}\n", LINES, f"[{A}]\n[{B}]"])
def test_every_layout_gives_the_same_records(tt, data):
    for files in {"a.json": data.encode("utf-16")}, {"b.json.gz": gzip.compress(data.encode())}:
        tt("index", write_files(".", files) / next(iter(files)))
        assert texts() == {"1.10": "red fox", "b": "blue jay"}
        assert lines() == "red:1 fox:1 blue:2 jay:2"


def test_an_array_on_stdin(tt):
    tt("index", "-", stdin=f"[\n{A},\n{B}\n]")
    assert texts() == {"1.10": "red fox", "b": "blue jay"}


def test_the_text_and_the_id_may_be_nested(tt):
    record = {"meta": {"Key": "k"}, "body": {"lang": "en", "p": ["red", "fox"]}}
    tt.index({"a.json": json.dumps(record)}, "--text-field", "body.p", "--id-field", "meta.key")
    assert texts() == {"k": "red fox"}
    assert field("body.lang") == ["en"] and "fox" not in field("body")[0]
    assert "body.p" in tt("index", "texts/a.json", code=1).err


@pytest.mark.parametrize("name", ["text", "content"])
@pytest.mark.parametrize("is_named", [False, True])
def test_records_inside_an_object(tt, name, is_named):
    runs = ["We shall ", {"type": "bold", "text": "not"}, " walk far"]
    said = [{"by": "Ann", name: "Shall we walk today?"}, {"by": "Bo", name: runs}, {"by": "Cy"}]
    chat = json.dumps({"club": "Hikers", "messages": said}, indent=1)
    tt.index({"a.json": chat}, *(["--text-field", f"messages.{name}"] if is_named else []))
    assert list(texts().values()) == ["shall we walk today", "we shall not walk far"]
    assert (field("by"), field("club")) == (["Ann", "Bo"], ["Hikers", "Hikers"])
    assert lines().split()[::4] == ["shall:4", "we:8", "far:8"]


def test_broken_records_are_an_error_or_are_counted(tt):
    data = '{"text": "red"}\n{"text": "cu\n[]\n{"text": "fox"}\n'
    assert "line 2" in tt.index({"a.jsonl": data}, code=1).err
    assert "skipped 2 broken records" in tt("index", "texts", "--skip-unreadable").err
    assert list(texts().values()) == ["red", "fox"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('{"text": [{"type": "bold"}]}', "the field text is not text"),
        (f'[{A},\n{{"text":\n oops}}]', "line 3: not a JSON object (Expecting value)"),
        ('{"n": {"0": 1, "1": 2}, "text": {"0": "red", "1": "fox"}}', "orient='records'"),
        (f"[{A}\n", "line 2: not a JSON object (the array lacks"),
        ('["red", "fox"]', "line 1: not a JSON object"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_fault_names_its_line(tt, data, message):
    assert message in tt("index", write_files(".", {"a.json": data}) / "a.json", code=1).err


def test_other_json_in_a_folder_is_skipped_aloud(tt):
    err = tt.index({"a.txt": "x", "b.json": '{"name": "tool"}', "c.json": "// no JSON"}, code=3).err
    assert list(texts()) == ["a.txt"] and "b.json" in err and "c.json" in err


@pytest.mark.parametrize("rest", [', {"text": "cu', ", 7]", ', {"name": "x"}]', f", {A}]"])
def test_json_with_a_late_fault_is_skipped_whole_unless_it_is_named(tt, rest):
    err = tt.index({"a.txt": "x", "b.json": f"[{A}{rest}"}, code=None).err
    assert texts() == {"a.txt": "x"} and "skipped 1 file (b.json)" in err
    assert "b.json" in tt("index", "texts", "--strict", code=1).err
    assert "b.json, line 1" in tt("index", "texts/b.json", code=1).err


def records_in(text):
    return json_records.JsonCursor(io.StringIO(text), "a").records(Layout((), ("v",)))


def random_value(chance, depth):
    if depth and chance.random() < 0.5:
        items = [random_value(chance, depth - 1) for _ in range(chance.randint(0, 3))]
        return chance.choice([items, dict(zip("abc", items, strict=False))])
    return chance.choice([None, True, float("-inf"), "", '"}],\n', "é😀\\" * 9])


@pytest.mark.parametrize("seed", range(30))
def test_a_stream_gives_what_the_json_module_does(monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(json_records, "_PIECE", chance.randint(1, 30))
    records = [{"v": random_value(chance, 3)} for _ in range(5)]
    text = json.dumps(records, indent=1, ensure_ascii=seed % 2)
    starts = [n for n, line in enumerate(text.split("\n"), 1) if line == " {"]
    found = list(records_in(text))
    assert found == list(zip(starts, records, strict=True))
    with pytest.raises(DataError):
        list(records_in(text[: chance.randrange(1, len(text))]))


@pytest.mark.parametrize(
    ("original", "copy", "data"),
    [
        ("a.json", "a.jsonl", A),
        ("a.json", "a.json.csv", "text\nred fox"),
        ("a.xlsx", "a.csv", "text\nred fox"),
        ("a.conllu", "a.txt", "red fox"),
    ],
)
def test_a_file_that_was_converted_is_read_once(tt, original, copy, data):
    assert f"({original}): converted already" in tt.index({original: f"[{A}]", copy: data}).err
    assert list(texts().values()) == ["red fox"]


@pytest.mark.parametrize("count", [1, 3, 500])
def test_records_under_their_ids(tt, count):
    records = {f"k{n}": {"body": f"w{n}", "year": n} for n in range(count)}
    path = write_files(".", {"a.json": json.dumps(records, indent=1)}) / "a.json"
    tt("index", path, "--text-field", "body")
    assert texts() == {key: record["body"] for key, record in records.items()}
    assert lines().split() == [f"w{n}:{2 + 4 * n}" for n in range(count)]
    assert field("year") == list(map(str, range(count)))
    assert count == 1 or "one of: body, year" in tt("index", path, code=1).err


def test_a_key_is_a_field_where_a_record_has_another_id(tt):
    tt.index({"a.json": '{"k": {"ID": "own", "text": "red"}, "m": {"id": "m", "text": "fox"}}'})
    assert (texts(), field("key")) == ({"own": "red", "m": "fox"}, ["k", None])


@pytest.mark.parametrize("path", ["text", "quoted.text"])
def test_an_object_that_has_the_text_is_one_record(tt, path):
    record = {"quoted": {"text": "fox"}, "reply": {"text": "jay"}} | {"text": "fox"}
    if path != "text":
        del record["text"]
    tt.index({"a.json": json.dumps(record)}, "--text-field", path)
    assert texts() == {"a.json#1": "fox"}


@pytest.mark.parametrize("seed", range(3))
def test_a_mutated_first_object_is_read_as_the_json_module_reads_it(monkeypatch, seed):
    chance = random.Random(seed)
    for _ in range(200):
        monkeypatch.setattr(json_records, "_PIECE", chance.randint(1, 30))
        text = json.dumps({"n": 12345.5, "v": random_value(chance, 2), "m": 678})
        at = chance.randrange(1, len(text) - 1)
        text = text[:at] + chance.choice(["", *'",:{ 1']) + text[at + 1 :]
        found = records_in(text)
        try:
            expected = json.loads(text, parse_float=str, parse_int=str)
        except ValueError:
            with pytest.raises(DataError):
                list(found)
        else:
            assert list(found) == [(1, expected)]


def test_a_keyed_record_that_lacks_the_text_is_named(tt):
    data = '{"a": {"text": "red"},\n"b": {"note": "x"},\n"c": {"text": "fox"}}'
    path = write_files(".", {"a.json": data}) / "a.json"
    assert "line 2: there is no field text, as other records" in tt("index", path, code=1).err


def test_nan_as_the_text_is_a_missing_value(tt):
    tt.index({"a.jsonl": '{"text": NaN}\n{"text": "NaN"}\n{"text": 1.5e3}\n{"text": NaN}'})
    assert [bool(text) for text in texts().values()] == [False, True, True, False]


def test_the_messages_of_chats_that_have_ids_of_their_own_are_numbered(tt):
    chat = '{"id": 7, "messages": [{"id": 1, "text": "red fox"}]}'
    tt.index({"a.json": chat, "b.json": chat, "c.json": '{"data": [{"id": 1, "text": "jay"}]}'})
    assert list(texts()) == ["a.json#1", "b.json#1", "1"] and field("id") == ["1", "1", None]
