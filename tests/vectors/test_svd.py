import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from conftest import ROOT, SAMPLES

from termtool.base.errors import UsageError
from termtool.linalg import lanczos, tiles
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime
from termtool.vectors.model import open_model
from termtool.vectors.stage_options import SvdOptions
from termtool.vectors.svd import build_svd


def dense(path):
    return scipy.sparse.load_npz(path).toarray().astype(float)


def textbook(matrix, dims, power=0.5, add_contexts=False):
    u, s, vt = np.linalg.svd(matrix, full_matrices=False)
    signs = np.sign(u[np.abs(u).argmax(axis=0), np.arange(len(s))])
    if add_contexts:  # a word has a column for each side
        u = u + sum(np.split(vt.T, vt.shape[1] // len(u)))
    return (u * signs * s**power)[:, :dims]


def stored(path="termtool-out/svd.npz"):
    return np.load(path)["vectors"]


def cosines(vectors):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units @ units.T


@pytest.fixture
def large(tt):
    """A PPMI matrix that is too large for the exact path."""
    tt("index", SAMPLES / "tales", "--glob", "*.txt")
    tt("ppmi", "--textbook", "--min-count", 2)
    assert len(open_model("termtool-out/ppmi.npz").terms) > 700
    return "termtool-out/ppmi.npz"


@pytest.mark.parametrize(
    "model, power, added", [("ppmi", 0.5, 0), ("ppmi", 0, 1), ("ppmi", 1, 1), ("tfidf", 1, 0)]
)
def test_vectors_are_numpys_dense_svd(tt, tales, model, power, added):
    flags = ["--power", power, *["--add-contexts"] * added]
    tt("svd", "-i", tales / f"{model}.npz", "--dims", 10, *flags)
    expected = textbook(dense(tales / f"{model}.npz"), 10, power, added)
    np.testing.assert_allclose(stored(), expected, atol=2e-4)


def test_lanczos_finds_the_same_vectors_from_any_seed(tt, large):
    expected, found = textbook(dense(large), 6), []
    for seed in 0, 1:
        tt("svd", "--dims", 6, "--seed", seed)
        found.append(stored())
        np.testing.assert_allclose(found[-1], expected, atol=2e-3)
    assert not np.array_equal(*found)


def low_rank(shape, values):
    random = np.random.default_rng(0)
    u, v = (np.linalg.qr(random.normal(size=(n, len(values))))[0] for n in shape)
    return u * values @ v.T


@pytest.mark.parametrize("shape", [(60, 40), (40, 60), (600, 520), (520, 600)])
@pytest.mark.parametrize(
    "values", [[7], [9, 5, 0.1], [3] * 40, 1e-6 * 0.8 ** np.arange(40), [4, 4, 2, 2] + [1] * 30]
)
def test_low_rank_and_repeated_values(tmp_path, shape, values):
    matrix = low_rank(shape, values)
    rows = Sparse.from_scipy(scipy.sparse.csr_matrix(matrix, dtype=np.float32))
    operator = lanczos.Operator(rows, rows.transposed(), 1)
    right = lanczos.right_vectors(operator, 8, 0, tmp_path, Runtime())
    expected = np.linalg.svd(matrix, compute_uv=False)[: min(8, len(values))]
    np.testing.assert_allclose(np.linalg.norm(matrix @ right, axis=0), expected, rtol=1e-3)
    np.testing.assert_allclose(right.T @ right, np.eye(len(expected)), atol=2e-3)


@pytest.mark.parametrize("seed", range(8))
def test_tiles_multiply_as_the_dense_matrix_does(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(tiles, "_TILE_ROWS", 7)
    random = np.random.default_rng(seed)
    height, width, columns = random.integers(1, 80, 3)
    matrix = random.random((height, width)) * (random.random((height, width)) < seed / 8)
    rows = Sparse.from_scipy(scipy.sparse.csr_matrix(matrix, dtype=np.float32))
    other = random.random((width, columns))
    np.testing.assert_allclose(tiles.Tiles(rows, tmp_path, 2) @ other, matrix @ other, rtol=1e-5)


def test_jobs_and_memory_change_no_byte(tt, large, monkeypatch):
    monkeypatch.setattr(tiles, "_TILE_ROWS", 100)
    monkeypatch.setattr(lanczos, "_SPAN_ROWS", 100)
    tt("svd", "--dims", 20, "--jobs", 1, "-o", "a.npz")
    tt("svd", "--dims", 20, "--jobs", 3, "--memory", "1M", "-o", "b.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


def test_blas_threads_change_no_byte_even_from_python(large):
    script = f"""
import sys
from termtool.vectors.model import open_model
from termtool.vectors.svd import build_svd
from termtool.vectors.stage_options import SvdOptions
build_svd(open_model({large!r}), sys.argv[1], SvdOptions(dims=20))
"""
    for threads in "1", "2":
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": threads}
        subprocess.run(
            [sys.executable, "-c", script, f"{threads}.npz"], env=environment, check=True
        )
    assert Path("1.npz").read_bytes() == Path("2.npz").read_bytes()


@pytest.mark.parametrize(
    "texts, rank", [(["a", "b"], 2), (["a", ""], 1), (["a b", "a b", "c"], 2), (["a b c", ""], 1)]
)
def test_tiny_matrices_keep_the_dimensions_that_they_have(tt, texts, rank):
    tt.index(texts)
    tt("tfidf")
    assert f"has only {rank} dimension" in tt("svd", "--model", "tfidf", "--power", 1).err
    matrix = dense("termtool-out/tfidf.npz")
    assert stored().shape == (len(matrix), rank)
    np.testing.assert_allclose(stored() @ stored().T, matrix @ matrix.T, atol=1e-6)


def test_a_word_outside_the_dimensions_kept_has_no_neighbours(tt):
    tt.index(["a a b b c all", "a b b c c all", "x y all", "z all", "all"])
    tt("tfidf")
    tt("svd", "--model", "tfidf", "--dims", 1)
    for word in "z", "all":
        assert "--dims" in tt("similar", word, "--model", "svd", code=1).err


def test_neighbours_are_cosines_of_the_textbook_vectors(tt, tales):
    tt("svd", "-i", tales / "ppmi.npz", "--dims", 20)
    terms = list(open_model(tales / "ppmi.npz").terms)
    scores = cosines(textbook(dense(tales / "ppmi.npz"), 20))[terms.index("king")]
    rows = tt.rows("similar", "King", "--model", "svd", "--top", 5)
    best = np.argsort(-scores)[1:6]
    assert [row["term"] for row in rows] == [terms[n] for n in best]
    assert [row["score"] for row in rows] == pytest.approx(scores[best], abs=1e-4)


@pytest.mark.parametrize("model", ["ppmi", "tfidf"])
def test_a_document_is_the_mean_of_its_tokens_vectors(tt, model):
    random = np.random.default_rng(0)
    texts = [random.choice(list("abcdefghijkl"), 12).tolist() for _ in range(6)]
    tt.index({f"{'in' if n else 'out'}/{n}.txt": " ".join(t) for n, t in enumerate(texts)})
    tt(model, "--min-count", 1, "--where", "folder=in")
    tt("svd", "--model", model, "--dims", 3)
    terms = list(open_model(f"termtool-out/{model}.npz").terms)
    vectors = textbook(dense(f"termtool-out/{model}.npz"), 3)
    means = np.array([vectors[list(map(terms.index, text))].mean(axis=0) for text in texts[1:]])
    expected = {f"in/{n}.txt": x for n, x in enumerate(cosines(means)[0], 1) if n > 1 and x > 0}
    rows = tt.rows("similar", "--doc", "1", "--model", "svd", "--method", "centroid")
    assert expected and {r["doc"]: r["score"] for r in rows} == pytest.approx(expected, abs=1e-4)


def test_refusals_name_the_remedy_and_write_nothing(tt, tales):
    tt.index(["one document"])
    tt("tfidf")
    assert "--split" in tt("svd", "--model", "tfidf", code=1).err
    assert "termtool ppmi" in tt("svd", code=1).err
    assert "leave it out" in tt("svd", "-i", tales / "tfidf.npz", "--add-contexts", code=2).err
    assert "2,000" in tt("svd", "-i", tales / "ppmi.npz", "--dims", 2001, code=2).err
    with pytest.raises(UsageError, match="--power"):
        build_svd(open_model(tales / "ppmi.npz"), "x.npz", SvdOptions(power=float("nan")))
    assert not Path("termtool-out/svd.npz").exists()
    tt("svd", "-i", tales / "ppmi.npz", "--dims", 2)
    assert "already reduced" in tt("svd", "-i", "termtool-out/svd.npz", "-o", "x.npz", code=1).err


def test_the_shipped_config_runs_as_it_stands_and_on_another_folder(tt):
    config = ROOT / "configs" / "word-vectors.yaml"
    assert "skipped" not in tt("run", config).err
    assert tt.rows("similar", "king", "--model", "svd")[0]["term"] == "queen"
    assert "svd.npz is up to date" in tt("run", config).err
    tt("run", config, "--source", SAMPLES / "bush")
    terms = list(open_model("termtool-out/svd.npz").terms)
    assert "bush" in terms and "queen" not in terms
