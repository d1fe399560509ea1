import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from termtool.vectors.model import open_model

# The tests read with mmread, whose older releases lack the argument that newer ones ask for.
pytestmark = pytest.mark.filterwarnings("ignore:The default value for `spmatrix`")


def tsv(text):
    return list(csv.reader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def labels(path):
    return Path(path).read_text("utf-8").splitlines()


@pytest.fixture
def vectors(tt, tales):
    tt("svd", "-i", tales / "ppmi.npz", "--dims", 8)
    return open_model("termtool-out/svd.npz")


def test_gensim_loads_word2vec_and_finds_the_same_neighbours(tt, vectors):
    from gensim.models import KeyedVectors

    tt("export", "svd", "--to", "word2vec", "-o", "v.txt")
    loaded = KeyedVectors.load_word2vec_format("v.txt")
    assert loaded.index_to_key == list(vectors.terms)
    assert np.array_equal(loaded.vectors, vectors.vectors)
    ours = [row["term"] for row in tt.rows("similar", "king", "--model", "svd")]
    assert [word for word, _ in loaded.most_similar("king")] == ours


def test_dense_vectors_come_back_exactly_from_tsv_and_mtx(tt, vectors):
    header, *rows = tsv(tt("export", "svd").out)
    assert header == ["term", *(f"d{n}" for n in range(1, 9))]
    assert np.array_equal(np.array([row[1:] for row in rows], np.float32), vectors.vectors)
    tt("export", "svd", "-o", "v.mtx")
    assert np.array_equal(scipy.io.mmread("v.mtx").astype(np.float32), vectors.vectors)
    assert labels("v.rows.txt") == [row[0] for row in rows] == list(vectors.terms)


@pytest.mark.parametrize("kind, column", [("ppmi", "context"), ("tfidf", "doc")])
def test_sparse_weights_come_back_exactly_in_every_format(tt, tales, kind, column):
    matrix = scipy.sparse.load_npz(tales / f"{kind}.npz").toarray()
    for name in "m.mtx", "m.tsv", "m.vec":
        tt("export", kind, "-d", tales, "-o", name)
    assert np.array_equal(scipy.io.mmread("m.mtx").toarray().astype(np.float32), matrix)
    rows, columns = labels("m.rows.txt"), labels("m.columns.txt")
    header, *cells = tsv(Path("m.tsv").read_text("utf-8"))
    assert header == ["term", column, "weight"]
    assert [(a, b, np.float32(weight)) for a, b, weight in cells] == [
        (rows[i], columns[j], matrix[i, j]) for i, j in np.argwhere(matrix)
    ]
    spelled = [line.split(" ")[1:] for line in labels("m.vec")[1:]]
    assert np.array_equal(np.array(spelled, np.float32), matrix)


def test_an_index_gives_the_counts_of_the_chosen_documents(tt):
    texts = {"a/1.txt": "x only", "b/2.txt": "x y x 5%s", "b/3.txt": "", "b/4.txt": "y"}
    tt.index(texts, "--tokenizer", "whitespace")
    counts = Counter((word, doc) for doc in list(texts)[1:] for word in texts[doc].split())
    assert tsv(tt("export", "index", "--where", "folder=b").out) == [
        ["term", "doc", "count"],
        *([*cell, str(count)] for cell, count in sorted(counts.items())),
    ]
    tt("export", "index", "--where", "folder=b", "-o", "m.mtx")
    assert scipy.io.mmread("m.mtx").toarray().tolist() == [[1, 0, 0], [2, 0, 0], [1, 0, 1]]


def test_labels_cannot_break_a_line_or_a_cell(tt):
    Path("t.csv").write_text('term,"d\t1",d\\2\nnew york,1,0\n"a\nb\x1b",0,1\n')
    tt("tfidf", "--counts", "t.csv")
    cells = [row[:2] for row in tsv(tt("export", "tfidf").out)[1:]]
    assert cells == [["a\\nb\\x1b", "d\\\\2"], ["new york", "d\\t1"]]
    result = tt("export", "tfidf", "--to", "word2vec")
    assert [line.split()[0] for line in result.out.splitlines()] == ["2", "a_b_", "new_york"]
    assert "new_york" in result.err
    Path("t.csv").write_text("term,a,b\nnew york,1,0\nnew_york,0,1\n")
    tt("tfidf", "--counts", "t.csv")
    assert "would repeat new_york" in tt("export", "tfidf", "--to", "word2vec", code=1).err


@pytest.mark.parametrize(
    "arguments, remedy",
    [
        ([], "name one file"),
        (["tfidf", "--to", "mtx"], "needs -o"),
        (["tfidf", "-o", "out.txt"], "--to"),
        (["tfidf", "--to", "word2vec", "-o", "out.vec.gz"], "what its name says"),
        (["tfidf", "--where", "folder=a"], "narrows an index"),
        (["tfidf", "--to", "tsv", "-o", "texts/a.rows.txt"], "is an input"),
        (["tfidf", "-o", "texts/a.mtx"], "is an input"),
    ],
)
def test_refusals_lose_nothing(tt, arguments, remedy):
    tt.index({"a.rows.txt": "king", "b.txt": "fool"})
    tt("tfidf")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert remedy in tt("export", *arguments, code=2).err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_wide_matrix_is_not_spelled_out(tt):
    tt.index([" ".join(f"w{n}" for n in range(2001))])
    tt("ppmi", "--textbook", "--min-count", 1)
    assert "termtool svd" in tt("export", "ppmi", "-o", "v.vec", code=1).err
    assert not Path("v.vec").exists()
