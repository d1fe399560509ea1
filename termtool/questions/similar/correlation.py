"""How well a model's cosines agree with people's ratings of word pairs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.messages import warn
from termtool.questions.similar.word_pairs import read_pairs
from termtool.vectors.model import Model
from termtool.vectors.spaces import cosine


@dataclass(frozen=True)
class Evaluation:
    dataset: str
    pairs: int
    covered: int  # the pairs in which both words have a vector
    spearman: float | None  # over those pairs


@dataclass(frozen=True)
class ScoredPair:
    dataset: str
    line: int
    word_a: str
    word_b: str
    rating: float
    score: float | None
    missing: str | None  # the words that have no vector


def spearman(x: Array, y: Array) -> float | None:
    """Pearson's correlation of the ranks, or None if either side never varies."""
    u, v = _centred_ranks(x), _centred_ranks(y)
    return float(u @ v / np.sqrt((u @ u) * (v @ v))) if u.any() and v.any() else None


def _centred_ranks(values: Array) -> Array:
    """Tied values share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - (sizes + len(values)) / 2)[groups])


def scored(
    model: Model, paths: list[Path], rating_field: str | None
) -> Iterator[tuple[str, list[ScoredPair]]]:
    """The name of each file, and its pairs with their cosines."""
    stems, space = [path.stem for path in paths], model.words

    @cache
    def row_of(word: str) -> int | None:
        try:
            row = model.terms.find(model.term_of(word))
        except UsageError:  # a phrase
            return None
        return row if row is not None and space.norms[row] else None

    def score_of(a: int, b: int) -> float:
        # A rated pair has no query, so of an adjustment only the part that is mutual applies.
        factor = float(model.adjustment.mutual(a, b)) if model.adjustment else 1
        return cosine(space, a, b) * factor

    for path in paths:
        name, pairs = path.stem if stems.count(path.stem) == 1 else path.as_posix(), []
        for pair in read_pairs(path, rating_field):
            words = pair.word_a, pair.word_b
            a, b = map(row_of, words)
            score = None if a is None or b is None else score_of(a, b)
            missing = ", ".join(word for word in dict.fromkeys(words) if row_of(word) is None)
            pairs.append(ScoredPair(name, *pair, score, missing or None))
        yield name, pairs


def summary(name: str, pairs: list[ScoredPair]) -> Evaluation:
    covered = np.array([(p.rating, p.score) for p in pairs if p.score is not None]).reshape(-1, 2)
    # Equal cosines must tie even if their sums were taken in another order.
    correlation = spearman(covered[:, 0], covered[:, 1].round(12))
    if 2 * len(covered) < len(pairs):
        missing = next(pair.missing for pair in pairs if pair.missing)
        warn(f"{name}: most pairs lack a vector, first for {missing}; --why lists them")
    elif correlation is None:
        warn(f"{name} has no correlation: that takes pairs that differ in rating and in cosine")
    return Evaluation(name, len(pairs), len(covered), correlation)
