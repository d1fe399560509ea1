"""A pattern's hits, counted by the terms that they matched.

`* *` has a hit for every token of the corpus, and millions of distinct phrases. So the hits are
held in a few bytes each and dealt into parts, equal phrases to the same part. The parts are then
counted one at a time, and only the phrases that could be among the commonest are kept.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, changes, index_dtype, ranges, starts_of
from termtool.index.index import Index
from termtool.index.metadata.rates import cells_of
from termtool.linalg.sparse import Sparse
from termtool.questions.counts.queries import Runs, stacked
from termtool.store.labels import Labels, pack

_PART = 1 << 19  # hits
_MOST_PARTS = 255  # so that a hit's part is one byte
_NOTHING = "(none)"  # stands for a marked slot that is optional, and absent


class Phrases(NamedTuple):
    labels: Labels
    counts: Sparse  # phrases × selected documents
    all_hits: Array  # by selected document, with those of the phrases that were not kept


def count_phrases(index: Index, hits: Iterable[Runs], groups: Array, top: int) -> Phrases:
    """The phrases that may be among the `top` (0 is all) of some group of documents."""
    all_hits, kept = np.zeros(index.document_count), []
    ranks = np.cumsum(index.selected) - 1  # of each document among the selected ones
    for starts, lengths in _parts(index, hits):
        numbers = _phrase_numbers(index, starts, lengths)
        order = np.argsort(numbers, kind="stable")  # by phrase, and within one by position
        firsts = np.flatnonzero(changes(numbers[order]))
        counts = index.document_of.counts(starts[order], np.append(firsts, len(order)))
        counts = Sparse(counts.indptr, ranks[counts.indices], counts.data, len(all_hits))
        all_hits += np.bincount(counts.indices, counts.data, counts.width)
        rows = _contenders(counts, groups, top)
        examples = order[firsts[rows]]
        kept.append((starts[examples], lengths[examples], counts.take(rows)))
    starts, lengths = (np.concatenate([each[n] for each in kept]) for n in (0, 1))
    counts = stacked([each[2] for each in kept])
    rows = _contenders(counts, groups, top)
    labels = Labels(pack(text or _NOTHING for text in _spelt(index, starts[rows], lengths[rows])))
    return Phrases(labels, counts.take(rows), all_hits)


def _parts(index: Index, hits: Iterable[Runs]) -> Iterator[tuple[Array, Array]]:
    """The starts and lengths of the hits, in parts that share no phrase. There is at least one."""
    narrow, none = index_dtype(int(index.doc_starts[-1])), np.zeros(0, np.uint8)
    blocks = [(none.astype(narrow), none)]
    for starts, ends in hits:
        lengths = ends - starts
        lengths = lengths.astype(np.min_scalar_type(lengths.max(initial=0)))
        blocks.append((starts.astype(narrow), lengths))
    count = min(sum(len(starts) for starts, _ in blocks) // _PART + 1, _MOST_PARTS)
    # A phrase's first and last terms choose its part, so that "of the" and "of a" may be apart.
    dealt = []
    for starts, lengths in blocks:
        mixed = index.tokens[starts] ^ index.tokens[starts + np.maximum(lengths, 1) - 1] >> 1
        dealt.append((mixed % count * (lengths > 0)).astype(np.uint8))
    for part in range(count):
        chosen = [np.flatnonzero(own == part) for own in dealt]
        starts, lengths = (
            np.concatenate([block[n][own] for block, own in zip(blocks, chosen, strict=True)])
            for n in (0, 1)
        )
        yield starts.astype(np.int64), lengths.astype(np.int64)


def _phrase_numbers(index: Index, starts: Array, lengths: Array) -> Array:
    """A number for each hit, which two hits share if they are the same terms.

    A hit starts with the number of its first term, or -1 if it is empty. Then at each offset,
    those that reach so far get new numbers, one for each pair of an old number and a term.
    """
    numbers = np.where(lengths > 0, index.tokens[starts], -1).astype(np.int64)
    reaching, unused = np.arange(len(numbers)), len(index.terms)
    for offset in range(1, lengths.max(initial=0)):
        reaching = reaching[lengths[reaching] > offset]
        earlier = numbers[reaching] - numbers[reaching].min()
        pairs = earlier * len(index.terms) + index.tokens[starts[reaching] + offset]
        distinct, which = np.unique(pairs, return_inverse=True)
        numbers[reaching], unused = unused + which, unused + len(distinct)
    return numbers


def _contenders(counts: Sparse, groups: Array, top: int) -> Array:
    """The rows that have as many hits in some group as its `top`th row has."""
    if not 0 < top < counts.height:
        return np.arange(counts.height)
    cells, places = np.unique(cells_of(counts, groups), return_inverse=True)
    hits = np.bincount(places, counts.data).astype(np.int64)
    rows, own = np.divmod(cells, groups.max() + 1)
    keys = own * (hits.max() + 1) - hits  # by group, and within one the most hits first
    sizes = np.bincount(own)
    lasts = starts_of(sizes)[:-1] + np.minimum(sizes, top) - 1
    return np.flatnonzero(np.bincount(rows[keys <= np.sort(keys)[lasts[own]]]))


def _spelt(index: Index, starts: Array, lengths: Array) -> Iterator[str]:
    """Each hit's terms, joined by spaces."""
    terms, which = np.unique(index.tokens[ranges(starts, lengths)], return_inverse=True)
    labels = list(index.terms.take(terms))
    words = [labels[number] for number in which.tolist()]
    return (" ".join(words[start:end]) for start, end in pairwise(starts_of(lengths).tolist()))
