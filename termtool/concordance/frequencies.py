"""How often patterns occur: in all, by a metadata field, or by the terms that they matched."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array, changes, ranges, starts_of
from termtool.base.errors import UsageError, check_top, warn
from termtool.erasers.evaluation import find_hits
from termtool.erasers.hits import Hits
from termtool.erasers.parser import parse_pattern
from termtool.index.groups import grouped
from termtool.index.index import Index


@dataclass(frozen=True)
class HitCount:
    query: str
    hits: int
    tokens: int  # in the selected documents
    per_million: float | None
    docs: int  # that have a hit
    dp: float | None  # from 0, for hits spread as the tokens are, towards 1; None with no hit


@dataclass(frozen=True)
class GroupHitCount:
    query: str
    group: str | None  # None gathers the documents that have no value
    hits: int
    tokens: int  # in the group's documents; for a matched phrase, in all that are selected
    per_million: float | None
    docs: int


def count_hits(
    index: Index, patterns: str | Iterable[str], *, boundary: str = "document"
) -> list[HitCount]:
    """A row for each pattern. Hits may overlap: `a a` occurs twice in "a a a"."""
    lengths = index.doc_lengths[index.selected]
    tokens, rows = int(lengths.sum()), []
    for query in _queries(patterns):
        counts = _by_document(index, find_hits(index, query, boundary))
        hits, docs = int(counts.sum()), int(np.count_nonzero(counts))
        dp = deviation_of_proportions(counts, lengths)
        rows.append(HitCount(query, hits, tokens, _per_million(hits, tokens), docs, dp))
    return rows


def deviation_of_proportions(hits: Array, tokens: Array) -> float | None:
    """Gries's DP: half the sum over documents of |share of the hits - share of the tokens|."""
    if not hits.any():
        return None
    return float(np.abs(hits / hits.sum() - tokens / tokens.sum()).sum() / 2)


def count_hits_by(
    index: Index,
    patterns: str | Iterable[str],
    field: str,
    *,
    top: int = 0,
    boundary: str = "document",
) -> list[GroupHitCount]:
    """A row for each pattern in each group of documents, such as "party" or "year:10".

    The field "match" groups the hits by their terms, the commonest first. `top` keeps only so
    many of each pattern's groups, those with the most hits first; 0 is all.
    """
    check_top(top)
    queries = _queries(patterns)
    rows: list[GroupHitCount] = []
    if is_by_match(field):
        if index.has_field("match"):
            warn("--by match groups by the matched terms; for the field of that name, use --where")
        for query in queries:
            if not (found := list(_by_match(index, query, find_hits(index, query, boundary), top))):
                warn(f"{query} has no hit in the {index.scope}")
            rows += found
        return rows
    names, groups = grouped(index, field)

    def summed(values: Array) -> list[int]:
        return list(map(int, np.bincount(groups, values, len(names))))

    sizes = summed(index.doc_lengths[index.selected])
    for query in queries:
        counts = _by_document(index, find_hits(index, query, boundary))
        figures = zip(names, summed(counts), sizes, summed(counts > 0), strict=True)
        shown = sorted(figures, key=lambda group: -group[1])[:top] if top else figures
        for name, hits, tokens, docs in shown:
            rows.append(GroupHitCount(query, name, hits, tokens, _per_million(hits, tokens), docs))
    return rows


def is_by_match(field: str) -> bool:
    return field.strip().lower() == "match"


def _queries(patterns: str | Iterable[str]) -> list[str]:
    """Each pattern once. All are read first, so that a mistake in the last wastes no work."""
    queries = list(dict.fromkeys([patterns] if isinstance(patterns, str) else patterns))
    if not queries:
        raise UsageError("give a word or a pattern to count, as in: termtool freq war peace")
    for query in queries:
        parse_pattern(query)
    return queries


def _per_million(hits: int, tokens: int) -> float | None:
    return hits * 1e6 / tokens if tokens else None


def _by_document(index: Index, hits: Hits) -> Array:
    """How many hits each selected document has."""
    return np.diff(np.searchsorted(hits.starts, index.doc_starts))[index.selected]


def _by_match(index: Index, query: str, hits: Hits, top: int) -> Iterator[GroupHitCount]:
    tokens = index.token_count
    phrases = _phrase_numbers(index, hits)
    order = np.argsort(phrases, kind="stable")  # by phrase, and within one by position
    new_phrase, documents = changes(phrases[order]), index.document_of(hits.starts[order])
    firsts = np.flatnonzero(new_phrase)
    counts = np.diff(firsts, append=len(order))
    docs = np.add.reduceat(new_phrase | changes(documents), firsts, dtype=np.int64)
    # Only the phrases that could be among the top ones are spelt out.
    shown = counts >= (np.sort(counts)[-top] if 0 < top < len(counts) else 0)
    figures = (
        _spelt(index, hits.take(order[firsts[shown]])),
        counts[shown].tolist(),
        docs[shown].tolist(),
    )
    rows = sorted(zip(*figures, strict=True), key=lambda row: (-row[1], row[0]))
    for phrase, count, in_docs in rows[: top or None]:
        yield GroupHitCount(query, phrase, count, tokens, _per_million(count, tokens), in_docs)


def _phrase_numbers(index: Index, hits: Hits) -> Array:
    """A number for each hit, which two hits share if they are the same terms.

    All hits start alike. Then at each offset, those that reach so far get new numbers, one for
    each pair of an old number and a term.
    """
    numbers, lengths = np.zeros(len(hits.starts), np.int64), hits.ends - hits.starts
    reaching, unused = np.arange(len(numbers)), 1
    for offset in range(lengths.max(initial=0)):
        reaching = reaching[lengths[reaching] > offset]
        earlier = numbers[reaching] - numbers[reaching].min()
        pairs = earlier * len(index.terms) + index.tokens[hits.starts[reaching] + offset]
        distinct, which = np.unique(pairs, return_inverse=True)
        numbers[reaching], unused = unused + which, unused + len(distinct)
    return numbers


def _spelt(index: Index, hits: Hits) -> list[str]:
    """Each hit's terms, joined by spaces."""
    lengths = hits.ends - hits.starts
    terms, which = np.unique(index.tokens[ranges(hits.starts, lengths)], return_inverse=True)
    labels = list(index.terms.take(terms))
    words = [labels[number] for number in which.tolist()]
    return [" ".join(words[start:end]) for start, end in pairwise(starts_of(lengths).tolist())]
