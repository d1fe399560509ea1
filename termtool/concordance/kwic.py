"""The concordance: a line for each centre, with its left and right context."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from termtool.arrays import Array
from termtool.concordance.excerpts import PAGE, places, thinned
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import bound_to, survivors, widened
from termtool.erasers.hits import Hits, has_centres, kept_with_hits
from termtool.errors import UsageError, warn
from termtool.index.index import Index
from termtool.index.passages import Passages
from termtool.marked import Marked

SORT_DEPTH = 10  # words that left, centre and right compare


@dataclass(frozen=True, kw_only=True)
class KwicOptions:
    """The options of `termtool erase --kwic`, under the same names."""

    sort: str | Sequence[str] = ()  # left, right, centre, or one word such as L1 or R2
    frequent_first: bool = False
    context: int | None = None  # tokens on each side; None is what the eraser keeps
    sample: int | None = None
    seed: int = 0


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
    """A line for each centre that survives. Its context is its window, up to an erased token."""
    options = options or KwicOptions()
    keys, bound = _sort_keys(options), bound_to(index, eraser)
    if not has_centres(bound):
        raise UsageError("a complement has no centre to align on; drop --kwic to see its passages")
    spans, hits = kept_with_hits(index, bound, survivors(index))
    if spans.size and not len(hits.starts):
        warn("the eraser keeps tokens but none of its centres; drop --kwic to see them")
    hits = hits.take(thinned(len(hits.starts), options.sample, options.seed))
    if options.context is None:
        runs = np.searchsorted(spans.starts, hits.starts, "right") - 1
        hits = hits._replace(
            window_starts=np.maximum(hits.window_starts, spans.starts[runs]),
            window_ends=np.minimum(hits.window_ends, spans.ends[runs]),
        )
    else:
        hits = in_context(index, hits.starts, hits.ends, options.context)
    if keys and len(hits.starts):
        hits = hits.take(_order(index, hits, keys, options.frequent_first))
    return lines_of(index, hits)


def in_context(index: Index, starts: Array, ends: Array, context: int) -> Hits:
    """These runs, with so many tokens of their document on each side."""
    if context < 0:
        raise UsageError("--context cannot be negative")
    return Hits(starts, ends, *widened(index, starts, ends, context))


def lines_of(index: Index, hits: Hits) -> Iterator[KwicLine]:
    passages, text = Passages(index), index.archive["text"].data

    def flat(start: int, end: int) -> str:
        return " ".join(str(text[start:end], "utf-8", "replace").split())

    for first in range(0, len(hits.starts), PAGE):
        page = hits.take(slice(first, first + PAGE))
        starts = passages.byte_spans(np.append(page.window_starts, page.starts))[0]
        ends = passages.byte_spans(np.append(page.ends, page.window_ends) - 1)[1]
        cuts = np.append(starts, ends).reshape(4, -1).T.tolist()
        for place, (a, b, c, d) in zip(places(index, page.starts, page.ends), cuts, strict=True):
            centre = flat(b, c)
            yield KwicLine(*place, flat(a, b), Marked(centre, [(0, len(centre))]), flat(c, d))


def _sort_keys(options: KwicOptions) -> list[tuple[str, int]]:
    """Each word to compare, as its side (l, c or r) and its distance from 1."""
    given = options.sort if isinstance(options.sort, str) else ",".join(options.sort)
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
