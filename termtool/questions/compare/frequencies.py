"""How often each term or n-gram occurs on two sides, which may have different vocabularies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.keywords import KeywordOptions
from termtool.questions.counts.ngram_counts import NgramCounts
from termtool.questions.counts.ngrams import Ngrams
from termtool.questions.counts.variances import Units
from termtool.store.labels import Labels, pack, stored
from termtool.vectors.screening import Screen

Table = Counter[tuple[str, ...]]  # a reference's count of each n-gram


@dataclass(frozen=True)
class SideCounts:
    screen: Screen  # its terms are those of all the sides
    sizes: Array  # each side's tokens, or n-grams
    units: Sequence[Units]  # for each side that has variances
    batches: Iterable[NgramCounts]  # for reading once; docs are -1 on a side that has none


def count_sides(
    ours: Index,
    theirs: Index | Table,
    options: KeywordOptions,
    runtime: Runtime,
    units: Sequence[Array],
) -> SideCounts:
    """Both sides' counts and variances. For each index, `units` has the unit of each document."""
    if isinstance(theirs, Index):
        found = _of_indexes([ours, theirs], options, options.min_count or 1, runtime, units)
    else:
        found = _with_table(_of_indexes([ours], options, 1, runtime, units), theirs, options.ngram)
    if not found.sizes.all():
        raise DataError(f"one side has no run of {options.ngram} tokens; lower --ngram")
    return found


def _of_indexes(
    parts: Sequence[Index],
    options: KeywordOptions,
    least: int,
    runtime: Runtime,
    unit_numbers: Sequence[Array],
) -> SideCounts:
    """An n-gram may be left out if all the parts together have it under `least` times."""
    terms, numbers = _merged([part.terms for part in parts])
    screen = Screen.of(parts[0], options, no_names=options.no_names, no_numbers=options.no_numbers)
    screen = _widened(screen, terms, numbers[0])
    if screen.names is not None:
        only_theirs = ~np.isin(numbers[-1], numbers[0])
        screen.names[numbers[-1][only_theirs]] = parts[-1].is_name()[only_theirs]

    batches: Iterable[NgramCounts]
    if options.ngram > 1:
        spans = [(part, part.survivors()) for part in parts]
        ngrams = Ngrams(spans, options.ngram, options.boundary, numbers)
        sizes = [ngrams.sizes(side) for side in range(len(parts))]
        ngrams.least, ngrams.units = least, list(map(Units, unit_numbers, sizes))
        units, batches = ngrams.units, ngrams.counted(runtime)
    else:
        sizes = [part.doc_lengths * part.selected for part in parts]
        units = list(map(Units, unit_numbers, sizes))
        batches = [_single_terms(parts, numbers, len(terms), units)]
    return SideCounts(screen, np.array([each.sum() for each in sizes]), units, batches)


def _single_terms(
    parts: Sequence[Index], numbers: Sequence[Array], vocabulary: int, units: Sequence[Units]
) -> NgramCounts:
    counts, docs = np.zeros((2, len(parts), vocabulary), np.int64)
    variances = np.zeros((len(units), vocabulary))
    for side, (part, own) in enumerate(zip(parts, numbers, strict=True)):
        for first, end in part.term_blocks():
            terms, block = own[first:end], part.term_documents(first, end)
            counts[side, terms], docs[side, terms] = block.row_sums(np.int64), block.row_lengths
            variances[side, terms] = units[side].variances(block)
    table = NgramCounts(np.arange(vocabulary)[None], counts, docs, variances)
    return table.take(np.flatnonzero(counts.any(axis=0)))


def _with_table(counted: SideCounts, table: Table, n: int) -> SideCounts:
    """The one side that is counted, and a second that is looked up in a table."""
    words = sorted({word for ngram in table for word in ngram}, key=stored)
    terms, (ours, theirs) = _merged([counted.screen.terms, Labels(pack(words), ordered=True)])
    number_of = dict(zip(words, theirs.tolist(), strict=True))
    unmet = {tuple(map(number_of.__getitem__, ngram)): count for ngram, count in table.items()}

    def both(own: NgramCounts) -> NgramCounts:
        listed = [unmet.pop(ngram, 0) for ngram in zip(*own.terms.tolist(), strict=True)]
        counts, docs = (
            np.stack([own.counts[0], listed]),
            np.stack([own.docs[0], [-1] * len(listed)]),
        )
        return own._replace(counts=counts.astype(np.float64), docs=docs.astype(np.int64))

    def batches() -> Iterator[NgramCounts]:
        for batch in counted.batches:
            yield both(batch._replace(terms=ours[batch.terms]))
        only_theirs = np.array(sorted(unmet), np.int32).reshape(-1, n).T
        never = np.zeros((1, len(unmet)), np.int64)
        yield both(NgramCounts(only_theirs, never, never, never[: len(counted.units)]))

    sizes = np.append(counted.sizes, float(table.total()))
    return SideCounts(_widened(counted.screen, terms, ours), sizes, counted.units, batches())


def _widened(screen: Screen, terms: Labels, numbers: Array) -> Screen:
    """The same screen for a larger vocabulary, in which its own terms have these numbers."""
    names = None
    if screen.names is not None:
        names = np.zeros(len(terms), bool)
        names[numbers] = screen.names
    return replace(screen, terms=terms, names=names)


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
