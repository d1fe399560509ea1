import random
import re

import numpy as np
import pytest

from termtool.index.index import Index
from termtool.index.text import passages, units
from termtool.index.text.passages import Passages
from termtool.index.text.spellings import distinct_texts
from termtool.indexing.transient import index_text

GAPS = [
    " ",
    " ",
    "  ",
    "\n",
    "\xa0",
    " \u2003",
    ", ",
    " (",
    "—",
    ". ",
    "\n\n",
    " " * 70,
    " " * 70 + "-",
]


@pytest.fixture(scope="module")
def text():
    rng = random.Random(1)
    return "".join("é" * rng.randint(1, 30) + "x" + rng.choice(GAPS) for _ in range(300))


def test_punctuation_opens_a_unit(text, monkeypatch):
    monkeypatch.setattr(units, "_BLOCK", 7)
    index, gaps = index_text(text), re.split(r"\w+", text)[1:-1]
    expected = [True, *(not gap.isspace() or gap == "\n\n" for gap in gaps)]
    assert units.opens_unit(index, "punctuation").tolist() == expected
    assert units.opens_unit(index, "punctuation", slice(5, 90)).tolist() == expected[5:90]
    assert units.opens_unit(index, "punctuation", np.arange(299, 0, -1)).tolist() == expected[:0:-1]


@pytest.mark.parametrize("boundary", ["sentence", "punctuation"])
@pytest.mark.parametrize("cost", [0, 1000])
@pytest.mark.parametrize("step", [1, 13, -23])
def test_windows_end_with_their_units(text, monkeypatch, boundary, cost, step):
    monkeypatch.setattr(units, "_JUMP_COST", cost)
    index, positions = index_text(text), np.arange(300)[::step]
    owners = np.cumsum(units.opens_unit(index, boundary))
    near = [
        [n for n in range(p - 2, p + 4) if 0 <= n < 300 and owners[n] == owners[p]]
        for p in positions
    ]
    starts, ends = units.windows(index, positions, positions + 1, 2, 3, boundary)
    assert list(map(list, map(range, starts, ends))) == near


@pytest.mark.parametrize("page", [5, 1000])
def test_distinct_texts_are_the_tokens(tt, text, monkeypatch, page):
    monkeypatch.setattr(passages, "PAGE", page)
    middle = text.index(" ", 3000)
    tt.index({"a.txt": text[:middle], "b.txt": "...", "c.txt": text[middle:]})
    index = Index("termtool-out/index.npz")
    texts, which = distinct_texts(index, *Passages(index).byte_spans(np.arange(9, 300)))
    assert [texts[n] for n in which] == re.findall(r"\w+", text)[9:]
    assert len(short := [t for t in texts if len(t) < 20]) == len(set(short))
