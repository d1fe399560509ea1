"""Where a saved hit stands today, after its text was edited or cut into tokens by another rule.

Texts are compared by their letters alone, so that spaces, punctuation, letter case and what a
spreadsheet does to them make no difference. A hit is looked for in four ways, in this order:

1. at its own position, if all the hits of its document are still at theirs;
2. wherever its centre stands in the same context, if that is the case in one place only;
3. among several such places, by where the hits before and after it have gone;
4. where its centre stands in much the same context, if no other place comes near, and if hardly a
   word of its own sentence has changed. One that differs more may be another in like words.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.index.index import Index
from termtool.index.spans import are_among
from termtool.index.text.passages import Passages
from termtool.tokens.rule import Tokenizer

Place = tuple[int, int]  # a hit's start and end in the corpus

_LOWER = bytes(range(256)).lower()
_IS_LETTER = np.array([byte > 127 or chr(byte).isalnum() for byte in range(256)])
_NO_LETTERS = bytes(np.flatnonzero(~_IS_LETTER).tolist())
# The spaces, controls and punctuation beyond ASCII, in UTF-8.
_WIDE_MARKS = re.compile(rb"\xc2[\x80-\xbf]|\xe2[\x80\x81].|\xe3\x80[\x80-\x82]|\xe1\x9a\x80")
# A control that was written out, and the error that a spreadsheet makes of a cell like "-water".
_NO_TEXT = re.compile(r"\\(?:x[0189][0-9a-f]|x7f|u20[26][0-9a-f]|r)|^(?:#¿?[A-Z]+[?!]|Err:\d+)$")

_KEY = 16  # bytes on each side of a centre, by which its places are filed
_LEAST_CONTEXT = 8  # bytes; with fewer, one use of a word cannot be told from another
_NEAREST = 50  # places whose contexts are compared with an edited one
_NEAR = 500  # bytes
# The share of its context that an edited line must keep: if its centre is near where it is expected
# and between the same two words, and if not. No other place may come within the lead.
_IN_PLACE, _ELSEWHERE, _LEAST_LEAD = 0.45, 0.75, 0.25
# One word of a line's own sentence may have changed, or one in so many: on the very spot where the
# hit is expected, and anywhere else.
_ONE_IN_ON_THE_SPOT, _ONE_IN_ELSEWHERE = 4, 12
_SPOT = 3  # tokens on each side
_SENTENCE_END = re.compile(r"[.!?](?!\w)|[。！？]")


class Saved(NamedTuple):
    document: int | None  # None if the index has no such document
    start: int  # in the document
    end: int
    left: str
    centre: str
    right: str


class _Hit(NamedTuple):
    """A saved hit, with the letters of its line."""

    start: int
    end: int
    left: bytes
    centre: bytes
    right: bytes
    saved: Saved


def found_again(index: Index, rows: Sequence[Saved]) -> list[Place | None]:
    """Each row's place, or None. A row with no centre can only be taken at its word."""
    hits = [
        _Hit(row.start, row.end, _typed(row.left), _typed(row.centre), _typed(row.right), row)
        for row in rows
    ]
    places = _unmoved(index, [row.document for row in rows], hits)
    numbers_of = defaultdict(list)
    for number, row in enumerate(rows):
        if row.document is not None:
            numbers_of[row.document].append(number)
    for document, numbers in numbers_of.items():
        if not all(places[number] for number in numbers):
            text = _Document(index, document)
            found = text.find({hits[number]: places[number] for number in numbers})
            for number in numbers:
                places[number] = found.get(hits[number])
    return places


def _typed(cell: str) -> bytes:
    return _letters(_NO_TEXT.sub("", cell).encode())


def _letters(data: bytes) -> bytes:
    return (data if data.isascii() else _WIDE_MARKS.sub(b"", data)).translate(_LOWER, _NO_LETTERS)


def _unmoved(index: Index, documents: list[int | None], hits: list[_Hit]) -> list[Place | None]:
    """The place of each hit whose line is still at its position."""
    edges, passages = index.doc_starts.tolist(), Passages(index)
    inside = {
        number: (edges[document] + hit.start, edges[document] + hit.end)
        for number, (document, hit) in enumerate(zip(documents, hits, strict=True))
        if document is not None and hit.start < hit.end <= edges[document + 1] - edges[document]
    }
    starts, ends = np.array(list(inside.values()), np.int64).reshape(-1, 2).T
    firsts, lasts = passages.byte_spans(starts)[0], passages.byte_spans(ends - 1)[1]
    sides = np.array([(len(hits[n].left), len(hits[n].right)) for n in inside], np.int64)
    before, after = 2 * sides.reshape(-1, 2).T + 64  # bytes that hold so many letters
    cuts = np.column_stack([firsts - before, firsts, lasts, lasts + after])
    pieces = passages.raws(cuts[:, :-1].ravel(), cuts[:, 1:].ravel())
    places: list[Place | None] = [None] * len(hits)
    for number in inside:
        hit, (left, centre, right) = hits[number], islice(pieces, 3)
        # The left side alone proves little: it stays when a sentence is deleted, and the next
        # starts alike. The position and a whole right side are proof enough.
        if not hit.centre or (
            _letters(centre) == hit.centre
            and _letters(right).startswith(hit.right)
            and (len(hit.right) >= _KEY or _letters(left).endswith(hit.left))
        ):
            places[number] = inside[number]
    return places


class _Document:
    """The letters of one document. An offset counts their bytes, and a token is one of its own."""

    def __init__(self, index: Index, document: int) -> None:
        self._passages = passages = Passages(index)
        first, last = passages.document_span(document)
        data = _WIDE_MARKS.sub(lambda mark: b" " * len(mark[0]), passages.raw(first, last))
        self._letters = _letters(data)
        self._origin, end = index.doc_starts[document : document + 2].tolist()
        offsets = starts_of(_IS_LETTER[np.frombuffer(data, np.uint8)])
        spans = passages.byte_spans(np.arange(self._origin, end))
        self._starts, self._ends = (offsets[each - first] for each in spans)
        self._prefixes: dict[bytes, Array] = {}
        self._filed: dict[tuple[bytes, int, int], dict[bytes, list[int]]] = {}

    def find(self, hits: dict[_Hit, Place | None]) -> dict[_Hit, Place]:
        """The places of these hits, of which some come with the place where they seem to stand."""
        found = {hit: place for hit, place in hits.items() if place and not _can_be_told(hit)}
        twins = defaultdict(list)  # the hits that have one line
        for hit in sorted(filter(_can_be_told, hits)):
            twins[hit.left, hit.centre, hit.right].append(hit)
        doubtful = []
        for same in twins.values():
            places = self._with_line(same[0])
            if len(places) == len(same):
                found.update(zip(same, places, strict=True))
            else:
                doubtful += [(hit, places) for hit in same]
        # How far the hits that are certain have moved. The document's start has not.
        shifts = [(-1, self._origin), *sorted((h.start, p[0] - h.start) for h, p in found.items())]
        guesses = {}
        for hit, places in doubtful:
            after = bisect(shifts, (hit.start,))
            expected = sorted({hit.start + shift for _, shift in shifts[after - 1 : after + 1]})
            if places:
                nearest = (places[min(bisect(places, (n,)), len(places) - 1)] for n in expected)
                likely = {place for place in nearest if place[0] in expected}
            else:
                likely = self._with_like_line(hit, expected[0] - self._origin)
            if len(likely) == 1:
                guesses[hit] = likely.pop()
        claims = Counter([*found.values(), *guesses.values()])
        return found | {hit: place for hit, place in guesses.items() if claims[place] == 1}

    def _with_line(self, hit: _Hit) -> list[Place]:
        """The places that have the hit's centre and all its context."""
        letters, length = self._letters, len(hit.centre)
        before, after = min(len(hit.left), _KEY), min(len(hit.right), _KEY)
        if (hit.centre, before, after) not in self._filed:
            filed = self._filed[hit.centre, before, after] = defaultdict(list)
            for offset in self._offsets_of(hit.centre).tolist():
                filed[letters[max(offset - before, 0) : offset + length + after]].append(offset)
        key = hit.left[-_KEY:] + hit.centre + hit.right[:_KEY]
        offsets = [
            offset
            for offset in self._filed[hit.centre, before, after].get(key, ())
            if letters.endswith(hit.left, 0, offset)
            and letters.startswith(hit.right, offset + length)
        ]
        return [place for place in self._places(offsets, length) if place[0] < place[1]]

    def _with_like_line(self, hit: _Hit, token: int) -> set[Place]:
        """The one use of the centre, near this token, whose context is much like the hit's."""
        letters, length = self._letters, len(hit.centre)
        offsets = self._offsets_of(hit.centre)
        if not len(offsets) or not len(self._starts):
            return set()
        expected = int(self._starts.take(token, mode="clip"))
        middle = int(np.searchsorted(offsets, expected))
        offsets = offsets[max(middle - _NEAREST, 0) : middle + _NEAREST]
        is_whole = are_among(offsets, self._starts) & are_among(offsets + length, self._ends)
        offsets = offsets[is_whole]
        before = _typed("".join(re.findall(r"\w+", hit.saved.left)[-1:]))
        after = _typed("".join(re.findall(r"\w+", hit.saved.right)[:1]))
        ranked = [(0.0, 0, False)] * 2
        for offset in offsets.tolist():
            left = letters[max(offset - 3 * len(hit.left) // 2, 0) : offset]
            right = letters[offset + length : offset + length + 3 * len(hit.right) // 2]
            is_between = left.endswith(before) and right.startswith(after)
            # Another use of the word in the same line shares the context, but touches none of it.
            touches = left.endswith(hit.left[-_LEAST_CONTEXT:] or b" ")
            touches |= right.startswith(hit.right[:_LEAST_CONTEXT] or b" ")
            if is_between or touches:
                likeness = (_share_kept(hit.left, left) + _share_kept(hit.right, right)) / 2
                is_in_place = is_between and abs(offset - expected) <= _NEAR
                is_enough = likeness >= (_IN_PLACE if is_in_place else _ELSEWHERE)
                ranked.append((likeness, offset, is_enough))
        (best, offset, is_enough), (second, *_), *_ = sorted(ranked, reverse=True)
        if not is_enough or best - second < _LEAST_LEAD:
            return set()
        (place,) = self._places([offset], length)
        return {place} if self._has_sentence(hit.saved, place, self._origin + token) else set()

    def _has_sentence(self, saved: Saved, place: Place, expected: int) -> bool:
        """Whether the text here has nearly all the words that the line has of its own sentence."""
        terms, between, (start, end) = Tokenizer().terms, self._passages.between, place
        (first, _), (_, last) = self._passages.byte_spans(np.array([start, end - 1]))
        reach = 4 * len(saved.left + saved.right)  # bytes
        # Each side is read away from the centre.
        left = terms(_SENTENCE_END.split(saved.left)[-1])[::-1]
        right = terms(_SENTENCE_END.split(saved.right)[0])
        changes = _changes(left, terms(between(max(first - reach, 0), first))[::-1])
        changes += _changes(right, terms(between(last, last + reach)))
        one_in = _ONE_IN_ON_THE_SPOT if abs(start - expected) <= _SPOT else _ONE_IN_ELSEWHERE
        return changes <= max(len(left + right) // one_in, 1)

    def _offsets_of(self, letters: bytes) -> Array:
        """Where these letters stand. Centres that start alike share the work."""
        data = np.frombuffer(self._letters, np.uint8)
        offsets = None
        for length, byte in enumerate(letters):
            prefix = letters[: length + 1]
            if prefix not in self._prefixes:
                if offsets is None:
                    self._prefixes[prefix] = np.flatnonzero(data == byte)
                else:
                    offsets = offsets[offsets + length < len(data)]
                    self._prefixes[prefix] = offsets[data[offsets + length] == byte]
            offsets = self._prefixes[prefix]
        assert offsets is not None
        return offsets

    def _places(self, offsets: list[int], length: int) -> Iterator[Place]:
        """The tokens that hold so many letters from each offset. 000 may now be in 100,000."""
        starts = np.searchsorted(self._ends, offsets, "right") + self._origin
        ends = np.searchsorted(self._starts, np.add(offsets, length)) + self._origin
        return zip(starts.tolist(), ends.tolist(), strict=True)


def _can_be_told(hit: _Hit) -> bool:
    return bool(hit.centre) and len(hit.left) + len(hit.right) >= _LEAST_CONTEXT


def _share_kept(saved: bytes, text: bytes) -> float:
    """The share of the saved runs of four letters that the text has; a half if there are none."""
    runs = [saved[n : n + 4] in text for n in range(len(saved) - 3)]
    return sum(runs) / len(runs) if runs else 0.5


def _changes(saved: list[str], words: list[str]) -> int:
    """How many of the saved words the first of these lack, and in how many places they add some."""
    matcher = SequenceMatcher(None, saved, words[: len(saved) + 2], autojunk=False)
    edits = (edit for edit in matcher.get_opcodes() if edit[0] != "equal")
    return sum(max(end - start, 1) for _, start, end, _, _ in edits if start < len(saved))
