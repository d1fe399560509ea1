import math
import random
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from conftest import words_of
from naive_erasers import keeps, random_corpus, random_eraser

from termtool.api.lines import count_kept, erase
from termtool.erasers.erased_index import build_erased
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.indexing import erased as erased_writer

WORDS = ["a", "ab", "b", "c", "é"]


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_erasing_an_erased_index_is_the_sequence(tmp_path, monkeypatch):
    monkeypatch.setattr(erased_writer, "_PIECE", 7)
    monkeypatch.setattr(erased_writer, "block_cells", lambda *_: 11)
    rng = random.Random(5)
    whole, documents = random_corpus(rng, WORDS, tmp_path)
    built = 0
    for number in range(24):
        index = whole.where("doc=*even*") if number % 2 else whole
        chosen = [t for t, yes in zip(documents.values(), index.selected, strict=True) if yes]
        a, b = (random_eraser(rng, WORDS, 2, prefixes=True, phrases=True) for _ in range(2))
        left = [[t if p in keeps(a, d) else None for p, t in enumerate(d)] for d in chosen]
        if not any(map(any, left)):
            continue
        erased, built = build_erased(index, a, f"erased-{number}.npz"), built + 1
        tokens = [None if n < 0 else erased.terms[n] for n in erased.tokens]
        assert tokens == [token for document in left for token in document]
        assert erased.doc_lengths.tolist() == [len(d) - d.count(None) for d in left]
        df = {word: sum(word in document for document in left) for word in WORDS}
        assert erased.term_docs.tolist() == list(df.values())
        norms = [
            math.hypot(
                *(
                    math.log10(d.count(w) + 1) * math.log10(len(left) / n)
                    for w, n in df.items()
                    if n
                )
            )
            for d in left
        ]
        assert erased.archive["doc_norms"] == pytest.approx(norms)
        assert list(erase(erased, b)) == list(erase(index, a >> b))
        assert list(count_kept(erased, b)) == list(count_kept(index, a >> b))
    assert built > 15


def test_an_eraser_that_keeps_all_of_a_selection_gives_that_selections_index(tt):
    texts = {"x/1.txt": "Été came.\nA b", "y/2.txt": "b c\n\nÉté", "z/3.txt": "c\nb A. été"}
    tt.index(texts)
    tt("erase", "E(b,99)", "--where", "folder!=y", "-o", "part.npz")
    names = set(np.load("termtool-out/index.npz"))
    Path("texts/y/2.txt").unlink()
    tt("index", "texts", "-o", "fresh.npz")
    part, fresh = np.load("part.npz"), np.load("fresh.npz")
    assert names <= set(part)
    for name in names:
        if not name.startswith(("meta", "file_", "field_", "doc_files", "source_")):
            assert np.array_equal(part[name], fresh[name]), name
    assert [row["file"] for row in tt.rows("erase", "E(b,0)", "-i", "part.npz")] == [
        "x/1.txt",
        "z/3.txt",
    ]
    assert len(tt.rows("erase", "E(b,0)", "-i", "part.npz", "--where", "folder=z")) == 1


def test_every_stage_sees_only_what_was_kept(tt):
    tt.index({"x/0.txt": "king of cats", "x/1.txt": "of", "y/2.txt": "king cats"})
    tt("erase", "~E(of,0)", "--where", "folder=x", "-o", "e.npz")
    assert [tuple(row.values()) for row in tt.rows("terms", "-i", "e.npz")] == [
        ("cats", 1, 1),
        ("king", 1, 1),
    ]
    tt("tfidf", "-i", "e.npz")
    weights = scipy.sparse.load_npz("termtool-out/tfidf.npz").toarray()
    assert weights == pytest.approx(np.array([[math.log10(2) ** 2, 0]] * 2))  # N is 2
    assert [row["doc"] for row in tt.rows("search", "king", "-i", "e.npz")] == ["x/0.txt"]
    tt("ppmi", "--textbook", "-i", "e.npz", "--min-count", 1, "--window", 2)
    assert [row["term"] for row in tt.rows("terms", "--near", "king")] == ["cats"]
    tt(
        "ppmi", "--textbook", "-i", "e.npz", "--min-count", 1, "--window", 1, code=1
    )  # the gap keeps them apart


def test_names_are_judged_by_the_tokens_that_are_left(tt):
    tt.index(["Émile Rose x, and then a rose, an émile"])
    tt("erase", "E(x,2)", "-o", "e.npz")
    terms = [row["term"] for row in tt.rows("terms", "-i", "e.npz", "--no-names")]
    assert terms == ["and", "then", "x"]


def test_a_line_ends_where_a_piece_of_it_was_left_out(tt):
    tt.index(["a b c d e f"], "--split", 2)
    tt("erase", "E(a,9) | E(e,9)", "--where", "doc!=*#2", "-o", "e.npz")
    passages = Passages(Index("e.npz"))
    assert [passages.citation([0]), passages.citation([2])] == ["0.txt#1:1: a b", "0.txt#3:1: e f"]


def test_a_stale_erased_index_names_the_command_that_mends_it(tt):
    tt.index(["a b"])
    tt("erase", "E(a,0)", "--where", "doc=0.txt", "-o", "e.npz")
    tt.index(["a c"])
    remedy = words_of(tt("terms", "-i", "e.npz", code=1).err.split("`")[1])
    assert remedy[:5] == ["termtool", "erase", "E(a,0)", "--where", "doc=0.txt"]


def test_refusals_lose_nothing(tt):
    tt.index(["a b"])
    before = Path("termtool-out/index.npz").read_bytes()
    assert "input" in tt("erase", "E(a,0)", "-o", "termtool-out/index.npz", code=2).err
    assert Path("termtool-out/index.npz").read_bytes() == before
    assert "keeps nothing" in tt("erase", "E(a,0) & E(b,0)", "-o", "e.npz", code=1).err
    assert not Path("e.npz").exists()
