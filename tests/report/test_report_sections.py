"""A section gives the figures of the commands, and quotes the source as it is."""

import random
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from report.pages import report, table

import termtool
from termtool.report.quotes import quotes


def summary(section):
    return " ".join(section.p.text.split())


@pytest.mark.parametrize(
    ("pattern", "rules"),
    [
        ("the King", []),
        ("k*", []),
        ("the @[]? king", []),
        ("was []{0,9} the", []),
        ("was []{0,9} the", ["--hits", "outer", "--boundary", "sentence"]),
    ],
)
def test_any_pattern_has_the_counts_and_intervals_of_freq(tt, tales, pattern, rules):
    asked = pattern, "-d", tales, *rules
    section = report(tt, "--word", *asked, "--by", "folder").find(id="topic-1")
    (total,) = tt.rows("freq", *asked)
    assert f"{total['hits']} times, or {total['per_million']:,.1f} per" in summary(section)
    assert f"in {total['docs']} of the 21" in summary(section)
    assert [(r["hits"], r["95% interval"]) for r in table(section, ".trend")] == [
        (str(r["hits"]), f"{r['low']:,.1f} to {r['high']:,.1f}")
        for r in tt.rows("freq", *asked, "--by", "folder", "--interval")
    ]
    assert section.select(".trend [id^=LineCollection]")  # the intervals are drawn
    near = tt.rows("collocates", *asked, *"--min-count 3 --stop-list english --top 15".split())
    assert [(r["word"], r["score"]) for r in table(section, ".collocates")] == [
        (r["term"], f"{r['logdice']:.1f}") for r in near
    ]
    matches = [r["group"] for r in tt.rows("freq", *asked, "--by", "match", "--top", 15)]
    assert [r["match"] for r in table(section, ".matches")] == matches * (len(matches) > 1)
    assert all(pattern in heading.text for heading in section("h3"))  # any may open a printed page


def test_a_word_that_is_no_pattern_is_still_a_word_and_a_pattern_may_have_no_hits(tt):
    tt.index(["good (king", "bad"], "--tokenizer", "whitespace")
    page = report(tt, "--word", "(king", "--word", "bad good")
    assert "occurs 1 time," in summary(page.find(id="topic-1"))
    assert "has no hit" in summary(page.find(id="topic-2"))
    assert "expected ')'" in tt("report", "--word", "(good bad", code=2).err


def test_a_line_keeps_the_spacing_and_punctuation_of_its_source(tt):
    texts = ['say "bank"', "(bank/river)", "a bank ,  no\nmore", "左bank右", "\u202bbank\u202c so"]
    tt.index(texts)
    lines = report(tt, "--word", "bank").select(".lines .quote")
    assert [line.text for line in lines] == [*texts[:2], "a bank , no more", texts[3], "bank so"]
    assert {line.mark.text for line in lines} == {"bank"}


def test_every_quote_is_a_stretch_of_its_own_document(tt):
    rng = random.Random(0)
    pieces = ["word", "é", "权", "حق", "1,000", " ", " ", "\n", "“", "”", "—", ".", "x" * 60]
    texts = ["a" + "".join(rng.choices(pieces, k=rng.randrange(90))) + "!" for _ in range(12)]
    tt.index({f"{n:02}.txt": text for n, text in enumerate(texts)})
    index = termtool.Index("termtool-out/index.npz")
    starts = index.survivors().positions()
    for quote in quotes(index, starts, starts + 1):
        assert quote.left + quote.hit + quote.right in " ".join(texts[int(quote.doc[:2])].split())


def test_each_listed_document_has_a_line_of_its_own(tt):
    tt.index(["one fox\ntwo fox\nred fox", "no", "a hen, a fox"])
    page = report(tt, "--word", "fox", "--eraser", "~E(fox,0)")

    def lines(number):
        rows = page.select(f"#topic-{number} .strips tbody tr")
        return {row.td.text: row.select_one(".quote").text for row in rows}

    assert lines(1) == {"0.txt:2": "one fox two fox red fox", "2.txt:1": "a hen, a fox"}
    assert lines(2) == {
        "0.txt:2": "one fox two fox red fox",
        "1.txt:1": "no",
        "2.txt:1": "a hen, a fox",
    }
    marked = [mark.text for mark in page.select("#topic-2 .lines mark")]
    assert marked == ["one", "two", "red", "no", "a hen, a"]  # nothing that is erased


def test_a_parsed_corpus_gets_a_sketch_of_the_lemma(tt, tales):
    def sentence(verb, noun):
        return (
            f"1\t{verb}\t{verb}\tVERB\t_\t_\t0\troot\t_\t_\n"
            f"2\t{noun}\tcat\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
        )

    tt.index({"a.conllu": sentence("feed", "cats") * 3 + sentence("feed", "cat")})
    # logDice is 14 + log2(2 × 4 / (4 + 4)).
    assert table(report(tt, "--word", "cats"), ".sketch") == [
        {"object of": "feed", "times": "4", "score": "14.0"}
    ]
    assert not report(tt, "--word", "king", "-d", tales).select(".sketch")
    tt.index({"b.conllu": sentence("pat", "cat") + sentence("see", "cat")})
    sketch = report(tt, "--word", "cats").select_one(".sketch")
    assert sketch.caption.text == "1 of 3 words" and "fewer than 3 times" in sketch.text


def test_the_page_says_how_it_was_made(tt):
    tt.index(["Cats purr", "Dogs bark"], "--stem", "english")
    Path("termtool.yaml").write_text("report: {top: 3, word: cats purr}")
    footer = report(tt).footer.text
    index = termtool.Index("termtool-out/index.npz")
    assert f"termtool {termtool.__version__}" in footer and "stem\xa0english" in footer
    assert "termtool report --word 'cats purr' --top 3" in footer.replace('"', "'")
    (digest,) = (r["value"] for r in tt.rows("info", "index") if r["key"] == "digest")
    assert digest in footer
    termtool.write_report(index, "api.html", termtool.ReportOptions(word="cats"))
    footer = BeautifulSoup(Path("api.html").read_text("utf-8"), "html.parser").footer.text
    assert "termtool report --word cats" in footer


def test_the_page_names_no_folder_and_nothing_that_was_left_out(tt, tmp_path):
    tt.index(["Ask Zeb Quill about the well", "The well is dry"], "--exclude", "Zeb Quill")
    (tmp_path / "ids.txt").write_text("0.txt\n1.txt\n")
    page = tmp_path / "out.html"
    tt("report", "--word", "well", "--where", f"doc=@{tmp_path / 'ids.txt'}", "-o", page)
    text = page.read_text("utf-8")
    assert "doc=@ids.txt" in text and "Zeb" not in text and tmp_path.name not in text


def test_of_many_groups_those_that_matter_are_shown_with_one_total(tt):
    texts = {f"s{n:03}/a.txt": "so it goes on " * 5 + "yes" * (n % 2) for n in range(100)}
    tt.index(texts | {"tiny/a.txt": "oh well yes", "zed/a.txt": "yes we can " * 20})
    section = report(tt, "--word", "yes", "--by", "folder").find(id="topic-1")
    assert [row["folder"] for row in table(section, ".trend")][:2] == ["zed", "tiny"]
    assert "Of the 102 groups, these are the 30" in section.text
    assert section.select_one(".strips .doc").text.startswith("zed/")  # both have a third
