"""A document's text as it is put together from markup, with the line of the file for each part."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from heapq import merge
from itertools import pairwise

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.sources.readers.document import Annotation, Document, LabelColumn
from termtool.sources.readers.markup.events import Role

_HYPHENS = tuple("-\u00ad\u2010\u2011¬⸗=")
_WORD_END = re.compile(r"([^\W\d_])[\u0300-\u036f]*['’]?\Z")
_WORD_START = re.compile(r"['’]?([^\W\d_])")
_MOST_PARTS, _LAST_PARTS = 4096, 64  # older parts are joined, since a string costs 50 bytes
_STRETCH = 50_000  # tokens
_BARE_GAP = re.compile(r"[^\w\s]*(\s)\W*")  # between two tokens, with its first space


class TextFlow:
    """As a rule the text has the file's line ends, so counting them gives a word's line.

    That fails where lines are taken out of a sentence, as with a dropped note: empty lines in
    their place would end the paragraph. There a jump says on which line the text goes on.
    A file that gives each word a line of its own is read without `keeps_lines`, all by jumps.
    """

    def __init__(self, first_line: int = 1, keeps_lines: bool = True) -> None:
        self._parts: list[str] = []
        self._joined = 0  # so many of the first parts are each made of many
        self._length = 0
        self._first_line = self._line = first_line
        self._keeps_lines = keeps_lines
        self._jumps = array("i")  # a character and a line for each
        self._after_cut = False  # something was taken out since the last text
        self._joining = False
        self._phrase_tags = 0  # met since the last text; each is a space unless a word goes on
        self._after_phrase = False
        self._after_link = False  # one of those tags was a link's
        self._after_hyphen = False  # and then a tag that breaks the line
        self._tokens = array("i")  # a start, an end and the number of its labels for each
        self._labels: dict[tuple[tuple[str, str], ...], int] = {}
        self._token_start: int | None = None
        self._sentences = array("i")

    def add(self, text: str, line: int) -> None:
        """Text that starts on this line of the file."""
        if self._joining:
            kept = text.lstrip()
            if not kept:
                return
            text, line = kept, line + text.count("\n", 0, len(text) - len(kept))
            self._joining, self._after_cut = False, True
        if self._after_hyphen and text[:1].isalpha():
            self._trim(" ")
            self.tag(Role.LINE, opens=True)
        self._after_hyphen = False
        in_word = (self._phrase_tags or line != self._line) and self._continues_word(text)
        if self._phrase_tags and not in_word:
            self._append(" " * self._phrase_tags)
        if line > self._line and self._keeps_lines and not (in_word or self._after_cut):
            self._append("\n" * (line - self._line))
        elif line != self._line:
            self._jumps.extend((self._length, line))
        if self._token_start is None and not text.isspace():
            self._token_start = self._length + len(text) - len(text.lstrip())
        self._append(text)
        self._line = line + text.count("\n")
        self._phrase_tags, self._after_cut = 0, False
        self._after_phrase = self._after_link = False

    def tag(self, role: Role, opens: bool) -> None:
        """A start tag or an end tag."""
        if role is Role.INLINE:
            return
        if role is Role.JOIN:
            if opens:
                self._trim()
                if self._parts and self._parts[-1].endswith(_HYPHENS):
                    self._shorten(1)
                    self._trim()  # the hyphen may have stood in an element of its own
                self._joining, self._phrase_tags, self._after_phrase = True, 0, False
        elif role in (Role.PHRASE, Role.LINK) and not (opens and self._after_phrase):
            # Two phrases side by side are two words: <forename>Ann</forename><surname>...
            self._phrase_tags += not self._joining
            self._after_phrase = not opens
            self._after_link |= role is Role.LINK
        elif opens or not self._joining:
            mark = {Role.PARAGRAPH: PARAGRAPH_SEPARATOR, Role.LINE: "\n"}.get(role, " ")
            if role is Role.LINE:
                self._trim(" \t\n")
                self._line, self._after_cut = 0, True
            self._append(" " * self._phrase_tags + mark)
            self._phrase_tags, self._joining, self._after_phrase = 0, False, False

    @property
    def is_joining(self) -> bool:
        return self._joining

    @property
    def ends_in_a_cut_word(self) -> bool:
        """Unlike a plain hyphen, these two marks never end a whole word."""
        return self._tail().rstrip().endswith(("¬", "\u00ad"))

    def break_line(self) -> None:
        """Note an <lb/> or <br>. After a hyphen it is a line end, which --clean hyphens joins."""
        self._after_hyphen = bool(re.search(r"[^\W\d_]-\Z", self._tail()[-2:]))

    def cut(self) -> None:
        """Note that an element is left out here. If it opens a line, that line goes with it."""
        self._after_cut = True
        if self._tail().rstrip(" \t").endswith("\n"):
            self._trim(" \t\n")
            self._append(" ")

    def start_token(self) -> None:
        self._token_start = None

    def end_token(self, words: Sequence[Mapping[str, str]]) -> None:
        """The words of one token, such as de and le in "du", all have its place in the text."""
        if self._token_start is not None:
            for labels in words:
                number = self._labels.setdefault(tuple(labels.items()), len(self._labels))
                self._tokens.extend((self._token_start, self._length, number))

    def start_sentence(self) -> None:
        self._sentences.append(self._length)

    def _continues_word(self, text: str) -> bool:
        """Whether letters meet, and not as a small letter and a capital."""
        before = _WORD_END.search(self._tail()[-4:])
        after = _WORD_START.match(text)
        if not (before and after):
            return False
        left, right = before[0][-1], after[0][0]
        if self._after_link:
            return left in "'’" or right in "'’"
        return not (left.islower() and right.isupper())

    def _tail(self) -> str:
        return "".join(part[-200:] for part in self._parts[-3:])

    def _append(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)
            if len(self._parts) > self._joined + _MOST_PARTS:
                older = slice(self._joined, -_LAST_PARTS)
                self._parts[older] = ["".join(self._parts[older])]
                self._joined += 1

    def _trim(self, spaces: str | None = None) -> None:
        while self._parts and (extra := len(self._parts[-1]) - len(self._parts[-1].rstrip(spaces))):
            self._shorten(extra)

    def _shorten(self, count: int) -> None:
        """Take characters off the end of the last part."""
        last = self._parts.pop()
        self._length -= len(last)
        self._append(last[:-count])
        if "\n" in last[-count:]:
            self._line, self._after_cut = 0, True  # on no line, so the next text is a jump
        while self._jumps and self._jumps[-2] > self._length:
            del self._jumps[-2:]
            self._line, self._after_cut = 0, True
        tokens = self._tokens
        while tokens and tokens[-3] >= self._length:
            del tokens[-3:]
        for end in range(len(tokens) - 2, 0, -3):
            if tokens[end] <= self._length:
                break
            tokens[end] = self._length

    def document(self, name: str, fields: Mapping[str, str] | None = None) -> Document:
        text = "".join(self._parts) + " " * self._phrase_tags
        return Document(
            name,
            text,
            first_line=self._first_line,
            fields=fields,
            line_marks=self._line_marks(text) if self._jumps else (),
            annotation=self._annotation(text) if self._tokens else None,
        )

    def _line_marks(self, text: str) -> Array:
        """A mark for each jump, and for each line end between the jumps."""
        jumps = zip(self._jumps[::2], self._jumps[1::2], strict=True)
        ends = ((end.end(), 0) for end in re.finditer("\n", text))  # each sorts before a jump there
        marks = array("i", (0, self._first_line))
        for start, line in merge(ends, jumps):
            if start == marks[-2]:
                marks[-1] = line
            elif line != marks[-1]:
                marks.extend((start, line or marks[-1] + 1))
        return np.frombuffer(marks, np.intc).reshape(-1, 2)

    def _annotation(self, text: str) -> Annotation:
        for at in range(0, len(self._tokens), 3):  # a token ends in no space
            start, end = self._tokens[at : at + 2]
            self._tokens[at + 1] = start + len(text[start:end].rstrip())
        tokens = np.frombuffer(self._tokens, np.intc).reshape(-1, 3)
        kinds = list(map(dict, self._labels))
        layers = {
            name: LabelColumn([labels.get(name, "") for labels in kinds], tokens[:, 2])
            for name in dict.fromkeys(name for labels in kinds for name in labels)
        }
        starts = self._tokens[::3]
        firsts = sorted({bisect_left(starts, start) for start in self._sentences} - {len(tokens)})
        return Annotation(tokens[:, :2], layers, firsts or None)


def in_stretches(document: Document) -> Iterator[Document]:
    """A long document with marked tokens comes in parts: to index one takes 250 bytes a token."""
    if not document.annotation or len(document.annotation.spans) <= 2 * _STRETCH:
        yield document
        return
    text, (_, layers, sentences, _) = document.text, document.annotation
    spans = np.asarray(document.annotation.spans)
    firsts = np.asarray([] if sentences is None else sentences, int)
    for start, end in pairwise([0, *_cuts(text, spans, firsts), len(text)]):
        if start and text[start] != PARAGRAPH_SEPARATOR:
            start += 1  # a line end takes the place of that space
        first, last = np.searchsorted(spans[:, 0], (start, end))
        own = slice(first, last)
        opening = firsts[(first <= firsts) & (firsts < last)] - first
        columns = {name: LabelColumn.of(each).take(own).pruned() for name, each in layers.items()}
        yield document._replace(
            text=text[start:end],
            line_marks=document.marks_between(start, end),
            annotation=Annotation(spans[own] - start, columns, opening if len(opening) else None),
            continues=bool(start),
        )


def _cuts(text: str, spans: Array, sentences: Array) -> Iterator[int]:
    """The offset of a space near every _STRETCH tokens: a paragraph's end, or else a sentence's."""
    for token in range(_STRETCH, len(spans) - _STRETCH, _STRETCH):
        near = text.find(PARAGRAPH_SEPARATOR, spans[token, 1], spans[token + _STRETCH, 0])
        if near >= 0 and spans[np.searchsorted(spans[:, 0], near) - 1, 1] <= near:
            yield near
            continue
        for first in sentences[(token < sentences) & (sentences <= token + _STRETCH)]:
            if gap := _BARE_GAP.fullmatch(text, spans[first - 1, 1], spans[first, 0]):
                yield gap.start(1)
                break
