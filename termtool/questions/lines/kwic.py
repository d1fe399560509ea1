"""The concordance: a line for each centre, with its left and right context."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import UsageError
from termtool.base.messages import warn
from termtool.erasers.algebra import Eraser, PatternWindow, has_centres
from termtool.erasers.binding import with_queries
from termtool.erasers.evaluation import as_eraser, kept_and_hits, pattern_eraser
from termtool.erasers.hits import Hits
from termtool.index.index import Index
from termtool.index.schema import WORD
from termtool.patterns.query import BoundPattern, Matches
from termtool.questions.columns import with_fields
from termtool.questions.lines.contexts import lines_of
from termtool.questions.lines.excerpts import thinned
from termtool.questions.lines.options import KwicOptions

WIDTH = 7  # tokens on each side of a pattern
SORT_DEPTH = 10  # words that left, centre and right compare
_HELD = 1 << 21  # hits that are kept while they are counted for a sample


@dataclass(frozen=True)
class KwicLine:
    doc: str
    file: str
    line: int
    start: int  # of the centre
    end: int
    left: str = field(metadata={"right": True})
    centre: str
    right: str


def kwic(
    index: Index, eraser: Eraser | str, options: KwicOptions | None = None
) -> Iterator[KwicLine]:
    """A line for each centre that survives. Its context is its window, up to an erased token.

    Text with no E(...) in it is a pattern, which gets 7 tokens on each side.
    """
    if isinstance(eraser, str) and not re.search(r"(?<!\w)[Ee](?:\(|\s+\(.*,\s*\d)", eraser):
        eraser = pattern_eraser(eraser, WIDTH)
    options = options or KwicOptions()
    keys, eraser = _sort_keys(options), as_eraser(eraser)
    if not has_centres(eraser):
        raise UsageError("a complement has no centre to align on; drop --kwic to see its passages")
    labels = _layer_of_labels(index) if options.tags else None
    bound = with_queries(index, eraser, options.boundary, options.hits)
    if isinstance(bound, PatternWindow):  # only the sample needs windows
        spans, found = index.survivors(), _sampled(bound.query, options)
        hits = Hits.around(bound.query, found, *bound.widths)
    else:
        spans, hits = kept_and_hits(index, bound)
        if spans.size and not len(hits.starts):
            warn("the eraser keeps tokens but none of its centres; drop --kwic to see them")
        hits = hits.take(thinned(len(hits.starts), options))
    if options.context is None:
        runs = np.searchsorted(spans.starts, hits.starts, "right") - 1
        hits = hits._replace(
            window_starts=np.maximum(hits.window_starts, spans.starts[runs]),
            window_ends=np.minimum(hits.window_ends, spans.ends[runs]),
        )
    else:
        hits = Hits(hits.starts, hits.ends, *index.widened(hits.starts, hits.ends, options.context))
    if keys and len(hits.starts):
        hits = hits.take(_order(index, hits, keys, options.frequent_first))
    lines = lines_of(index, hits, labels, options.punctuation)
    rows = (KwicLine(*location, left, centre, right) for location, left, centre, right in lines)
    return with_fields(index, rows, options.fields)


def _layer_of_labels(index: Index) -> Index:
    if index.layer != WORD:
        return index
    if len(index.layers) == 1:
        raise UsageError("this index has no tags; drop --tags, or index with --tag MODEL")
    return index.on_layer("pos" if "pos" in index.layers else index.layers[1])


def _sampled(query: BoundPattern, options: KwicOptions) -> Matches:
    """The hits, or a sample of them. If they are too many to hold, they are found twice."""
    if options.sample is None:
        return query.matches()
    held, counts = [], []
    for block in query.blocks():
        counts.append(len(block.starts))
        if sum(counts) <= _HELD:
            held.append(block)
    chosen = thinned(sum(counts), options)
    blocks = held if len(held) == len(counts) else query.blocks()
    if isinstance(chosen, slice):
        return Matches.joined(list(blocks))
    firsts = starts_of(np.array(counts))
    shares = np.split(chosen, np.searchsorted(chosen, firsts[1:-1]))
    parts = zip(blocks, shares, firsts, strict=False)
    return Matches.joined([block.take(share - first) for block, share, first in parts])


def _sort_keys(options: KwicOptions) -> list[tuple[str, int]]:
    """Each word to compare, as its side (l, c or r) and its distance from 1."""
    given = ",".join(options.sort)
    keys = []
    for key in given.lower().replace(",", " ").split():
        if key in ("left", "right", "centre", "center"):
            keys += [(key[0], distance) for distance in range(1, SORT_DEPTH + 1)]
        elif match := re.fullmatch(r"([lr])([1-9][0-9]?)|([1-9][0-9]?)([lr])", key):
            keys.append((match[1] or match[4], int(match[2] or match[3])))
        else:
            raise UsageError(
                f"cannot sort by {key}; give left, right, centre, or one word's place "
                "from L1 or R1 up to 99, as in --sort R1,L1"
            )
    if options.frequent_first and not keys:
        raise UsageError("--frequent-first needs a word to count; add --sort R1, for example")
    return list(dict.fromkeys(keys))


def _order(index: Index, hits: Hits, keys: list[tuple[str, int]], frequent_first: bool) -> Array:
    """A line that has no word at a place comes first. Ties keep the order of the corpus."""
    columns = []  # the term at each key's place, or -1
    for side, distance in keys:
        if side == "l":
            positions = hits.starts - distance
            shown = positions >= hits.window_starts
        else:
            positions = (hits.starts if side == "c" else hits.ends) + distance - 1
            shown = positions < (hits.ends if side == "c" else hits.window_ends)
        if shown.any():
            columns.append(np.where(shown, index.tokens.take(positions, mode="clip"), -1))
    if not columns:
        warn("the lines show no word there to sort by; widen the eraser, or add --context 5")
        return np.arange(len(hits.starts))
    ranks = np.zeros(len(index.terms) + 1, np.int32)  # the last is for -1
    for column in columns:
        ranks[column] = 1
    terms = np.flatnonzero(ranks[:-1])
    alphabetical = list(map(_dictionary_key, index.terms.take(terms)))
    ranks[terms[sorted(range(len(terms)), key=alphabetical.__getitem__)]] = range(len(terms))
    ranks[-1] = -1
    columns = [ranks[column] + 1 for column in columns]
    if frequent_first:
        columns.insert(0, -np.bincount(columns[0])[columns[0]] * (columns[0] > 0))
    return np.lexsort(columns[::-1])


def _dictionary_key(term: str) -> str:
    """Case and Latin accents only break ties, so that été comes before fin."""
    if term.isascii():
        return term.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", term.casefold()))
