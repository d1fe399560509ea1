import os
import random
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imread

from termtool import Index, open_model
from termtool.erasers.evaluation import kept
from termtool.report import figures, overview
from termtool.report.groups import group_documents
from termtool.report.topics import kept_keywords, spread_of

HOSTILE = "<script>document.title='run'<\\script>$x^{$ & 猫"


def report(tt, *options):
    tt("report", "-o", "page.html", *options)
    return BeautifulSoup(Path("page.html").read_text("utf-8"), "html.parser")


def listed(page):
    cells = ([cell.text for cell in row("td")] for row in page.select("tbody tr"))
    return {name: words.split(", ") for name, _, words in cells}


def index_topics(tt, count):
    rng = random.Random(0)
    lines = [" ".join(f"t{n % 3}w{rng.randrange(30)}" for _ in range(20)) for n in range(count)]
    tt.index(["\n".join(lines)], "--split", "line")


def test_the_page_agrees_with_the_commands(tt, tales):
    Path("termtool.yaml").write_text("erasers:\n  royal: E(king,2) | E(queen,2)\n")
    page = report(tt, "-d", tales, "--word", "Fool", "--eraser", "royal", "--top", 4)
    documents = listed(page)
    assert len(documents) == 21 and page.dd.text == "21"
    for name, words in documents.items():
        assert words == [
            r["term"] for r in tt.rows("terms", "-d", tales, "--doc", name, "--top", 4)
        ]
    nearest = [row["term"] for row in tt.rows("similar", "fool", "-d", tales, "--top", 20)]
    mapped = page.find("svg", {"aria-label": "Map of words"})
    assert [text.text for text in mapped("text")] == ["fool", *nearest]
    (total,) = tt.rows("erase", "royal", "--count", "--total", "-d", tales)
    assert f"It keeps {total['kept']} tokens" in page.text
    first = Path("page.html").read_bytes()
    report(tt, "-d", tales, "--word", "Fool", "--eraser", "royal", "--top", 4)
    assert Path("page.html").read_bytes() == first


def test_it_uses_a_matrix_only_if_that_is_of_the_same_documents(tt):
    tt.index({"a/1.txt": "cat cat dog", "a/2.txt": "eel dog", "b/3.txt": "fox"})
    tt("tfidf", "--stop-words", "cat")
    assert listed(report(tt))["a/1.txt"] == ["dog"]
    assert listed(report(tt, "--where", "folder=a")) == {"a/1.txt": ["cat"], "a/2.txt": ["eel"]}
    tt.index({"b/4.txt": "hen"})
    assert listed(report(tt))["a/1.txt"] == ["cat", "dog"]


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


def test_many_documents_are_grouped_and_past_the_limit_sampled(tt, monkeypatch):
    index_topics(tt, 300)
    page = report(tt)
    assert len(listed(page)) == 300 and 3 <= len(page("details")) <= 41
    monkeypatch.setattr(overview, "MAX_LISTED_DOCUMENTS", 100)
    page = report(tt)
    assert len(listed(page)) <= 100 and "most typical are listed" in page.text


def test_a_fields_parts_come_in_the_order_of_erase_by(tt):
    tt.index({"act10/a.txt": "a", "act9/a.txt": "b", "act9/b.txt": "c"})
    parts = overview.divisions(Index("termtool-out/index.npz"))
    assert parts == {"folder": [("act9", 2), ("act10", 1)]}


def test_strips_show_where_the_tokens_lie(tt):
    tt.index(["a b b b", "b " * 319 + "a a", "b"])
    index = Index("termtool-out/index.npz")
    spread = spread_of(index, kept(index, "E(a,0)"))
    assert (spread.labels, spread.counts) == (["1.txt", "0.txt"], [2, 1])
    assert spread.strips.tolist() == [[0] * 159 + [2 / 3], [1] * 40 + [0] * 120]


def test_an_erasers_map_shows_the_words_that_it_keeps_and_not_those_that_it_erases(tt):
    tt.index(["old king " * 6, "wet sea " * 6])
    tt("ppmi")
    index, ppmi = Index("termtool-out/index.npz"), open_model("termtool-out/ppmi.npz")
    assert kept_keywords(index, ppmi, kept(index, "E(king,1)")).terms == ["king", "old"]


def test_labels_on_a_map_never_overlap():
    size = np.array([1.0, 0.2])
    spots = figures._apart(np.zeros((21, 2)), np.tile(size, (21, 1)))
    assert all((abs(a - b) >= size - 1e-9).any() for a, b in combinations(spots, 2))


@pytest.mark.parametrize("texts", [["a"], ["a b", "a b", ""], ["a b"] * 70])
def test_degenerate_corpora_get_a_page(tt, texts):
    tt.index(texts)
    page = report(tt, "--word", "a", "--eraser", "E(zzz,1)", "--eraser", "E(a,9)")
    assert len(listed(page)) == len(texts) and "nan" not in page.text.split()


def test_refusals_write_nothing(tt, monkeypatch):
    tt.index({"fool.html": "<p>fool</p>"})
    assert "did you mean fool" in tt("report", "--word", "foole", code=1).err
    assert ".html" in tt("report", "-o", "page.pdf", code=2).err
    assert "is a source" in tt("report", "-o", "texts/fool.html", code=2).err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install '.[report]'" in tt("report", code=2).err
    assert os.listdir("termtool-out") == ["index.npz"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser_the_figures_draw_and_text_stays_text(tt, tmp_path):
    texts = ["fool <img src=x onerror=alert(1)> king", "fool and king", "and queen"]
    tt.index(dict(zip([f"{HOSTILE}.txt", "<script>.txt", "c.txt"], texts, strict=True)))
    report(tt, "--word", "fool", "--eraser", "E(img,3)", "--title", "</title><b>T")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update
        --window-size=1200,900 --screenshot=page.png --dump-dom""".split()
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "page.html").as_uri()]
    done = subprocess.run(["chromium", *flags], capture_output=True, check=True, timeout=120)
    page = BeautifulSoup(done.stdout.decode(), "html.parser")
    assert page.title.text == page.h1.text == "</title><b>T"
    assert not page(["script", "img", "link", "iframe"])
    assert f"{HOSTILE}.txt" in listed(page)
    assert "<script>.txt" in [text.text for text in page.select("svg text")]
    links = [v for tag in page(True) for k, v in tag.attrs.items() if k.endswith(("href", "src"))]
    assert links and all(link.startswith(("#", "data:")) for link in links)
    pixels = imread("page.png")[..., :3]
    assert (np.ptp(pixels, axis=2) > 0.1).mean() > 0.02  # the heat map's colours
