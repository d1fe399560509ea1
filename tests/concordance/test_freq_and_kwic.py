import random
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import naive_patterns
import pytest
from conftest import SAMPLES, words_of

from termtool.concordance import excerpts
from termtool.concordance.frequencies import count_hits_by
from termtool.concordance.kwic import kwic
from termtool.concordance.options import KwicOptions
from termtool.index.building.stage import build_index
from termtool.index.index import Index

TEXTS = {"a.txt": "war and war. Peace", "b.txt": "no war here at all now", "c.txt": "calm " * 10}
TABLE = "id,year,first name,line\na.txt,1901,$x$ <b>,up\nb.txt,1909,=1,down\nc.txt,1920,,up\n"


@pytest.fixture
def wars(tt):
    Path("meta.csv").write_text(TABLE)
    tt.index(TEXTS, "--metadata", "meta.csv")
    return tt


def values(rows):
    return [tuple(row.values()) for row in rows]


def test_totals_and_dispersion(wars):
    # The documents hold 4, 6 and 10 of the 20 tokens, and 2, 1 and 0 of the 3 hits.
    dp = (abs(2 / 3 - 0.2) + abs(1 / 3 - 0.3) + 0.5) / 2
    assert values(wars.rows("freq", "war", "calm calm", "zebra")) == [
        ("war", 3, 20, 150_000, 2, pytest.approx(dp)),
        ("calm calm", 9, 20, 450_000, 1, 0.5),
        ("zebra", 0, 20, 0, 0, None),
    ]
    assert values(wars.rows("freq", "war", "--where", "year>1905")) == [
        ("war", 1, 16, 62_500, 1, 0.625)
    ]


def test_bins_with_no_hit_have_rows_too(wars):
    assert values(wars.rows("freq", "war", "--by", "year:10")) == [
        ("war", "1900", 3, 10, 300_000, 2),
        ("war", "1920", 0, 10, 0, 0),
    ]


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_matches_are_grouped_as_a_counter_groups_them(tmp_path):
    rng = random.Random(1)
    documents = naive_patterns.random_treebank(rng, tmp_path / "t.conllu")
    index = build_index(tmp_path / "t.conllu", tmp_path / "index.npz")
    for _ in range(40):
        text, steps = naive_patterns.random_pattern(rng)
        hits, docs = Counter(), Counter()
        for sentences in documents:
            tokens = [token for sentence in sentences for token in sentence]
            found = naive_patterns.hits(steps, tokens)
            phrases = [" ".join(t["word"] for t in tokens[start:end]) for start, end in found]
            hits.update(phrases)
            docs.update(set(phrases))
        expected = sorted(((p, n, docs[p]) for p, n in hits.items()), key=lambda r: (-r[1], r[0]))
        for top in 0, 3:
            rows = count_hits_by(index, text, "match", top=top)
            assert [(r.group, r.hits, r.docs) for r in rows] == expected[: top or None]


def test_bars_share_a_scale_and_fit_the_terminal(wars, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lines = wars("freq", "calm", "peace", "--by", "year:10", "--format", "table").out.splitlines()
    assert max(map(len, lines)) == 60
    full, tenth = (line.count("█") for line in lines if "█" in line)
    assert tenth == full // 10


@pytest.mark.parametrize(("by", "label"), [("year", "1909"), ("first name", "$x$ <b>")])
def test_a_chart_keeps_its_labels_as_text(wars, by, label):
    wars("freq", "war", "_peace", "--by", by, "-o", "chart.svg")
    texts = {element.text for element in ElementTree.parse("chart.svg").iter()}
    assert {"war", "_peace", label} <= texts


def test_a_png_chart(wars):
    wars("freq", "*", "--by", "match", "-o", "chart.PNG")
    assert Path("chart.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["freq"], "give a word"),
        (["freq", "war", "-o", "x.svg"], "needs --by"),
        (["freq", "war", "--top", "2"], "--by match"),
        (["kwic", "war", "--fields", "yaer"], "did you mean year"),
        (["erase", "E(war,0)", "--total", "--fields", "year"], "name a document"),
        (["erase", "army"], "termtool kwic army"),
    ],
)
def test_refusals(wars, arguments, message):
    assert message in wars(*arguments, code=2).err


def test_kwic_is_an_eraser_of_width_seven(wars):
    options = "--sort", "right", "--sample", 5, "--boundary", "sentence"
    lines = wars.rows("kwic", "calm|war", *options)
    assert len(lines) == 5 and lines == wars.rows("erase", "E(calm|war,7)", *options)
    assert wars.rows("kwic", "peace", "--boundary", "sentence")[0]["left"] == ""


@pytest.mark.parametrize("view", [[], ["--kwic"], ["--count"], ["--plot"], ["--blanks"]])
def test_fields_are_the_last_columns(wars, view):
    rows = wars.rows("erase", "E(war|calm,0)", *view, "--fields", "First name, line")
    line = "doc.line" if view in ([], ["--kwic"]) else "line"
    assert list(rows[0].items())[-2:] == [("first name", "$x$ <b>"), (line, "up")]
    assert rows[-1]["first name"] is None


def test_fields_in_python(wars):
    (line,) = kwic(
        Index("termtool-out/index.npz"), "E(no,1)", KwicOptions(fields="year,first name")
    )
    assert (line.centre, line.year, line.first_name) == ("no", "1909", "=1")


def test_a_count_of_a_phrase_points_to_freq_on_a_terminal(wars, monkeypatch):
    assert not wars("erase", "E(no war,0)", "--count").err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "termtool freq" in wars("erase", "E(no war,0)", "--count").err
    assert not wars("erase", "E(*ar,0)", "--count").err


@pytest.mark.parametrize("block", [1, 5, 1000])
def test_blanks_do_not_depend_on_the_block(tt, monkeypatch, block):
    tt.index({"a.txt": "é king ü", "b.txt": "", "skip.txt": "ñ king", "z.txt": "œ, naïve king!"})
    monkeypatch.setattr(excerpts, "_BLOCK_TOKENS", block)
    index = Index("termtool-out/index.npz").where("doc!=skip.txt")
    rows = list(excerpts.blanks(index, "E(king,1,0)"))
    assert [row.text for row in rows] == ["é king _", "", "_, naïve king!"]
    assert [list(row.text.marks) for row in rows] == [[(2, 6)], [], [(9, 13)]]


def test_top_keeps_the_groups_with_the_most_hits(wars):
    rows = wars.rows("freq", "war|calm", "--by", "year", "--top", 2)
    assert [(row["group"], row["hits"]) for row in rows] == [("1920", 10), ("1901", 2)]
    assert "--top" in wars("freq", "war", "--by", "year", "--top", 2, "-o", "x.svg", code=2).err


def test_a_lemma_by_match_says_how_to_list_its_forms(tt):
    tt("index", SAMPLES / "tagged")
    remedy = tt("freq", "GO", "--layer", "lemma", "--by", "match").err.partition(" count ")[2]
    rows = tt.rows("freq", *words_of(remedy), "--by", "match")
    assert [row["group"] for row in rows] == ["go", "goes", "going", "gone", "went"]


@pytest.mark.parametrize("command", ["freq", "kwic"])
def test_a_contraction_that_a_treebank_splits_earns_a_warning(tt, command):
    words = ["1-2 Du", "1 De", "2 le", "3 four", "4 sort", "5 du", "6 pain"]
    tt.index({"a.conllu": "".join(f"{word} _ X _ _ _ _ _ _\n" for word in words)})
    remedy = tt(command, "du").err.partition("search for ")[2]
    assert words_of(remedy) == ["de le"]
    assert [row["centre"] for row in tt.rows("kwic", "de le")] == ["Du"]
    assert not tt(command, "de|pain").err
