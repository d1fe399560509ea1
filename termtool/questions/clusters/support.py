"""The order relations E(a,w) >= E(word,0) that hold in far more documents than chance allows."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import plural
from termtool.base.messages import warn
from termtool.erasers.algebra import E, Eraser
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.linalg.top import top_k
from termtool.questions.clusters.covering import Centres, covering_widths
from termtool.tokens.rule import normalize

WIDTHS = np.array([1, 2, 4, 8, 16])
MIN_SUPPORT = 3
_SPELLINGS = 32  # tokens that are read to find how a stem is written


@dataclass(frozen=True)
class Relation:
    term: str  # a word that stands for the term; a stem may not
    width: int
    support: int  # documents, or passages, in which the relation holds
    expected: float  # and in how many it would, were the term scattered at random
    score: float
    relation: str  # 'A >= B', quoted for a shell


def best_relations(index: Index, centres: Centres, top: int) -> list[Relation]:
    """The `top` (0 is all) terms that best cover the centres, each at its best width."""
    support = _support(index, centres)
    found = _best(index, centres, support, np.zeros(support.shape), MIN_SUPPORT, top)
    if not found:
        warn(
            f"no relation holds by more than chance in {MIN_SUPPORT} or more of the "
            f"{plural(len(centres), centres.noun)} with {centres.word}; "
            f"try a commoner word{'' if centres.passages else ', or --passages'}"
        )
    return found


def typical_relations(
    index: Index, centres: Centres, groups: list[Array], top: int
) -> Iterator[list[Relation]]:
    """For each group of the centres' rows, what holds more often there than in the rest."""
    everywhere = _support(index, centres)
    for rows in groups:
        part = centres.take(rows)
        support = _support(index, part)
        rivals = (everywhere - support) * (len(rows) / max(len(centres) - len(rows), 1))
        yield _best(index, part, support, rivals, min(2, len(rows)), top)


def _best(
    index: Index, centres: Centres, support: Array, floor: Array, least: int, top: int
) -> list[Relation]:
    """Score O ln(O/X) − (O − X), for a support O above X: chance, or `floor` if that is more."""
    terms = np.flatnonzero(support[:, -1] >= least)
    observed = support[terms]  # terms × widths
    rates = index.term_counts[terms] / index.token_count
    with np.errstate(divide="ignore"):  # a floor of 0
        log_expected = np.maximum(_log_expected(rates, centres.counts), np.log(floor[terms]))
    expected = np.exp(log_expected)
    scores = observed * (np.log(np.maximum(observed, 1)) - log_expected) - (observed - expected)
    scores[(observed < least) | (observed <= expected)] = 0

    found: list[Relation] = []
    for row in top_k(index.terms, scores.max(axis=1), 0, terms):
        if word := _spelling(index, int(terms[row])):
            cell = row, scores[row].argmax()
            width = int(WIDTHS[cell[1]])
            pasted = as_argument(E(word, width), E(centres.word, 0))
            figures = int(observed[cell]), float(expected[cell]), float(scores[cell])
            found.append(Relation(word, width, *figures, pasted))
            if len(found) == top:
                break
    return found


def _support(index: Index, centres: Centres) -> Array:
    """Terms × widths: in how many rows the term covers the centres at that width."""
    support = np.zeros((len(index.terms), len(WIDTHS)), np.int32)
    for block in covering_widths(index, centres, int(WIDTHS[-1])):
        np.add.at(support, (block.indices, np.searchsorted(WIDTHS, block.data)), 1)
    return np.cumsum(support, axis=1, out=support)


def _log_expected(rates: Array, counts: Array) -> Array:
    """ln Σ (1 − (1 − p)^2w)^tf over the rows. In logarithms, as a high tf underflows."""
    log_near = np.log(-np.expm1(np.outer(np.log1p(-rates), 2 * WIDTHS)))
    total = np.full(log_near.shape, -np.inf)
    for count, documents in zip(*np.unique(counts, return_counts=True), strict=True):
        total = np.logaddexp(total, np.log(documents) + count * log_near)
    return total


def _spelling(index: Index, term: int) -> str | None:
    """The commonest way to write a term that an eraser reads back as it, if there is one.

    A stem may stem again: agreed gives agre, and agre gives agr.
    """
    label, tokenizer = index.terms[term], index.tokenizer
    words = [label]
    if tokenizer.stem or tokenizer.terms(label) != words:
        passages, positions = Passages(index), index.postings(term)
        spans = passages.byte_spans(positions[:: -(-len(positions) // _SPELLINGS)])
        written = list(map(passages.between, *spans))
        plain = [normalize(token, tokenizer.keep_case) for token in written]
        words = [*sorted(set(plain), key=lambda word: (-plain.count(word), word)), *written]
    usable = (w for w in words if not w.endswith("*") and tokenizer.terms(w.strip()) == [label])
    return next(usable, None)


def as_argument(greater: Eraser, lesser: Eraser) -> str:
    """A relation as one shell word, for `compare-erasers` or `cluster --relation`.

    It stands in rows, which are the same on every system, so the quotes are always those of sh.
    """
    text = f"{greater} >= {lesser}"
    # "E(o'er,1)" reads better than shlex's 'E(o'"'"'er,1)'.
    return f'"{text}"' if "'" in text and not set(text) & set('"$`\\!') else shlex.quote(text)
