import math
import os
import random
import sys
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from report.pages import listed, report, table

from termtool import Index, ReportOptions, open_model
from termtool.erasers.evaluation import kept
from termtool.report import documents
from termtool.report.groups import group_documents
from termtool.report.heat_map import shades
from termtool.report.topics import strips_of, topics_of
from termtool.report.word_map import laid_out, map_of_keywords


def index_topics(tt, count):
    rng = random.Random(0)
    lines = [" ".join(f"t{n % 3}w{rng.randrange(30)}" for _ in range(20)) for n in range(count)]
    tt.index(["\n".join(lines)], "--split", "line")


def mapped(page):
    return [text.text for text in page.select(".map text")]


def test_the_page_agrees_with_the_commands(tt, tales):
    Path("termtool.yaml").write_text("erasers:\n  royal: E(king,2) | E(queen,2)\n")
    options = "-d", tales, "--word", "Fool", "--word", "fool", "--eraser", "royal", "--top", 4
    page = report(tt, *options, "--by", "folder")
    assert [heading.text for heading in page("h2")][:2] == [
        "Word: fool",
        "Eraser: royal, or E(king,2) | E(queen,2)",
    ]
    rows = table(page, ".documents")
    assert len(rows) == 21 and page.dd.text == "21"
    nearest = tt.rows("similar", "--doc", "*", "-d", tales, "--top", 1)
    assert [(r["document"], r["nearest document"], r["cosine"]) for r in rows] == [
        (r["query"], r["doc"], f"{r['score']:.3f}") for r in nearest
    ]
    recurring = {r["term"] for r in tt.rows("terms", "-d", tales, "--top", 0) if r["count"] > 1}
    for name, words in listed(page).items():
        asked = "--doc", name, "--top", 0, "--no-numbers", "--stop-list", "english"
        terms = tt.rows("terms", "-d", tales, *asked)
        weights = {r["term"]: r["weight"] for r in terms if r["term"] in recurring}
        assert [weights[word] for word in words] == list(weights.values())[:4]
    fool = page.find(id="topic-1")
    neighbours = [row["term"] for row in tt.rows("similar", "fool", "-d", tales, "--top", 20)]
    assert mapped(fool) == ["fool", *neighbours]
    assert [(r["folder"], r["hits"], r["per million"]) for r in table(fool, ".trend")] == [
        (r["group"], str(r["hits"]), f"{r['per_million']:,.1f}")
        for r in tt.rows("freq", "fool", "--by", "folder", "-d", tales)
    ]
    near = "collocates fool --min-count 3 --stop-list english --top 15".split()
    collocates = [row["term"] for row in tt.rows(*near, "-d", tales)]
    assert collocates and [row["word"] for row in table(fool, ".collocates")] == collocates
    lines = tt.rows("kwic", "fool", "--sample", 20, "-d", tales)
    assert [th.text for th in fool.select(".lines th")] == [
        f"{r['doc']}:{r['line']}" for r in lines
    ]
    (total,) = tt.rows("erase", "royal", "--count", "--total", "-d", tales)
    assert f"It keeps {total['kept']} tokens" in page.text
    first = Path("page.html").read_bytes()
    report(tt, *options, "--by", "folder", "--jobs", 1, "--memory", "64M")
    assert Path("page.html").read_bytes() == first


def test_with_no_ppmi_a_word_has_the_recipes_neighbours_whatever_else_is_asked(tt, tales):
    Path("index.npz").write_bytes((tales / "index.npz").read_bytes())
    alone = report(tt, "-d", ".", "--word", "fool").find(id="topic-1")
    both = report(tt, "-d", ".", "--word", "fool", "--word", "borrowed")
    assert both.find(id="topic-1") == alone
    assert "no map: it occurs 1 time, and a word needs" in both.find(id="topic-2").text
    assert "their scores" in alone.select_one(".map").text  # adjusted, so they may pass 1
    assert "cosine" not in alone.select_one(".map").text
    tt("ppmi", "-d", ".", "--compact")
    tt("tfidf", "-d", ".", "--compact")
    assert mapped(alone)[1:] == [r["term"] for r in tt.rows("similar", "fool", "-d.", "--top", 20)]
    assert report(tt, "-d", ".", "--word", "fool").find(id="topic-1") == alone


def test_it_uses_a_matrix_only_if_that_is_of_the_same_documents(tt):
    tt.index({"a/1.txt": "cat cat dog", "a/2.txt": "eel dog", "b/3.txt": "fox"})
    tt("tfidf", "--stop-words", "cat")
    assert listed(report(tt))["a/1.txt"] == ["dog"]
    assert listed(report(tt, "--where", "folder=a")) == {"a/1.txt": ["cat"], "a/2.txt": ["eel"]}
    tt.index({"b/4.txt": "hen"})
    assert listed(report(tt))["a/1.txt"] == ["cat", "dog"]


def test_it_uses_a_matrix_only_if_that_is_of_the_same_layer(tt):
    def sentence(*words):
        rows = (
            f"{n}\t{w}\t{w.rstrip('s')}\tX\t_\t_\t0\tdep\t_\t_\n" for n, w in enumerate(words, 1)
        )
        return "".join(rows) + "\n"

    tt.index({"a.conllu": sentence("cats", "cat", "eels"), "b.conllu": sentence("dogs")})
    tt("tfidf", "--layer", "lemma", "--stop-words", "eel")
    assert listed(report(tt))["a.conllu"] == ["cats", "cat", "eels"]
    page = report(tt, "--layer", "lemma", "--word", "cats", "--word", "cat")
    assert listed(page)["a.conllu"] == ["cat"] and not page.find(id="topic-2")
    assert [mark.text for mark in page.select(".lines mark")] == ["cats", "cat"]


def test_fragments_of_numbers_are_no_distinctive_words(tt):
    tt.index(["10,000,000 barrels on the 30th of b12", "on the of"])
    assert listed(report(tt))["0.txt"] == ["barrels", "b12"]


def test_words_used_once_come_last_and_ties_go_as_the_document_has_them(tt):
    tt.index(["zyx wool mill abc", "mill wool", "sea", "sky", "sun"])
    tt("tfidf", "--stop-words", "sea")
    assert listed(report(tt))["0.txt"] == ["wool", "mill", "zyx", "abc"]


def test_function_words_name_no_document_and_no_group(tt):
    lines = ["it's it's we're we're the wool", "of of and and the ships"] * 40
    tt.index(["\n".join(lines)], "--split", "line")
    page = report(tt)
    assert {label.text for label in page.select(".heat tbody bdi")} == {"wool (40)", "ships (40)"}
    assert set(map(tuple, listed(page).values())) == {("wool",), ("ships",)}


@pytest.mark.parametrize("count", [9, 150])
def test_heat_map_cells_are_mean_cosines(tt, count):
    index_topics(tt, count)
    tt("tfidf")
    tfidf = open_model("termtool-out/tfidf.npz")
    columns = tfidf.cells().to_scipy().toarray().T
    units = columns / np.linalg.norm(columns, axis=1, keepdims=True)
    groups = group_documents(tfidf)
    assert sorted(np.concatenate(groups.members)) == list(range(count))
    for a, b in np.ndindex(groups.cosines.shape):
        pairs = [
            units[x] @ units[y] for x in groups.members[a] for y in groups.members[b] if x != y
        ]
        expected = np.mean(pairs) if pairs else np.nan
        assert groups.cosines[a, b] == pytest.approx(expected, abs=1e-5, nan_ok=True)
    topics = np.concatenate(groups.members) % 3
    assert np.count_nonzero(np.diff(topics)) == 2  # each topic is one block


def test_near_copies_neither_share_a_shade_nor_bleach_the_rest():
    found = shades(np.array([0.05, 0.06, 0.07, 0.08, 0.1, 0.9, 1.0]))
    assert (np.diff(found) > 0).all() and found[[0, 3, 6]] == pytest.approx([0, 0.3, 1])


def test_many_documents_are_grouped_and_past_the_limits_sampled(tt, monkeypatch):
    index_topics(tt, 150)
    page = report(tt)
    rows, labels = table(page, ".documents"), page.select(".heat tbody th bdi")
    assert len(rows) == 150 and 3 <= len(labels) <= 41
    for number, label in enumerate(labels, 1):
        members = [row["document"] for row in rows if row["group"] == str(number)]
        assert members == [label.text] or label.text.endswith(f"({len(members)})")
    monkeypatch.setattr(documents, "MAX_LISTED_DOCUMENTS", 100)
    monkeypatch.setattr(documents, "MAX_NEAREST_PRODUCTS", 50_000)
    page = report(tt)
    sampled = table(page, ".documents")
    assert len(sampled) == 100 and "only the 100 that are most typical" in page.text
    assert {row["group"] for row in sampled} == {row["group"] for row in rows}
    compared = [row for row in sampled if row["nearest document"] != "not compared"]
    assert 0 < len(compared) < 100 and all(row in rows for row in compared)
    assert "similar --doc ID" in page.text


def test_strips_go_by_rate_and_show_where_the_tokens_lie(tt):
    tt.index(["b " * 319 + "a a", "a b b b", "b"])
    index = Index("termtool-out/index.npz")
    short, long = strips_of(index, *topics_of(index, ReportOptions(eraser="E(a,0)")))
    assert (short.doc, short.count, short.per_million) == ("1.txt", 1, 250_000)
    assert short.cells == [(cell, 1) for cell in range(40)]
    assert (long.doc, long.count, long.cells) == ("0.txt", 2, [(159, 2 / 3)])


def test_an_erasers_map_shows_the_words_that_it_keeps_and_not_those_that_it_erases(tt):
    tt.index(["old king " * 6, "wet sea " * 6])
    tt("ppmi")
    index, ppmi = Index("termtool-out/index.npz"), open_model("termtool-out/ppmi.npz")
    words = map_of_keywords(index, ppmi, kept(index, "E(king,1)")).words
    assert [word.term for word in words] == ["king", "old"]


@pytest.mark.parametrize("length", [3, 12, 40])
def test_on_a_map_distance_rises_with_rank_and_like_words_lie_together(length):
    kinds = np.arange(20) % 2
    cosines = (kinds[:, None] == kinds) * 0.5 + np.eye(20) * 0.5
    words = laid_out("c" * length, {f"{n:0{length}}": 1 for n in range(20)}, cosines).words
    assert all(a < b for a, b in pairwise(math.hypot(word.x, word.y) for word in words))
    for a, b in combinations(words, 2):
        assert abs(a.x - b.x) >= 8 * len(a.label) or abs(a.y - b.y) >= 16
    if length == 3:
        round_the_centre = kinds[np.argsort([math.atan2(word.y, word.x) for word in words])]
        assert np.count_nonzero(round_the_centre != np.roll(round_the_centre, 1)) == 2


@pytest.mark.parametrize("texts", [["a"], ["a b", "a b", ""], ["a b"] * 70])
def test_degenerate_corpora_get_a_page_that_says_why_parts_are_missing(tt, texts):
    tt.index(texts)
    erasers = "E(zzz,1)", "E(a,9)", "~E(a,0)", "E(a,1) & ~E(a,0)"
    page = report(tt, "--word", "a", *(f"--eraser={eraser}" for eraser in erasers))
    assert len(listed(page)) == len(texts) and "nan" not in page.text.split()
    assert all(cell.text for cell in page.select(".documents td"))
    assert "There is no map: " in page.find(id="topic-1").text
    assert "keeps nothing" in page.find(id="topic-2").text


def test_the_help_names_the_type_of_the_title(tt):
    assert "--title TEXT" in tt("report", "--help").out


def test_refusals_write_nothing(tt, monkeypatch):
    tt.index({"fool.html": "<p>fool</p>"})
    assert "did you mean fool" in tt("report", "--word", "foole", code=1).err
    assert ".html" in tt("report", "-o", "page.pdf", code=2).err
    assert "is an input" in tt("report", "-o", "texts/fool.html", code=2).err
    assert "no field yaer" in tt("report", "--by", "yaer:10", code=2).err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    remedy = 'pip install ".[report]"' if os.name == "nt" else "pip install '.[report]'"
    assert remedy in tt("report", code=2).err
    assert [path.name for path in Path("termtool-out").glob("[!.]*")] == ["index.npz"]
