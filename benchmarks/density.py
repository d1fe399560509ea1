"""How well density operators fit Shakespeare, with every residual recomputed from density.npz.

    python benchmarks/density.py PLAYS

PLAYS is the folder that sample_corpora/get_shakespeare.py fills.
"""

import argparse
import random
import tempfile
from itertools import permutations
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.cli.config import read_config
from termtool.erasers.algebra import E, Eraser
from termtool.erasers.density.operators import Density, build_density
from termtool.erasers.evaluation import kept
from termtool.index.index import Index
from termtool.indexing.options import IndexOptions
from termtool.indexing.stage import build_index
from termtool.linalg.top import top_k

CONFIG = Path(__file__).parent.parent / "configs" / "shakespeare.yaml"
NAMED = [("king lord", 10), ("love death heart", 10), ("king lord love good", 20)]
EXACT = 1e-9
TRIALS = 20


def residuals(fitted: Density) -> Array:
    """|Tr(P_j P_i ρ P_i) − F| / |F| for each row where some eraser keeps something."""
    p, file = fitted.projectors, fitted.archive
    observables = np.array([[first @ second @ first for second in p] for first in p])
    found = []
    for row in np.flatnonzero(file["kept"].any(axis=(1, 2))):
        measured = file["kept"][row] / file["total"][row]
        miss = np.tensordot(observables, fitted.rho(row)) - measured
        found.append(np.linalg.norm(miss) / np.linalg.norm(measured))
    return np.array(found)


def prediction_errors(index: Index, erasers: list[Eraser], fitted: Density) -> Array:
    """The relative errors on sequences of three erasers, which the fit has not seen."""
    errors = []
    for order in permutations(range(len(erasers)), 3):
        a, b, c = (erasers[n] for n in order)
        measured = kept(index, a >> b >> c).by_document(index.doc_starts) / fitted.archive["total"]
        steps = np.linalg.multi_dot([fitted.projectors[n] for n in order])
        observable = steps @ steps.T
        rows = np.flatnonzero(measured)
        errors += [abs(np.vdot(observable, fitted.rho(n)) / measured[n] - 1) for n in rows]
    return np.array(errors)


def named_sets(index: Index, output: Path) -> None:
    print("erasers\tworst_residual\tmedian_commuting\tworst_commuting\tmedian_prediction_error")
    for words, width in NAMED:
        erasers: list[Eraser] = [E(word, width) for word in words.split()]
        fitted = build_density(index, erasers, output)
        commuting = fitted.archive["commuting_residual"]
        errors = prediction_errors(index, erasers, fitted)
        figures = residuals(fitted).max(), np.median(commuting), commuting.max()
        predicted = f"{np.median(errors):.0%}" if len(errors) else "-"
        print(f"{words}; {width}", *(f"{x:.1e}" for x in figures), predicted, sep="\t")


def random_sets(index: Index, output: Path, name: str, complement: bool = False) -> None:
    """Sets of three of the 300 commonest words, with widths from 1 to 20."""
    rng, words = (
        random.Random(0),
        [index.terms[n] for n in top_k(index.terms, index.term_counts, 300)],
    )
    exact, commuting, feasible = [], [], []
    for _ in range(TRIALS):
        a, b, c = (E(word, rng.randint(1, 20)) for word in rng.sample(words, 3))
        fitted = build_density(index, [a, b, ~c if complement else c], output)
        rows = fitted.archive["kept"].any(axis=(1, 2))
        exact.append(residuals(fitted) < EXACT)
        commuting.append(fitted.archive["commuting_residual"][rows] < EXACT)
        feasible.append(fitted.archive["feasible"][rows])
    shares = (f"{np.concatenate(part).mean():.1%}" for part in (exact, commuting, feasible))
    print(name, sum(map(len, exact)), *shares, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plays", type=Path)
    folder, exclude = parser.parse_args().plays, read_config(CONFIG).defaults("index")["exclude"]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "density.npz")
        plays, passages = (
            build_index(folder, f"{scratch}/{unit}.npz", IndexOptions(exclude=exclude, split=unit))
            for unit in ("file", 200)
        )
        named_sets(plays, output)
        print("\nrandom_sets\tfits\texact\texact_if_commuting\tfeasible")
        random_sets(plays, output, "plays")
        random_sets(plays, output, "plays, one complement", complement=True)
        random_sets(passages, output, "200-token passages")


if __name__ == "__main__":
    main()
