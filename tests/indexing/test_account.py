"""`index` accounts for each token, each file and each option."""

import random
import re
from itertools import chain, pairwise

import pytest
from conftest import write_files
from indexed import PATH
from made_files import pdf

from termtool.index import schema
from termtool.index.index import Index
from termtool.index.skipped import SkippedFile, skipped_files
from termtool.sources import finding
from termtool.sources.skips import UNSUPPORTED
from termtool.tokens import counting

PIECES = "bee rain’s café 雨水 [aside] www.a.org/b <b>bold</b> coun-\ncil &amp; 12 \n".split(" ")
RULES = [
    ["--exclude", r"\[\w+\]"],
    ["--exclude", r"\d+|aside|be"],
    *(["--clean", step] for step in ("urls", "html", "hyphens")),
]


def taken(err):
    return [int(n.replace(",", "")) for n in re.findall(r"took ([\d,]+) token", err)]


@pytest.mark.parametrize("rule", [[], ["--tokenizer", "whitespace"], ["--token-pattern", r"\w\w"]])
def test_each_rule_took_what_an_index_loses_by_it(tt, monkeypatch, rule):
    monkeypatch.setattr(counting, "_BLOCK_BYTES", 300)
    rng = random.Random(0)
    texts = [" ".join(rng.choices(PIECES, k=length)) for length in (9, 400, 30)]
    sizes = []
    for count in range(len(RULES) + 1):
        err = tt.index(texts, *rule, *chain(*RULES[:count])).err
        sizes.append(Index(PATH).token_count)
    losses = [before - after for before, after in pairwise(sizes)]
    told = taken(err)
    assert sorted(told) == sorted(loss for loss in losses if loss > 0) and len(told) > 2


def test_marked_tokens_are_counted_as_their_file_marks_them(tt):
    text = "see\tV\tsee\nwww.a.org/b\tX\tx\nwell-met\tJ\tj\n!\tP\t!\n"
    options = "--columns", "word,pos,lemma", "--clean", "urls", "--exclude", "well-met|!"
    err = tt.index({"a.vrt": text}, *options).err
    assert taken(err) == [1, 1] and "1 token," in err


def test_notes_give_the_share_and_quiet_hides_them(tt):
    files = {"a.xml": "<TEI><p>one two <note>three four</note> five www.six</p></TEI>"}
    options = "--drop", "note", "--exclude", "five", "--clean", "urls,html"
    err = tt.index(files, *options).err
    assert "note: --drop note took 2 tokens (28.6% of the text)" in err
    assert "note: --exclude five took 1 token (14.3% of the text)" in err
    assert "note: --clean html took no tokens" in err
    assert tt.index(files, *options, "-q").err == ""


def test_a_rule_that_cuts_words_says_so(tt):
    assert "made 1 token more" in tt.index(["barnyard"], "--exclude", "ny").err


def test_skipped_files_are_stored_and_kept_up_to_date(tt):
    write_files(".", {"termtool.yaml": "index: {sources: texts}", "texts/a.txt": "words"})
    tt("run")
    assert skipped_files(Index(PATH)) == [] and schema.SKIPPED_LABELS not in Index(PATH).archive
    write_files("texts", {"z.png": "x"})
    tt("run")
    assert skipped_files(Index(PATH)) == [SkippedFile("z.png", UNSUPPORTED)]
    tt.index({"scan.pdf": pdf("")}, code=3)
    scan, _ = skipped_files(Index(PATH))
    assert scan.file == "scan.pdf" and "no text" in scan.reason


FITTING = {
    "--reading original": {"b.xml": "<TEI><p>a</p></TEI>"},
    "--columns word,pos": {"b.vrt": "a\tDT\n"},
    "--text-field body": {"b.csv": "id,body\n1,a\n"},
    "--id-field name": {"b.csv": "name,text\n1,a\n"},
    "--encoding cp1251": {"b.txt": "да".encode("cp1251")},
    "--tagged": {"b.txt": "a/DT"},
    "--drop note": {"b.xml": "<p>a<note>b</note></p>"},
    "--read-as txt": {"b.dat": "a"},
    "--date-format %d.%m.%Y": {"b.csv": "text,date\na,1.2.1900\n"},
    "--exclude rain": {"b.txt": "rain falls"},
    "--glob b.* --glob a.*": {"b.txt": "a"},
}


@pytest.mark.parametrize("option", FITTING)
def test_an_option_that_meets_no_file_of_its_kind_is_named(tt, option):
    err = tt.index({"a.pdf": pdf("bees")}, *option.split(), "-q").err
    assert err.startswith(f"warning: {option.split()[0]} ") and err.count("\n") == 1
    assert tt.index(FITTING[option], *option.split(), "-q").err == ""


def test_a_skipped_file_does_not_count_as_met(tt):
    err = tt.index({"a.txt": "bees", "b.csv": "id,year\n1,2\n"}, "--text-field", "body").err
    assert "--text-field did nothing" in err


@pytest.mark.parametrize(
    ("text", "format", "tokens"),
    [
        ('{"url": "x", "text": "Br\\u00fccke"}\n{"text": "Fluss"}\n', "jsonl", 2),
        ("id\ttext\n7\tbees swarm\n", "csv", 2),
        ('<?xml version="1.0"?><doc><p>bees</p></doc>', "xml", 1),
        ("<!DOCTYPE html><p>bees</p>", "html", 1),
    ],
)
def test_an_unknown_extension_is_read_as_its_start_shows(tt, text, format, tokens):
    write_files("texts", {"part_00": text})
    assert "--read-as" in tt("index", "texts", code=1).err
    tt("index", "texts", "--glob", "*")
    assert Index(PATH).token_count == tokens
    for source, stdin in ("texts", ""), ("-", text):
        err = tt("index", source, "--read-as", f".{format.upper()}", stdin=stdin).err
        assert "warning" not in err and Index(PATH).token_count == tokens


def test_an_unknown_format_is_read_as_plain_text(tt):
    write_files(".", {"a.cha": "@Begin\n*CHI:\tball .\n", "README": "plain words"})
    assert "warning" not in tt("index", "a.cha", "--read-as", "txt").err
    assert "takes one of: txt" in tt("index", "a.cha", "--read-as", "cha", code=2).err


def test_tags_in_a_typed_text_are_a_layer(tt):
    (row,) = tt.rows("kwic", "[pos=NN]", "--text", "the/DT man/NN sat/VBD down/RP")
    assert row["centre"] == "man"


def test_an_annotated_file_has_no_limit_of_size(tt, monkeypatch):
    monkeypatch.setattr(finding, "MAX_DOCUMENT_BYTES", 5)
    assert "2 tokens" in tt.index({"a.vrt": "dogs\tNNS\tdog\nbark\tVB\tbark\n"}).err


def test_a_note_cuts_a_long_pattern_short_unless_another_starts_alike(tt):
    long = "|".join(f"word{n}" for n in range(9))
    assert "word0|word1|word..." in tt.index(["word1 a b"], "--exclude", long).err
    err = tt.index(["word1 a b"], "--exclude", long, "--exclude", f"{long}|b").err
    assert f"{long}|b" in err and "..." not in err


def test_a_file_that_gives_no_document_is_listed_as_skipped(tt):
    assert "e.mbox" in tt.index({"a.txt": "the fool", "e.mbox": ""}, "-q").err
    assert [row["file"] for row in tt.rows("documents", "--skipped")] == ["e.mbox"]
