"""The words whose contexts differ most between two parts of a corpus.

A word has a PPMI vector on each side. Their cosine rises with the evidence, so a line is fitted
to it over ln h, with h the harmonic mean of the word's two counts: score = fitted − cosine.
"""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, plural
from termtool.base.messages import note
from termtool.base.progress import track
from termtool.linalg.top import top_k
from termtool.questions.compare.side_vectors import SideVectors, Weights, spans_of
from termtool.questions.counts.ngram_counts import ngram_evidence
from termtool.questions.question import Answer
from termtool.stats.association import ROUNDING

_CONTEXT_COUNT = 20  # on both sides; a rarer context adds more noise than signal
_FEWEST_TERMS = 3  # a line passes through any two
_SHOWN_CONTEXTS = 3


@dataclass(frozen=True)
class ChangedWord:
    term: str
    score: float
    cosine: float
    count_a: int
    count_b: int
    docs_a: int
    docs_b: int
    contexts_a: str  # what it stands near on this side and not the other
    contexts_b: str


def changed_words(sides: SideVectors) -> Answer:
    """The words, frequent on both sides, that are less like themselves than their counts imply."""
    terms = np.flatnonzero(sides.counts.min(axis=0) >= min(sides.min_count, _CONTEXT_COUNT))
    counts = sides.counts[:, terms]
    compared = sides.supported(counts, sides.docs[:, terms]).all(axis=0)
    if (found := int(compared.sum())) < _FEWEST_TERMS:
        raise DataError(
            f"too few words to compare: both sides have {plural(found, 'term')} with --min-count "
            f"{sides.min_count} and --min-docs {sides.question.min_docs}; lower them, "
            "or try `termtool keywords`"
        )
    with sides.ppmi(terms) as matrices:
        cosines = _cosines(*matrices)
        compared &= ~np.isnan(cosines)
        scores = np.zeros(len(terms))
        scores[compared] = _shortfall(cosines[compared], counts[:, compared])
        listed = sides.allowed(terms) & (scores > ROUNDING)
        if (chosen := sides.question.chosen_terms(sides.parts[0])) is not None:
            listed &= np.isin(terms, chosen)
        best = top_k(sides.terms, scores * listed, sides.question.top, terms)
        if not best and chosen is None:
            note("no word's contexts differ more than its frequency implies")
        rows = [
            ChangedWord(
                sides.terms[terms[n]],
                float(scores[n]),
                float(cosines[n]),
                *sides.counts[:, terms[n]].tolist(),
                *sides.docs[:, terms[n]].tolist(),
                *_own_contexts(sides, terms, matrices, n),
            )
            for n in best
        ]
    a, b = sides.parts
    evidence = {
        "count_a": lambda row: ngram_evidence(a, row.term),
        "count_b": lambda row: ngram_evidence(b, row.term),
    }
    return Answer(ChangedWord, rows, ("term",), evidence, "score")


def _cosines(a: Weights, b: Weights) -> Array:
    """Of each row on one side with the same row on the other; NaN if either is all 0."""
    spans, parts = spans_of(a, b), []
    for span in track(spans, "Comparing", len(spans)):
        ours, theirs = a.rows(*span), b.rows(*span)
        norms = ours.row_norms() * theirs.row_norms()
        products = ours.to_scipy().multiply(theirs.to_scipy()) @ np.ones(ours.width)
        parts.append(products / np.where(norms > 0, norms, np.nan))
    return np.concatenate(parts)


def _shortfall(cosines: Array, counts: Array) -> Array:
    """How far each cosine falls below the least-squares line."""
    harmonic = 2 / (1 / counts).sum(axis=0)
    design = np.stack([np.ones(len(cosines)), np.log(harmonic)], axis=1)
    return np.asarray(design @ np.linalg.lstsq(design, cosines, rcond=None)[0] - cosines)


def _own_contexts(sides: SideVectors, terms: Array, matrices: list[Weights], row: int) -> list[str]:
    """Each side's contexts by their lead in PPMI times ln(pairs), which passes over flukes."""
    lead = matrices[0].row(row) - matrices[1].row(row)
    allowed, shown = sides.allowed(terms), []
    for matrix, sign in zip(matrices, (1, -1), strict=True):
        merit = sign * lead * np.log(np.maximum(matrix.pairs(row), 1)) * allowed
        best = top_k(sides.terms, merit, _SHOWN_CONTEXTS, terms)
        shown.append(" ".join(sides.terms[terms[n]] for n in best))
    return shown
