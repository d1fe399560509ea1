"""One word in two parts of a corpus: its collocates and its neighbours, shared and distinctive."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.linalg.top import top_k
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.options import ContrastOptions
from termtool.questions.compare.subcorpora import Filters, Sides, Weights, spans_of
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


@dataclass(frozen=True)
class CitedAssociate(Associate):
    source_a: str | None = field(metadata={"own_line": True})
    source_b: str | None = field(metadata={"own_line": True})


def contrast_word(
    index: Index,
    word: str,
    a: Filters,
    b: Filters = (),
    options: ContrastOptions | None = None,
    *,
    why: bool = False,
    runtime: Runtime | None = None,
) -> list[Associate]:
    """The `top` collocates of a, of b and of both, then the neighbours; `why` cites a line each."""
    sides = Sides(index, a, b, options, min_count=3)
    term, _ = (part.find_term(word) for part in sides.parts)
    chosen = sides.counts.sum(axis=0) >= min(sides.min_count, _CONTEXT_COUNT)
    chosen[term] = True
    terms = np.flatnonzero(chosen)
    row = int(np.searchsorted(terms, term))
    with sides.ppmi(terms, runtime) as matrices:
        ppmi = np.stack([matrix.row(row) for matrix in matrices])
        cosines = np.stack([_cosines_with(matrix, row) for matrix in matrices])
    pairs = [pairs_with(part, sides.weighting, term, terms) for part in sides.parts]
    counts, docs = np.stack([_pair_support(index, *found) for found in pairs], axis=1)
    rows = []
    for kind, weights, support in (
        ("collocate", ppmi, np.concatenate([counts, docs])[:, terms]),
        ("neighbour", cosines, np.concatenate([sides.counts, sides.docs])[:, terms]),
    ):
        for side, n, score in _groups(sides, terms, weights, support):
            figures = *weights[:, n].tolist(), *support[:, n].tolist()
            found = Associate(kind, side, index.terms[terms[n]], score, *figures)
            rows.append(_cited(found, sides, int(terms[n]), pairs) if why else found)
    if not rows:
        warn(f"nothing near {word} reaches --min-count and --min-docs; lower them")
    return rows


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
    sides: Sides, terms: Array, weights: Array, support: Array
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
        for n in top_k(sides.terms, scores * (scores > ROUNDING), sides.options.top, terms):
            yield side, n, float(scores[n])


def _cited(
    row: Associate, sides: Sides, term: int, pairs: list[tuple[Array, Array]]
) -> CitedAssociate:
    """A collocate's closest pair with the word on each side; a neighbour's first use."""
    sources = []
    for part, (centres, others) in zip(sides.parts, pairs, strict=True):
        if row.kind == "collocate":
            found = np.flatnonzero(part.tokens[others] == term)
            closest = found[np.lexsort((centres[found], np.abs(centres - others)[found]))[:1]]
            marks = [*centres[closest].tolist(), *others[closest].tolist()]
        else:
            marks = part.postings(term)[:1].tolist()
        sources.append(Passages(part).citation(marks) if marks else None)
    return CitedAssociate(**vars(row), source_a=sources[0], source_b=sources[1])
