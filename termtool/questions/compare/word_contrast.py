"""One word in two parts of a corpus: its collocates and its neighbours, shared and distinctive."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from termtool.base.arrays import Array
from termtool.base.messages import note
from termtool.index.index import Index
from termtool.linalg.top import top_k
from termtool.questions.columns import widened_type
from termtool.questions.compare.side_vectors import SideVectors, Weights, spans_of
from termtool.questions.counts.ngram_counts import ngram_evidence
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.stats.association import ROUNDING
from termtool.vectors.counting.window import pairs_with
from termtool.vectors.spaces import normalized

_CONTEXT_COUNT = 5  # on the two sides together, as `termtool ppmi` asks of a corpus
_SHARED = 0.5  # the weaker side's weight is at least this much of the stronger's


@dataclass(frozen=True)
class Associate:
    kind: str  # collocate or neighbour
    side: str  # a, b or both
    term: str
    score: float  # the side's lead in weight; for both, the smaller weight
    weight_a: float  # a collocate's PPMI; a neighbour's cosine
    weight_b: float
    count_a: int  # of a collocate's pairs with the word; of a neighbour's own tokens
    count_b: int
    docs_a: int
    docs_b: int


def associates(sides: SideVectors, word: str) -> Answer:
    """The `top` collocates of a, of b and of both, and then the neighbours."""
    term, _ = (part.find_term(word) for part in sides.parts)
    chosen = sides.counts.sum(axis=0) >= min(sides.min_count, _CONTEXT_COUNT)
    chosen[term] = True
    terms = np.flatnonzero(chosen)
    row = int(np.searchsorted(terms, term))
    with sides.ppmi(terms) as matrices:
        ppmi = np.stack([matrix.row(row) for matrix in matrices])
        cosines = np.stack([_cosines_with(matrix, row) for matrix in matrices])
    pairs = [pairs_with(part, sides.weighting, term, terms) for part in sides.parts]
    counts, docs = np.stack([_pair_support(sides.parts[0], *found) for found in pairs], axis=1)
    rows = []
    for kind, weights, support in (
        ("collocate", ppmi, np.concatenate([counts, docs])[:, terms]),
        ("neighbour", cosines, np.concatenate([sides.counts, sides.docs])[:, terms]),
    ):
        for side, n, score in _groups(sides, terms, weights, support):
            figures = *weights[:, n].tolist(), *support[:, n].tolist()
            rows.append(Associate(kind, side, sides.terms[terms[n]], score, *figures))
    if not rows:
        note(f"nothing near {word} reaches --min-count and --min-docs; lower them")
    a, b = (partial(_counted, part, *own) for part, own in zip(sides.parts, pairs, strict=True))
    return Answer(Associate, rows, ("term", "kind"), {"count_a": a, "count_b": b}, "score")


def cited_on_both_sides(answer: Answer) -> Answer:
    """The answer with the columns source_a and source_b, which are empty where a count is 0."""
    row_type = widened_type(answer.row_type, ("source_a", "source_b"), own_line=True)
    sides = answer.evidence.values()
    rows = [
        row_type(*vars(row).values(), *(evidence(row).citation() or None for evidence in sides))
        for row in answer.rows
    ]
    return replace(answer, row_type=row_type, rows=rows)


def _cosines_with(matrix: Weights, row: int) -> Array:
    vector, parts = matrix.row(row), []
    for span in spans_of(matrix):
        block = matrix.rows(*span)
        products = block.to_scipy() @ vector
        parts.append(normalized(products, block.row_norms(), float(np.linalg.norm(vector))))
    cosines = np.concatenate(parts)
    cosines[row] = 0
    return cosines


def _pair_support(index: Index, centres: Array, others: Array) -> Array:
    """2 × terms: how many of these pairs each term is in, and in how many documents."""
    contexts, kinds = index.tokens[others].astype(np.int64), len(index.terms)
    in_documents = np.unique(index.document_of(centres).astype(np.int64) * kinds + contexts) % kinds
    return np.stack([np.bincount(found, minlength=kinds) for found in (contexts, in_documents)])


def _groups(
    sides: SideVectors, terms: Array, weights: Array, support: Array
) -> Iterator[tuple[str, int, float]]:
    """(side, column, score). A term is in one group at most, and needs support on its sides."""
    supported = sides.supported(support[:2], support[2:]) & sides.allowed(terms)
    weaker, lead = weights.min(axis=0), weights[0] - weights[1]
    shared = supported.all(axis=0) & (weaker >= _SHARED * weights.max(axis=0))
    for side, scores in (
        ("a", lead * (supported[0] & ~shared)),
        ("b", -lead * (supported[1] & ~shared)),
        ("both", weaker * shared),
    ):
        for n in top_k(sides.terms, scores * (scores > ROUNDING), sides.question.top, terms):
            yield side, n, float(scores[n])


def _counted(part: Index, centres: Array, others: Array, row: Associate) -> Evidence:
    """A neighbour's own tokens, or a collocate's token in each of its pairs with the word."""
    if row.kind == "neighbour":
        return ngram_evidence(part, row.term)
    found = part.tokens[others] == part.terms.find(row.term)
    centres, others = centres[found], others[found]

    def closest_pair() -> list[int]:
        closest = np.lexsort((centres, np.abs(centres - others)))[0]
        return [int(centres[closest]), int(others[closest])]

    starts = np.sort(others)
    return Evidence(part, starts, starts + 1, closest_pair)
