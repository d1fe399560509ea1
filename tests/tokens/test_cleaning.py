"""--clean, and the warnings that recommend it."""

import html
import json
import random

import pytest
from indexed import lines, texts

from termtool import Index, index_text
from termtool.tokens.cleaning import cleaned
from termtool.tokens.options import CLEANING_STEPS
from termtool.tokens.rule import Tokenizer
from termtool.tokens.signs import frequent_signs

START = "*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE ***\n"
END = "*** END OF THIS PROJECT GUTENBERG EBOOK TITLE ***\nDonations are welcome.\n"
BOOK = f"The header.\n{START}four words stand here\nEnd of Project Gutenberg's Title\n\n{END}"
NEEDS = {
    "gutenberg": BOOK,
    "hyphens": "The parish coun-\ncil met, and the council rose.",
    "urls": "Read https://example.org/page today",
    "html": "Tea &amp; cake",
}


@pytest.mark.parametrize(
    ("steps", "text", "expected"),
    [
        ("gutenberg", BOOK, "four words stand here"),
        ("gutenberg", BOOK * 2, "four words stand here four words stand here"),
        ("gutenberg", f"no header\n{END}", "no header"),
        ("gutenberg", "Terms\n*END*THE SMALL PRINT! FOR ETEXTS*END*\nold book", "old book"),
        ("gutenberg", "at the end of Project Gutenberg", "at the end of project gutenberg"),
        ("hyphens", "coun- \n\f  cil COUN-\nCIL é¬\nté a-\nb-\nc", "council council été abc"),
        ("hyphens", "well-\nknown, Well-known", "well known well known"),
        ("hyphens", "Anglo-\nSaxon 19-\n20 so--\nwe pre-\nand", "anglo saxon 19 20 so we pre and"),
        ("urls", "see https://a.org/x_(y)?q=1, (www.b.de) me@c.org. @ann", "see ann"),
        ("urls", '[the docs](../a_(b).md "Title") f(x) Awww.So', "the docs f x awww so"),
        ("html", "Tea &amp; cake &amp;amp; R&D; 1 < 2 > 0", "tea cake r d 1 2 0"),
        ("html", "&Eacute;t&eacute; don&#39;t &#x732b; &#39;a&#39;", "été don't 猫 a"),
        ("html", "<p class='x'>a<br/>b</p><!-- c --><style>d</style><b>W</b>ord", "a b word"),
        ("html", "a<b x=1\n \nc>d if e<f and g h>i", "a b x 1 c d if e f and g h i"),
        ("html", "<td nowrap>a<br />b<a\nhref='x' download>c", "a b c"),
        ("html", "<!-- x -->a <!-- b <script>c<style>y</style>", "a b c"),
        ("html,urls", '<a href="http://a.org">go</a> http://a.org/?b&amp;c on', "go on"),
    ],
)
def test_a_text_and_a_query_are_cleaned_alike(tt, steps, text, expected):
    assert "warning" not in tt.index([text], "--clean", steps).err
    assert texts() == {"0.txt": expected}
    assert Index("termtool-out/index.npz").tokenizer.terms(text) == expected.split()


def test_passages_keep_the_spelling_and_the_line_of_the_source(tt):
    tt.index(
        [f"{START}A coun-\ncil\n<i>caf&eacute;</i> x\n{END}"], "--clean", "html,gutenberg,hyphens"
    )
    assert lines() == "a:3 council:3 café:5 x:5"
    found = [tt.rows("erase", f"E({word},0)")[0]["text"] for word in ("council", "café")]
    assert [text.split() for text in found] == [["coun-", "cil"], ["caf&eacute;"]]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("", "see www a org"),
        ("urls", "see"),
        ("none", "see www a org end of project gutenberg's tale"),
        ("none,urls", "see end of project gutenberg's tale"),
    ],
)
def test_typed_steps_add_to_the_default_ones_unless_none_is_among_them(tt, steps, expected):
    tt.index(["see www.a.org\nEnd of Project Gutenberg's Tale"], "--clean", steps)
    assert texts() == {"0.txt": expected}


def test_prose_about_project_gutenberg_stays_and_nothing_is_said(tt):
    assert "clean" not in tt.index(["Near the\nend of the Project Gutenberg era, we left."]).err
    assert texts()["0.txt"].endswith("era we left")


def test_a_long_text_before_a_start_line_is_no_header():
    assert cleaned("word " * 7_000 + BOOK, ["gutenberg"]).count("word ") == 7_000


def test_a_word_is_joined_across_an_excluded_page_number(tt):
    tt.index(["coun-\n[12]\ncil"], "--exclude", r"\[\d+\]", "--clean", "hyphens")
    assert texts() == {"0.txt": "council"}


def test_records_are_cleaned(tt):
    record = {"a.jsonl": json.dumps({"text": "Tea &amp; cake <b \ud83d>"})}
    assert "pass --clean html" in tt.index(record).err
    tt.index(record, "--clean", "html")
    assert list(texts().values()) == ["tea cake"]


@pytest.mark.parametrize("seed", range(5))
def test_cleaning_keeps_every_offset(seed):
    entities = "& ; &amp; &eacute; &#39; &ii; &nGt; &#0; &#xd800; &shy;".split()
    others = "a é 猫 - ¬ \xad <b> </b> < > <!-- --> http:// ]( ) @a.bc".split()
    pieces = [*entities, *others, " ", "\n", "-\n", "\xad\n", START, END]
    rng, tokenizer = random.Random(seed), Tokenizer(clean=CLEANING_STEPS)
    for _ in range(200):
        text = "".join(rng.choices(pieces, k=rng.randrange(30)))
        assert len(tokenizer.prepared(text).encode()) == len(text.encode()), text


@pytest.mark.parametrize("seed", range(5))
def test_entities_give_the_terms_of_the_unescaped_text(seed):
    pieces = "a l é &eacute; &Agrave; &#233; &#39; &rsquo; &nbsp; &quot; &#x732b; &mdash; ' ."
    rng = random.Random(seed)
    for rule in "words", "elision", "whitespace":
        for _ in range(100):
            text = "".join(rng.choices([*pieces.split(), " "], k=rng.randrange(12)))
            expected = Tokenizer(tokenizer=rule).terms(html.unescape(text))
            assert Tokenizer(tokenizer=rule, clean=["html"]).terms(text) == expected, text


@pytest.mark.parametrize(
    "piece", ["<a ", "<!--", "<b>", "&amp;", "](", "a.", "www.(", "a-\n", "@a"]
)
def test_a_long_run_of_openings_is_no_trouble(piece):
    assert cleaned(f"@ {piece * 20_000} end", CLEANING_STEPS).startswith("@ ")


@pytest.mark.parametrize("sign", ["hyphens", "urls", "html"])
def test_a_clear_need_earns_a_warning_that_names_the_remedy(tt, sign):
    assert list(frequent_signs(NEEDS[sign])) == [sign]
    remedy = ["--clean", sign]
    assert f"pass {' '.join(remedy)}" in tt.index([NEEDS[sign]]).err
    assert "warning" not in tt.index([NEEDS[sign]], *remedy).err


def test_a_stray_sign_earns_no_warning(tt):
    text = "Gutenberg printed; t'other said so--\nand AT&T; " * 300 + " ".join(
        [*NEEDS.values()][1:]
    )
    assert not frequent_signs(text)
    assert "warning" not in tt.index([text]).err


def test_excluded_text_earns_no_warning(tt):
    assert "warning" not in tt.index([NEEDS["urls"]], "--exclude", r"https\S+").err
    excluded = "--exclude", r"(?s)\A.*?TITLE \*\*\*|End of.*"
    assert "warning" not in tt.index([BOOK], *excluded).err


@pytest.mark.filterwarnings("error::termtool.TermtoolWarning")
def test_a_text_that_takes_no_options_earns_no_advice():
    assert list(index_text(NEEDS["html"]).terms) == ["amp", "cake", "tea"]


def test_an_exclude_that_never_matched_is_named(tt):
    files = {"a.xml": "<sp><speaker>Ann</speaker> Go.</sp>", "b.txt": "Exit king"}
    err = tt.index(files, "--exclude", "<speaker.*?</speaker>", "--exclude", "Exit").err
    assert err.count("matched nothing") == 1
    assert "<speaker.*?</speaker>" in err and "use --drop" in err


def test_an_unknown_step_is_refused(tt):
    assert "gutenberg, hyphens" in tt("index", ".", "--clean", "html,tags", code=2).err


@pytest.mark.parametrize("tag", ["p", "div"])
def test_the_licence_is_found_across_the_elements_of_a_split(tt, tag):
    start, end = (f"<{tag}>{line}</{tag}>" for line in (START, END))
    page = f"<p>Café header</p>{start}<p>one</p><p>two</p>{end}<p>Terms of use</p>"
    tt.index({"a.html": page}, "--clean", "gutenberg", "--split", "element:p")
    assert texts() == {"a.html#1": "one", "a.html#2": "two"}


def test_matches_that_overlap_blank_no_more_than_they_cover(tt):
    tt.index(["é a b b né"], "--exclude", r"(?<=\K. )b")
    assert tt("terms", "--no-header").out.split()[::3] == ["né", "é"]
