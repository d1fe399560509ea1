"""What a reader makes of a file."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, count
from typing import Any, NamedTuple

import numpy as np

from termtool.base.arrays import Array

NO_HEAD = -1
Numbers = Sequence[int] | Array
Pairs = Sequence[tuple[int, int]] | Array  # an array has the shape (n, 2)


class LabelColumn(NamedTuple):
    """A string for each token, with no object for each: (["a", "b"], [1, 0, 1]) is b, a, b.

    Columns may share their list of labels, in which some may be unused or repeated.
    """

    labels: list[str]
    codes: Array

    @classmethod
    def of(cls, strings: "Sequence[str] | LabelColumn") -> "LabelColumn":
        if isinstance(strings, LabelColumn):
            return strings
        codes = dict(zip(dict.fromkeys(strings), count()))
        return cls(list(codes), np.fromiter(map(codes.__getitem__, strings), np.intp, len(strings)))

    def take(self, rows: Array | slice) -> "LabelColumn":
        return LabelColumn(self.labels, self.codes[rows])

    def pruned(self) -> "LabelColumn":
        """The same strings, with only the labels that they use."""
        used, codes = np.unique(self.codes, return_inverse=True)
        return LabelColumn([self.labels[code] for code in used.tolist()], codes.astype(np.intc))

    def map(self, function: Callable[[str], str]) -> "LabelColumn":
        return LabelColumn(list(map(function, self.labels)), self.codes)

    def each(self, function: Callable[[str], Any], dtype: type = bool) -> Array:
        """The function's value for each token. It is called once for each label."""
        values: Array = np.fromiter(map(function, self.labels), dtype, len(self.labels))
        return values.take(self.codes)

    def strings(self) -> list[str]:
        return list(map(self.labels.__getitem__, self.codes.tolist()))


class Annotation(NamedTuple):
    """The tokens that a file marks for itself. Those with no letter or digit are left out later."""

    spans: Pairs  # each token's characters in the text, in order; two may have the same
    # A label for each token, by layer; "" is none. A label of "word" replaces the spelling.
    layers: Mapping[str, Sequence[str] | LabelColumn]
    sentences: Numbers | None = None  # the tokens that open one, if the file says
    # For each token, its head's number among these tokens, from 0; NO_HEAD for a root.
    heads: Numbers | None = None


def has_letter_or_digit(word: str) -> bool:
    return word.isalnum() or any(map(str.isalnum, word))


class Document(NamedTuple):
    """A whole file, a part of one, or a record."""

    name: str
    text: str
    line: int = 0  # where a record starts in its file; 0 for anything else
    first_line: int = 1  # the line of the file on which the text starts
    fields: Mapping[str, str] | None = None  # metadata that the file gives this document
    # For a text whose line ends are not the file's: (character, line) means that the tokens from
    # that character on stand on that line or, in a PDF, on that page.
    line_marks: Pairs = ()
    annotation: Annotation | None = None
    # A long document may come in stretches, so that it need not fit in memory. Each after the
    # first `continues` it on a new line, with a new sentence; after an empty line, a paragraph.
    continues: bool = False

    @classmethod
    def of_parts(cls, name: str, parts: Sequence[tuple[int, str]], gap: str) -> "Document":
        """From pages, paragraphs or lines, each with the number that is the `line` of its words."""
        starts = accumulate((len(text) + len(gap) for _, text in parts), initial=0)
        marks = [(start, number) for start, (number, _) in zip(starts, parts, strict=False)]
        return cls(name, gap.join(text for _, text in parts), line_marks=marks)

    def marks_between(self, start: int, end: int) -> Array:
        """The line marks that hold for these characters, counted from the first of them."""
        marks = self.line_marks
        first, last = (bisect_right(marks, at, key=lambda mark: mark[0]) for at in (start, end - 1))
        own = np.array(marks[max(first - 1, 0) : last], np.intc).reshape(-1, 2)
        own[:, 0] = np.maximum(own[:, 0] - start, 0)
        return own
