"""What a reader makes of a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

NO_HEAD = -1


class Annotation(NamedTuple):
    """The tokens that a file marks for itself. Those with no letter or digit are left out later."""

    spans: Sequence[tuple[int, int]]  # each token's characters in the text, in order
    # A label for each token, by layer; "" is none. The layer "word" replaces the tokens' spelling.
    layers: Mapping[str, Sequence[str]]
    sentences: Sequence[int] | None = None  # the tokens that open one, if the file says
    # For each token, its head's number among these tokens, from 0; NO_HEAD for a root.
    heads: Sequence[int] | None = None


class Document(NamedTuple):
    """A whole file, a part of one, or a record."""

    name: str
    text: str
    line: int = 0  # where a record starts in its file; 0 for anything else
    first_line: int = 1  # the line of the file on which the text starts
    fields: Mapping[str, str] | None = None  # metadata that the file gives this document
    # For a text whose line ends are not the file's: (character, line) means that the tokens from
    # that character on stand on that line or, in a PDF, on that page.
    line_marks: Sequence[tuple[int, int]] = ()
    annotation: Annotation | None = None
