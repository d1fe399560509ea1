"""Can eraser measurements beat BM25? Each method is tuned on Cranfield and MED, then run on CISI.

    python benchmarks/eraser_retrieval.py DATA

DATA is as for retrieval.py. The last method uses no eraser: it is the control for the one before.
"""

import tempfile
from collections.abc import Callable
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from retrieval import COLLECTIONS, DEPTH, average_precisions, compared, data_folder, make_index

from termtool.base.arrays import Array
from termtool.erasers.algebra import Eraser, Join, Window
from termtool.erasers.evaluation import apply
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.questions.search.density_ranking import DensityRanking
from termtool.questions.search.query import UNKNOWN, Query
from termtool.questions.search.query_files import read_queries
from termtool.questions.search.ranking import Bm25

FEEDBACK_DOCUMENTS, FEEDBACK_TERMS = 10, 20
RARE = 1.5  # the idf of a word that is worth centring an eraser on


class Collection:
    def __init__(self, folder: Path, scratch: str) -> None:
        self.folder, self.index = folder, Index(make_index(folder, scratch, "--stem", "english"))
        self.bm25, self.labels = Bm25(self.index, 1.2, 0.75), list(self.index.documents)
        texts = read_queries(folder / "queries.tsv")
        self.queries = {name: Query.of(self.index, text) for name, text in texts.items()}
        self.everything = self.index.survivors()
        self.kept = cache(self._kept)

    def _kept(self, eraser: Eraser) -> Array:
        """|A D| for each document."""
        spans = apply(self.index, eraser, self.everything)
        return spans.by_document(self.index.doc_starts).astype(np.float32)

    def eraser(self, term: str, width: int) -> Window:
        return Window((term,), False, width)

    def idf(self, df: Array) -> Array:
        return np.log1p((len(self.labels) - df + 0.5) / (df + 0.5))

    def saturated(self, counts: Array) -> Array:
        """BM25's weight in each document for something that is counted there."""
        idf = self.idf(np.asarray(np.count_nonzero(counts)))
        return idf * (self.bm25.k1 + 1) * counts / (counts + self.bm25.saturation)

    def precisions(self, method: Callable[..., Array], *setting: Any) -> Array:
        run = {}
        for name, query in self.queries.items():
            scores = method(self, query, *setting)
            best = top_k(self.index.documents, scores, DEPTH)
            run[name] = {self.labels[n]: float(scores[n]) for n in best}
        return average_precisions(self.folder, run)


def rare_terms(query: Query) -> list[str]:
    """In the order of the query."""
    words = (query.words[slot] for slot in query.slots if slot != UNKNOWN)
    return [word.term for word in words if word.itself.idf > RARE]


def bm25(c: Collection, query: Query) -> Array:
    return c.bm25.scores(query)


def density(c: Collection, query: Query, width: int, gamma: float) -> Array:
    """The shipped model, with its two constants set free."""
    return DensityRanking(c.bm25, gamma, width).scores(query)


def coverage(c: Collection, query: Query, width: int) -> Array:
    """BM25 with |E(t,w) D| / (2w + 1) for tf, so that repeats count less when they are close."""
    counts = (c.kept(c.eraser(word.term, width)) / (2 * width + 1) for word in query.words)
    return query.counts @ np.array([c.saturated(tf) for tf in counts])


def sequences(c: Collection, query: Query, width: int, weight: float) -> Array:
    """Adds |E(a,w) >> E(b,0)| as a term, for each two neighbours among the query's rare words."""
    scores = c.bm25.scores(query)
    for a, b in pairwise(rare_terms(query)):
        if a != b:
            scores += weight * c.saturated(c.kept(c.eraser(a, width) >> c.eraser(b, 0)))
    return scores


def eraser_feedback(c: Collection, query: Query, width: int | None, weight: float) -> Array:
    """Expands the query from what the join of its rare words' erasers keeps of BM25's best."""
    scores, index = c.bm25.scores(query), c.index
    centres = [c.eraser(term, width or 0) for term in sorted(set(rare_terms(query)))]
    best = np.sort(top_k(index.documents, scores, FEEDBACK_DOCUMENTS))
    spans = Spans.of(index.doc_starts[best], index.doc_starts[best + 1])
    if width and centres:
        spans = apply(index, Join.of(centres), spans)
    documents = index.document_of(spans.positions())
    shares = scores[documents] / np.bincount(documents)[documents]
    model = np.bincount(index.tokens[spans.positions()], shares, len(index.terms))
    model *= c.idf(index.term_docs) * (c.idf(index.term_docs) > RARE)
    terms = top_k(index.terms, model, FEEDBACK_TERMS)
    counts = (c.kept(c.eraser(index.terms[term], 0)) for term in terms)
    added = model[terms] @ np.array([c.saturated(tf) for tf in counts])
    return (1 - weight) * scores / scores.max() + weight * added / added.max()


def plain_feedback(c: Collection, query: Query, weight: float) -> Array:
    """The same from the whole of those documents."""
    return eraser_feedback(c, query, None, weight)


GRIDS: dict[Callable[..., Array], dict[str, tuple[float, ...]]] = {
    density: {"width": (1, 2, 8), "gamma": (0.3, 0.6, 0.9)},
    coverage: {"width": (1, 2, 4, 8)},
    sequences: {"width": (1, 2, 4, 8, 16), "weight": (0.1, 0.2, 0.4, 0.8)},
    eraser_feedback: {"width": (4, 8, 16, 32), "weight": (0.5, 0.7, 0.9, 1.0)},
    plain_feedback: {"weight": (0.5, 0.7, 0.9, 1.0)},
}


def main() -> None:
    folder = data_folder(__doc__)
    print("method\tsetting\tcollection\tagainst\tmap\tgain\tp")
    with tempfile.TemporaryDirectory() as scratch:
        collections = [Collection(folder / name, scratch) for name in COLLECTIONS]
        results, settings = {bm25: [c.precisions(bm25) for c in collections]}, {}
        for method, grid in GRIDS.items():
            tuning = {
                setting: sum(c.precisions(method, *setting).mean() for c in collections[:2])
                for setting in product(*grid.values())
            }
            best = max(tuning, key=tuning.__getitem__)
            settings[method] = " ".join(f"{k}={v}" for k, v in zip(grid, best, strict=True))
            results[method] = [c.precisions(method, *best) for c in collections]
    for method, baseline in [*product(GRIDS, [bm25]), (eraser_feedback, plain_feedback)]:
        for name, found, base in zip(COLLECTIONS, results[method], results[baseline], strict=True):
            row = method.__name__, settings[method], name, baseline.__name__, compared(found, base)
            print(*row, sep="\t")


if __name__ == "__main__":
    main()
