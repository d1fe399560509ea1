"""Lines of the source, with their own spacing and direction, so that the page never misquotes."""

import re
from collections import Counter
from dataclasses import dataclass
from unicodedata import bidirectional

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import cell_width
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.index.text.spellings import between_tokens
from termtool.report.templating import is_right_to_left

# A context is as wide as so many Latin letters: some 9 words of English, or 23 Chinese characters.
_WIDTH = 46
_LEAST_TOKENS, _MOST_TOKENS = 3, 30
_MARKS = r"[^\w\s]{0,8}"  # the punctuation that clings to a line's first or last token
_EMBEDDINGS = re.compile("[\u202a-\u202e\u2066-\u2069]")  # a cut could part one from its end


@dataclass(frozen=True)
class Quote:
    """End to end, `left`, `hit` and `right` are the source, with each run of space as one."""

    doc: str
    line: int
    left: str
    hit: str
    right: str

    @property
    def text(self) -> str:
        return self.left + self.hit + self.right

    @property
    def can_be_aligned(self) -> bool:
        """Whether `left` can have a box of its own, and the line still read the same.

        A browser orders and joins the letters of each box apart. So a cut could turn round a
        phrase that runs against its line, or a number such as 1,000 in Arabic.
        """
        kinds = Counter(map(bidirectional, self.text))
        if is_right_to_left(self.text):
            return not kinds["L"] and self.hit[:1].isalpha() and not self.left[-1:].isalpha()
        return not kinds["R"] + kinds["AL"] + kinds["AN"]


def quotes(index: Index, starts: Array, ends: Array) -> list[Quote]:
    """These runs of tokens in their contexts."""
    passages = Passages(index)
    runs = zip(starts.tolist(), ends.tolist(), index.document_of(starts).tolist(), strict=True)
    return [_quote(index, passages, *run) for run in runs]


def _quote(index: Index, passages: Passages, start: int, end: int, document: int) -> Quote:
    def text(first: int, last: int) -> str:
        return re.sub(r"\s+", " ", _EMBEDDINGS.sub("", passages.between(first, last)))

    def fitting(contexts: list[str]) -> int:
        """Of contexts that grow from no token by one at a time, the longest that has room."""
        count = sum(cell_width(each) <= _WIDTH for each in contexts)
        return min(max(count - 1, _LEAST_TOKENS), len(contexts) - 1)

    origin, limit = index.doc_starts[document : document + 2].tolist()
    before = np.arange(start, max(start - _MOST_TOKENS, origin) - 1, -1)
    after = np.arange(end - 1, min(end + _MOST_TOKENS, limit))
    opens, closes = passages.byte_spans(before)[0].tolist(), passages.byte_spans(after)[1].tolist()
    first, last = opens[0], closes[0]
    left = fitting([text(each, first) for each in opens])
    right = fitting([text(last, each) for each in closes])

    outer = between_tokens(index, np.array([before[left], after[right] + 1]))
    (gap_start, _), (_, gap_end) = np.clip(outer, *passages.document_span(document)).tolist()
    opening = re.findall(f"{_MARKS}$", text(gap_start, opens[left]))[0]
    closing = re.findall(f"^{_MARKS}", text(closes[right], gap_end))[0]
    return Quote(
        index.documents[document],
        passages.line(start),
        opening + text(opens[left], first),
        text(first, last),
        text(last, closes[right]) + closing,
    )
