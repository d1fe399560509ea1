"""How often each term or n-gram occurs on two sides, which may have different vocabularies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.lexicon.ngram_counts import NgramCounts
from termtool.lexicon.ngrams import Ngrams
from termtool.parallel.runtime import Runtime
from termtool.store.labels import Labels, pack, stored


@dataclass(frozen=True)
class SideCounts:
    terms: Labels  # of all the sides
    names: Array  # which of them are names
    sizes: Array  # each side's tokens, or n-grams
    batches: Iterable[NgramCounts]  # for reading once; docs are -1 on a side that has none


def of_indexes(parts: Sequence[Index], n: int, least: int, runtime: Runtime) -> SideCounts:
    """An n-gram may be left out if all the parts together have it under `least` times."""
    terms, numbers = _merged([part.terms for part in parts])
    names = np.zeros(len(terms), bool)
    for part, own in zip(parts[::-1], numbers[::-1], strict=True):  # the first has the last word
        names[own] = part.is_name()
    if n > 1:
        ngrams = Ngrams([(part, part.survivors()) for part in parts], n, numbers=numbers)
        ngrams.least = least
        return SideCounts(terms, names, ngrams.totals(), ngrams.counted(runtime))
    counts, docs = np.zeros((2, len(parts), len(terms)), np.int64)
    for side, (part, own) in enumerate(zip(parts, numbers, strict=True)):
        counts[side, own], docs[side, own] = part.term_counts, part.term_docs
    return SideCounts(terms, names, counts.sum(axis=1), [NgramCounts.of_terms(counts, docs)])


def with_table(
    part: Index, table: dict[tuple[str, ...], float], n: int, runtime: Runtime
) -> SideCounts:
    """The first side is counted, and the second is looked up in a table of n-grams."""
    counted = of_indexes([part], n, 1, runtime)
    words = sorted({word for ngram in table for word in ngram}, key=stored)
    terms, (ours, theirs) = _merged([part.terms, Labels(pack(words), ordered=True)])
    number_of = dict(zip(words, theirs.tolist(), strict=True))
    unmet = {tuple(map(number_of.__getitem__, ngram)): count for ngram, count in table.items()}

    def both(ngrams: Array, counts: Array, docs: Array) -> NgramCounts:
        listed = [unmet.pop(ngram, 0.0) for ngram in zip(*ngrams.tolist(), strict=True)]
        unknown = np.full(len(docs), -1)
        return NgramCounts(ngrams, np.stack([counts, listed]), np.stack([docs, unknown]))

    def batches() -> Iterator[NgramCounts]:
        for batch in counted.batches:
            yield both(ours[batch.terms], batch.counts[0], batch.docs[0])
        never = np.zeros(len(unmet), np.int64)  # these occur in the table alone
        yield both(np.array(sorted(unmet), np.int32).reshape(-1, n).T, never, never)

    names = np.zeros(len(terms), bool)
    names[ours] = counted.names
    return SideCounts(terms, names, np.append(counted.sizes, sum(table.values())), batches())


def _merged(vocabularies: Sequence[Labels]) -> tuple[Labels, list[Array]]:
    """Every term in order, and for each vocabulary the new numbers of its own terms.

    [a, c] and [b, c] give [a, b, c], with [0, 2] and [1, 2].
    """
    first, *others = vocabularies
    if all(np.array_equal(first.packed, other.packed) for other in others):
        return first, [np.arange(len(first), dtype=np.int32)] * len(vocabularies)
    lines = [terms.packed.tobytes().split(b"\n")[: len(terms)] for terms in vocabularies]
    numbers = {line: number for number, line in enumerate(sorted(set().union(*lines)))}
    union = Labels(np.frombuffer(b"\n".join(numbers), np.uint8), ordered=True)
    return union, [np.array([numbers[line] for line in own], np.int32) for own in lines]
