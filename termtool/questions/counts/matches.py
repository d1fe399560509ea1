"""A pattern's hits, counted by the terms that they matched.

`* *` has a hit for every token of the corpus, and millions of distinct phrases. So the hits are
held in a few bytes each and dealt into parts, equal phrases to the same part. The parts are then
counted one at a time, and only the phrases that could be among the commonest are kept.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks, changes, index_dtype, ranges, starts_of
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_NGRAM
from termtool.index.index import Index
from termtool.index.metadata.rates import cells_of
from termtool.linalg.sparse import Sparse
from termtool.questions.counts.queries import Runs
from termtool.store.labels import Labels, pack

_PART = 1 << 19  # hits
_MOST_PARTS = 255  # so that a hit's part is one byte
_PAGE = 1 << 18  # tokens whose terms are looked up together
_FEW_TOKENS = 1 << 20  # hits that hold no more may overlap as they like
_NOTHING = "(none)"  # stands for a marked slot that is optional, and absent


class Phrases(NamedTuple):
    labels: Labels
    counts: Sparse  # phrases × selected documents
    all_hits: Array  # by selected document, with those of the phrases that were not kept
    starts: Array  # of one hit of each phrase
    lengths: Array

    def hits_of(self, index: Index, label: str, hits: Iterable[Runs]) -> Iterator[Runs]:
        """Those of the hits that are this phrase."""
        number = self.labels.find(label)
        start, length = int(self.starts[number]), int(self.lengths[number])
        for starts, ends in hits:
            starts = starts[ends - starts == length]
            for offset, term in enumerate(index.tokens[start : start + length]):
                starts = starts[index.tokens[starts + offset] == term]
            yield starts, starts + length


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
    counts = Sparse.stacked([each[2] for each in kept])
    rows = _contenders(counts, groups, top)
    starts, lengths = starts[rows], lengths[rows]
    labels = Labels(pack(text or _NOTHING for text in phrase_labels(index, starts, lengths)))
    return Phrases(labels, counts.take(rows), all_hits, starts, lengths)


def _parts(index: Index, hits: Iterable[Runs]) -> Iterator[tuple[Array, Array]]:
    """The starts and lengths of the hits, in parts that share no phrase. There is at least one."""
    narrow, none = index_dtype(int(index.doc_starts[-1])), np.zeros(0, np.uint8)
    held, tokens = [(none.astype(narrow), none)], 0
    for starts, ends in hits:
        lengths = ends - starts
        tokens += int(lengths.sum())
        if tokens > max(MAX_NGRAM * index.token_count, _FEW_TOKENS):
            raise UsageError(
                f"these hits overlap so much that they hold over {MAX_NGRAM} times as many tokens "
                "as the texts, which is the limit for --by match; bound the gap, as in []{0,9}, "
                "or put @ before the slot to list"
            )
        lengths = lengths.astype(np.min_scalar_type(lengths.max(initial=0)))
        held.append((starts.astype(narrow), lengths))
    count = min(sum(len(starts) for starts, _ in held) // _PART + 1, _MOST_PARTS)
    # A phrase's first and last terms choose its part, so that "of the" and "of a" may be apart.
    dealt = []
    for starts, lengths in held:
        mixed = index.tokens[starts] ^ index.tokens[starts + np.maximum(lengths, 1) - 1] >> 1
        dealt.append((mixed % count * (lengths > 0)).astype(np.uint8))
    for part in range(count):
        chosen = [np.flatnonzero(own == part) for own in dealt]
        starts, lengths = (
            np.concatenate([block[n][own] for block, own in zip(held, chosen, strict=True)])
            for n in (0, 1)
        )
        yield starts.astype(np.int64), lengths.astype(np.int64)


def _phrase_numbers(index: Index, starts: Array, lengths: Array) -> Array:
    """A number for each hit, which two hits share if they are the same terms.

    A hit starts with the number of its first term, or -1 if it is empty. Then at each offset,
    those that reach so far get new numbers, one for each pair of an old number and a term.
    A hit that no longer shares its number needs no further look.
    """
    numbers = np.where(lengths > 0, index.tokens[starts], -1).astype(np.int64)
    reaching, unused = np.arange(len(numbers)), len(index.terms)
    for offset in range(1, lengths.max(initial=0)):
        reaching = reaching[lengths[reaching] > offset]
        if not len(reaching):
            break
        earlier = numbers[reaching] - numbers[reaching].min()
        pairs = earlier * len(index.terms) + index.tokens[starts[reaching] + offset]
        _, which, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
        numbers[reaching], unused = unused + which, unused + len(sizes)
        reaching = reaching[sizes[which] > 1]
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


def phrase_labels(index: Index, starts: Array, lengths: Array) -> Iterator[str]:
    """Each hit's terms, joined by spaces."""
    for first, end in blocks(starts_of(lengths), _PAGE):
        own = lengths[first:end]
        terms, which = np.unique(index.tokens[ranges(starts[first:end], own)], return_inverse=True)
        labels = list(index.terms.take(terms))
        words = [labels[number] for number in which.tolist()]
        yield from (" ".join(words[a:b]) for a, b in pairwise(starts_of(own).tolist()))
