"""`init` reads as `index` does, reads little, and asks what it cannot tell."""

import json
import random
import re
from pathlib import Path

import indexed
import pytest
from conftest import words_of, write_files
from surveyed import PROSE, SAID, accept, config, config_for

from termtool.indexing.survey import sampling

CITED = "Orr A., On the nets of the north, J. Sea, 4, pp. 1-9, (1990); Poe B., Gulls, (1993); " * 3
CONLLU = "# newdoc id = {}\n1\tNets\tnet\tNOUN\t_\t_\t0\troot\t_\t_\n\n"


def table(header, row):
    return "".join([f"{header}\n", *(f"{row.format(*each)}\n" for each in enumerate(SAID))])


def answer(tt, err, option):
    """Run init again with the first such option that its messages name."""
    named = re.search(rf"""{option} ('[^']*'|"[^"]*"|\S+)""", err)[0]
    return tt("init", "texts", "--force", *words_of(named))


@pytest.mark.parametrize(
    ("header", "row", "field"),
    [
        (",kind,body", "{},note,{}", "body"),
        ('"","body"', '"{}","{}"', "body"),
        ("cited;body", f'"{CITED}";{{1}}', "body"),
        ("authors,body", '"Ann Orr, Bo Poe, Cy Lee, Di Fox, Ed Roe and Flo Yu",{1}', "body"),
        ("links,body", "https://example.org/a/b/c/d/e/f/g/h/{0},{1}", "body"),
        ("n,What did you see on the coast?", "{},{}", "what did you see on the coast?"),
    ],
)
def test_the_text_is_the_one_field_of_prose(tt, header, row, field):
    assert config_for(tt, {"a.csv": table(header, row)})["index"] == {"text-field": field}
    assert list(indexed.texts().values()) == SAID


@pytest.mark.parametrize("text", ["海の近くに住みたいです", "ฉันอยากอาศัยอยู่ใกล้ทะเลกับครอบครัว"])
def test_a_text_may_have_no_spaces(tt, text):
    written = config_for(tt, {"a.csv": table("n,答え", f"{{}},{text}")})
    assert written["index"] == {"text-field": "答え"}


@pytest.mark.parametrize(
    "content",
    [
        table("before,after", "{1},{1} again"),
        table("question,reply", f'"{PROSE[:-1] * 3}",{{1}}'),
        table("n,cited", f'{{}},"{CITED}"'),
    ],
)
def test_a_doubtful_text_field_is_asked_for(tt, content):
    write_files("texts", {"a.csv": content})
    err = tt("init", "texts", "-q").err
    assert "which field of a.csv is the text?" in err and "text-field" not in config()["index"]
    assert "warning" not in answer(tt, err, "--text-field").err
    assert "6 documents" in tt("run").err


@pytest.mark.parametrize("row", ["{},{}", "spam,{1}", "k{},{}"])
def test_a_table_with_no_header_gets_a_remedy_that_works(tt, row):
    rows = table("", row).lstrip()
    write_files("texts", {"a.csv": rows})
    assert "add a row above it" in tt("init", "texts").err
    assert "text-field" not in config()["index"]
    config_for(tt, {"a.csv": f"n,text\n{rows}"}, "--force")
    assert list(indexed.texts().values()) == SAID


@pytest.mark.parametrize("wide", [1, 5])
def test_a_ragged_table_gets_the_error_of_index(tt, wide):
    rows = [f"{n},{said},x{',y' * (1 <= n <= wide)}" for n, said in enumerate(SAID)]
    write_files("texts", {"a.csv": "\n".join(["n,body,fund", *rows])})
    expected = tt("index", "texts", "--text-field", "body", code=1).err
    assert "line 3" in expected and tt("init", "texts", code=1).err == expected


def test_a_named_file_gets_the_error_of_index(tt):
    write_files(".", {"a.json": '[{"text": "one"}, {"text": }]', "b.txt": PROSE})
    assert tt("init", "a.json", "b.txt", code=1).err == tt("index", "a.json", "b.txt", code=1).err


def test_no_field_is_chosen_from_a_file_that_is_skipped(tt):
    broken = json.dumps([{"body": PROSE}] * 3)[:-9]
    tt("init", write_files("texts", {"a.json": broken, "b.txt": "Two words"}))
    assert config()["index"] == {"sources": ["texts"]}


def test_a_column_of_ids_is_offered(tt):
    config_for(tt, {"a.csv": table("UserId,PostId,text", "7,p{},{}")})
    accept("id-field")
    tt("run")
    assert list(indexed.texts()) == [f"p{n}" for n in range(6)]


def test_records_under_their_ids_all_count(tt):
    config_for(tt, {"a.json": json.dumps({f"k{n}": {"body": s} for n, s in enumerate(SAID)})})
    assert indexed.texts() == {f"k{n}": said for n, said in enumerate(SAID)}


def test_an_unknown_extension_is_read_as_its_start_shows(tt):
    write_files("texts", {"part_00": "".join(json.dumps({"text": s}) + "\n" for s in SAID)})
    assert "warning" not in tt("init", "texts").err
    tt("run")
    assert list(indexed.texts().values()) == SAID


@pytest.mark.parametrize(("name", "days"), [("{0}/d{0}-who.tsv", 62), ("who{0}.tsv", 3)])
def test_each_file_may_have_its_own_table(tt, name, days):
    texts = {
        f"{n}/d{n}.conllu": CONLLU.format(f"a{n}") + CONLLU.format(f"b{n}") for n in range(days)
    }
    tables = {name.format(n): f"ID\tside\na{n}\tleft\nb{n}\tright\n" for n in range(days)}
    config_for(tt, texts | tables)
    assert indexed.field("side") == ["left", "right"] * days


@pytest.mark.parametrize(
    "command",
    ["freq king --by doc", "documents", "kwic king", "search king", "erase E(king,1) --count"],
)
def test_a_result_is_no_metadata(tt, command):
    tt.index([PROSE] * 3)
    tt(*command.split(), "-o", "result.csv")
    assert config_for(tt, [PROSE] * 3)["index"] == {}


def test_rival_tables_are_asked_about(tt):
    write_files("texts", {"a.txt": PROSE, "b.txt": PROSE})
    write_files(".", {"new.csv": "file,year\na,3\nb,4", "old.csv": "file,year\na,1\nb,2"})
    err = tt("init", "texts").err
    assert "which table is the metadata?" in err and "metadata" not in config()["index"]
    answer(tt, err, "--metadata")
    tt("run")
    assert indexed.field("year") == ["3", "4"]


@pytest.mark.parametrize(
    ("name", "unit", "fault"),
    [
        ("a.conllu", CONLLU.format(""), "broken\n"),
        ("a.vrt", "<s>\nNets\tNN\tnet\n</s>\n", "a\tb\tc\td\te\n"),
        ("a.jsonl", json.dumps({"text": PROSE}) + "\n", "broken\n"),
        ("a.xml", f"<p>{PROSE}</p>", "<p"),
        ("a.txt", PROSE, "*** END OF THE PROJECT GUTENBERG EBOOK ***\nlicence"),
    ],
    ids=lambda value: value if value.startswith("a.") else "",
)
def test_the_end_of_a_large_file_is_not_parsed(tt, monkeypatch, name, unit, fault):
    for limit in "_CHARACTERS", "_ENDS", "_LONG_FILE", "_START":
        monkeypatch.setattr(sampling, limit, 1_000)
    write_files("texts", {name: unit * (2_000_000 // len(unit)) + fault})
    assert "warning" not in tt("init", "texts").err and "clean" not in config()["index"]


SAMPLES = {
    "a.csv": table(",id,body", '{0},k{0},"{1}"'),
    "a.tsv": table("n\ttext", "{}\t{}"),
    "a.json": json.dumps([{"n": [n], "p": {"body": said}} for n, said in enumerate(SAID)]),
    "a.jsonl": "".join(json.dumps({"PostId": n, "b": s}) + "\n" for n, s in enumerate(SAID)),
    "a.txt": "".join(
        f"1/2/03, 9:0{n} - Ann: {said} [cheers]\nEND\n" for n, said in enumerate(SAID)
    ),
    "a.xml": f"<TEI><text><sp><speaker>Ann</speaker><p>{PROSE}</p></sp></text></TEI>",
    "a.vrt": '<text id="a">\n<s>\nNets\tNN\tnet\n</s>\n</text>\n',
    "a.conllu": CONLLU.format("a") + CONLLU.format("b"),
    "a": "The/at nets/nns ./.\n",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gets_an_error_or_a_config_that_can_be_read(tt, name):
    chance = random.Random(name)
    debris = [b"", b"", *(each.encode() for each in '\n\t\0,"{}[]<>:#\\\u2028'), b"\xff"]
    for _ in range(6):
        data = bytearray(SAMPLES[name].encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 9])] = chance.choice(debris)
        write_files("texts", {name: bytes(data)})
        Path("termtool.yaml").unlink(missing_ok=True)
        if tt("init", "texts", code=None).code == 0:
            assert tt("index", code=None).code in (0, 1)


@pytest.mark.parametrize(
    ("date", "forms", "first"),
    [
        ("2{0}.03.1900", ["%d.%m.%Y"], "1900-03-20"),
        ("3/2{0}/1900 9:05", ["%m/%d/%Y %H:%M"], "1900-03-20 09:05:00"),
        ("1/2/190{0}", ["%d/%m/%Y", "%m/%d/%Y"], None),
        ("2{0} March 1900", ["%d %B %Y"], "1900-03-20"),
        ("20.30.190{0}", [], None),
        ("1900-03-2{0}", [], None),
    ],
)
@pytest.mark.parametrize("is_beside", [False, True])
def test_each_date_format_that_fits_is_offered(tt, date, forms, first, is_beside):
    if is_beside:
        Path("meta.csv").write_text(table("file,day", "{0}.txt," + date))
    config_for(tt, SAID if is_beside else {"a.csv": table("text,day", "{1}," + date)})
    offers = re.findall("# date-format: '(.*?)'", Path("termtool.yaml").read_text("utf-8"))
    assert offers == forms
    if first:
        accept("date-format")
        tt("index")
        assert indexed.field("day")[0] == first


@pytest.mark.parametrize(
    ("content", "extension"),
    [
        (table("AU\tAB\tPY", "Orr, A\t{1}\t190{0}"), "tsv"),
        (table("id,text", "{0},{1}"), "csv"),
        ("".join(json.dumps({"text": said}) + "\n" for said in SAID), "jsonl"),
    ],
)
def test_records_in_a_text_file_get_a_warning_whose_remedy_works(tt, content, extension):
    write_files("texts", {"a.txt": content})
    assert f"end its name in .{extension}\n" in tt("init", "texts").err
    Path("texts/a.txt").rename(f"texts/a.{extension}")
    tt("init", "texts", "--force")
    tt("index")
    assert list(indexed.texts().values()) == SAID


def test_indented_lines_are_no_table(tt):
    write_files("texts", [table("\t\tA song", "\t\t{1}"), table("Q:\twhat", "A:\t{1}")])
    assert "warning" not in tt("init", "texts").err


def test_texts_by_id_are_not_taken_for_the_fields_of_one_record(tt):
    write_files("texts", {"a.json": json.dumps(dict(enumerate(SAID)))})
    assert "If each is a document" in tt("init", "texts").err
