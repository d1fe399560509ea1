import random
from itertools import product
from math import sqrt
from pathlib import Path

import numpy as np
import pytest
from conftest import words_of
from naive_erasers import keeps
from scipy.optimize import minimize

from termtool.base.errors import DataError
from termtool.cli.render.density_verdict import verdict
from termtool.cli.session import Session
from termtool.erasers.algebra import E
from termtool.erasers.density import operators
from termtool.erasers.density.projectors import is_feasible

ERASERS = [E("a", 2), E("b", 1), E("c", 3) | E("d e", 1), ~E("e", 0), E("f*", 2)]
PAIR = "E(a,1)", "E(b,0)"
FILE = "termtool-out/density.npz"


def corpus(tt, count=6, length=300):
    rng = random.Random(0)
    docs = [rng.choices("abcdefx", [1, 1, 1, 1, 1, 1, 24], k=length) for _ in range(count)]
    tt.index({f"{'pq'[n // 4]}/{n}.txt": " ".join(doc) for n, doc in enumerate(docs)})
    return docs


def counts(erasers, doc, alive=None):
    return np.array([[len(keeps(a >> b, doc, alive)) for b in erasers] for a in erasers])


def traces(projectors, rho):
    return np.array([[np.trace(q @ p @ rho @ p) for q in projectors] for p in projectors])


def assert_lawful(projectors, rhos):
    for p in projectors:
        assert np.allclose(p, p.T, rtol=0, atol=1e-14) and np.allclose(p @ p, p, rtol=0, atol=1e-14)
    for rho in rhos:
        assert np.array_equal(rho, rho.T) and np.linalg.eigvalsh(rho).min() > -1e-14
        assert np.trace(rho) == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(("k", "size"), [(1, 2), (2, 10), (3, 44), (4, 160), (5, 512)])
def test_the_stored_operators_have_the_residual_that_is_printed(tt, k, size):
    docs = corpus(tt, 6 if k < 5 else 1)
    rows, file = tt.rows("density", *ERASERS[:k]), np.load(FILE)
    assert file["projectors"].shape == (k, size, size) and file["rho"].dtype == np.float64
    assert_lawful(file["projectors"], file["rho"])
    for doc, row, rho, kept in zip(docs, rows, file["rho"], file["kept"], strict=True):
        assert np.array_equal(kept, counts(ERASERS[:k], doc))
        miss = traces(file["projectors"], rho) - kept / len(doc)
        residual = np.linalg.norm(miss) / np.linalg.norm(kept / len(doc))
        assert row["residual"] == pytest.approx(residual, abs=1e-11)
        assert row["residual"] <= row["commuting_residual"]


def test_an_order_effect_is_fitted_exactly_where_commuting_projectors_fail(tt):
    tt.index(["x x a x b x x x x a x x x x b x x x x x"])
    (row,), file = tt.rows("density", "E(a,1)", "E(b,2)"), np.load(FILE)
    found = traces(file["projectors"], file["rho"][0]) * 20
    assert np.allclose(found, [[6, 0], [2, 10]], rtol=0, atol=1e-10)
    assert row["residual"] == 0 and row["commuting_residual"] > 0.01 and row["feasible"]


def test_the_commuting_residual_is_that_of_the_best_probability_table(tt):
    docs = ["axbxxcxxxxde", "bxxaxxxbxcxxxxxa"]
    settings = np.array(list(product((0, 1), repeat=3)))
    tt.index(list(map(" ".join, docs)))
    for doc, row in zip(docs, tt.rows("density", *ERASERS[:3]), strict=True):
        measured = counts(ERASERS[:3], doc) / len(doc)
        best = minimize(
            lambda p, measured=measured: ((settings.T * p @ settings - measured) ** 2).sum(),
            np.full(8, 1 / 8),
            bounds=[(0, 1)] * 8,
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
            tol=1e-15,
        )
        expected = sqrt(best.fun) / np.linalg.norm(measured)
        assert row["commuting_residual"] == pytest.approx(expected, abs=1e-6)
        assert expected > 1e-3


def test_rare_words_keep_their_digits(tt):
    tt.index(["x " * 300_000 + "a x b " + "x " * 9 + "a " + "x " * 9 + "b x x"])
    (row,), file = tt.rows("density", "E(a,1)", "E(b,2)"), np.load(FILE)
    found = traces(file["projectors"], file["rho"][0]) * row["total"]
    assert np.allclose(found, [[6, 0], [2, 10]], rtol=0, atol=1e-9)


def test_documents_that_no_operator_fits_or_that_hold_nothing(tt):
    tt.index(["a b", "", "x x"])
    impossible, empty, untouched = tt.rows("density", *PAIR)
    assert not impossible["feasible"] and impossible["residual"] > 0.01
    assert list(empty.values()) == ["1.txt", 0, None, None, None]
    assert list(untouched.values()) == ["2.txt", 2, 0, 0, True]
    assert_lawful(np.load(FILE)["projectors"], np.load(FILE)["rho"])


def test_feasibility_follows_the_inequality_and_its_bound_is_exact():
    verdicts = set()
    for a, b, x, y in product(range(8), repeat=4):
        if x <= min(a, b) >= y:
            low = max(a - sqrt((a - x) * (7 - b)), b - sqrt((b - y) * (7 - a)))
            expected = low <= min(sqrt(x * b), sqrt(y * a)) + 1e-9
            assert is_feasible([[a, x], [y, b]], 7) == expected
            verdicts.add(expected)
    assert verdicts == {True, False}
    n = 10**12
    assert is_feasible([[n, n], [n, n]], 2 * n) and not is_feasible([[n, n], [n - 1, n]], 2 * n)


def test_groups_pool_their_tokens(tt):
    each = [counts(ERASERS[:2], doc) for doc in corpus(tt, 6, 50)]
    for options, totals, kept in [
        (["--by", "Folder"], [200, 100], [sum(each[:4]), sum(each[4:])]),
        (["--total"], [300], [sum(each)]),
        (["--total", "--where", "folder=q"], [100], [sum(each[4:])]),
        (["--where", "folder=q"], [50, 50], each[4:]),
    ]:
        assert [row["total"] for row in tt.rows("density", *ERASERS[:2], *options)] == totals
        assert np.array_equal(np.load(FILE)["kept"], kept)
    assert np.load(FILE)["row_labels"].tobytes() == b"q/4.txt\nq/5.txt"


def test_documents_without_the_field_are_a_group_and_a_flag_wins_over_the_config(tt):
    Path("d.jsonl").write_text('{"text": "a"}\n{"text": "b a", "n": 10}\n{"text": "b", "n": 9}')
    Path("termtool.yaml").write_text("density: {by: n}")
    tt("index", "d.jsonl")
    assert [row["doc"] for row in tt.rows("density", *PAIR)] == ["9", "10", "(none)"]
    assert [row["doc"] for row in tt.rows("density", *PAIR, "--total")] == ["(all)"]


def test_an_erased_index_has_gaps(tt):
    docs, first = corpus(tt, 2, 100), ~E("c", 1)
    tt("erase", first, "-o", "erased.npz")
    tt("density", *ERASERS[:4], "-i", "erased.npz")
    expected = [counts(ERASERS[:4], doc, keeps(first, doc)) for doc in docs]
    assert np.array_equal(np.load(FILE)["kept"], expected)


def test_past_the_size_limit_the_mixtures_stand_for_rho(tt, monkeypatch):
    corpus(tt)
    rows = tt("density", *ERASERS[:2], "-o", "whole.npz").out
    monkeypatch.setattr(operators, "MAX_RHO_BYTES", 6 * 10 * 10 * 8 - 1)
    monkeypatch.setattr(operators, "_BLOCK", 4)
    tt("density", *ERASERS[:2])
    file, whole = np.load(FILE), np.load("whole.npz")["rho"]
    assert "rho" not in file
    assert np.allclose(np.einsum("ns,si,sj->nij", file["weights"], *[file["states"]] * 2), whole)
    assert np.allclose(operators.Density(FILE).rho(5), whole[5])
    monkeypatch.setattr(operators, "MAX_MIXTURE_BYTES", file["weights"].nbytes - 1)
    result = tt("density", *ERASERS[:2], "-o", "small.npz")
    assert "only their counts" in result.err and result.out == rows
    assert not {"rho", "weights"} & set(np.load("small.npz"))
    assert np.allclose([operators.Density("small.npz").rho(n) for n in range(6)], whole)


def test_windows_keep_inside_the_boundary(tt):
    lines = [["x", "a"], ["b", "x", "a", "b"]]
    tt.index(["\n".join(map(" ".join, lines))])
    tt("density", *ERASERS[:2], "--boundary", "line")
    expected = sum(counts(ERASERS[:2], line) for line in lines)
    assert np.array_equal(np.load(FILE)["kept"], [expected])
    assert not np.array_equal(expected, counts(ERASERS[:2], lines[0] + lines[1]))


def test_a_terminal_gets_the_verdict_in_words(tt, monkeypatch):
    tt.index(["x x a x b x x x x a x x x x b x x x x x"])
    assert "fit" not in tt("density", "E(a,1)", "E(b,2)").err
    monkeypatch.setattr(Session, "on_screen", True)
    assert "operators fit them exactly" in " ".join(tt("density", "E(a,1)", "E(b,2)").err.split())


def test_the_verdict_counts_each_kind_of_row():
    fits = [(0, 0, True)] * 2 + [(0, 0.01, True), (0, 0.0268, True), (2e-6, 0.1, True)]
    fits += [(0.3, 0.4, False), (None, None, None)]
    text = verdict(operators.Fit("d", 9, *fit) for fit in fits).replace("\n  ", " ")
    plain, ordered, near, impossible, empty = text.splitlines()
    assert plain.startswith("In 2 of 7 rows, ordinary probabilities explain")
    assert "In 2 of 7" in ordered and "up to 2.7%" in ordered and "by 0.0002%" in near
    assert "no density operator" in impossible and "by 30%" in impossible
    assert "no tokens" in empty


def test_it_is_a_stage_of_run_with_named_erasers(tt):
    corpus(tt, 2, 50)
    config = "erasers: {near: 'E(a,%d)'}\nindex: {sources: texts}\n"
    config += "density: {expressions: [near, 'E(b,0)'], output: fits.tsv}\n"
    Path("termtool.yaml").write_text(config % 1)
    assert "density.npz: 2 rows, 2 erasers, 10 dimensions" in tt("run").err
    first, rows = Path(FILE).read_bytes(), Path("fits.tsv").read_text()
    Path("fits.tsv").unlink()
    assert "density.npz is up to date" in tt("run").err and Path("fits.tsv").read_text() == rows
    Path("termtool.yaml").write_text(config % 2)
    assert "density.npz is up to date" not in tt("run").err
    Path("termtool.yaml").unlink()
    assert tt("density", *PAIR).out == rows and Path(FILE).read_bytes() == first


def test_a_stale_file_names_the_command_that_mends_it(tt):
    tt.index(["a b"])
    tt("density", *PAIR, "--total")
    tt.index(["b a"])
    with pytest.raises(DataError, match="is stale") as refusal:
        operators.Density(FILE)
    remedy = words_of(str(refusal.value).split("`")[1])
    assert remedy[:6] == ["termtool", "density", "E(a,1)", "E(b,0)", "--total", "-i"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give some erasers"),
        ([*ERASERS, "E(x,1)"], "6 erasers are over the limit of 5"),
        (["E(a,1) & E(b,1)"], "has no projector"),
        (["E(a,1)", "E(a,1) >> E(b,1) | E(c,0)"], "has no projector"),
        ([*PAIR, "--by", "folder", "--total"], "--total"),
        ([*PAIR, "--by", "foldr"], "did you mean folder"),
        ([*PAIR, "-o", "fits"], "end fits in .tsv"),
        ([*PAIR, "-o", "termtool-out/index.npz"], "one of the inputs"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(tt, arguments, message):
    tt.index({"p/0.txt": "a b c"})
    assert message in tt("density", *arguments, code=2).err
    assert not Path(FILE).exists()
