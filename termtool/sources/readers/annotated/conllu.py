"""CoNLL-U, the format of Universal Dependencies and of most taggers: a word on each line."""

import re
from collections.abc import Iterator

import numpy as np

from termtool.base.arrays import Array, changes, starts_of
from termtool.sources.decoding import Opener
from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.cells import Cells
from termtool.sources.readers.annotated.composer import (
    JOINED,
    LINE,
    PARAGRAPH,
    SHARED,
    SPACE,
    Words,
    compose,
)
from termtool.sources.readers.annotated.outline import Outline, Section, after_last_word, cut_by
from termtool.sources.readers.document import NO_HEAD, Document, LabelColumn
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.skips import Skips, Unusable

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_LAYERS = {"lemma": "LEMMA", "pos": "UPOS", "xpos": "XPOS", "feats": "FEATS", "deprel": "DEPREL"}
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")  # a word, a token of several words, or 8.1
_BROKEN, _ELIDED, _WORD = range(-3, 0)  # kinds of ID; any other is a token of so many words
# These begin with the line end before them, since a pattern with ^ is sought far more slowly.
_HEADING = re.compile(
    r"\n#[^\S\n]*(newdoc|global\.columns)\b(?:[^\S\n]*(?:id)?[^\S\n]*=(.*))?",
)
_UP_TO_LAST_BLANK = re.compile(r"(?s).*\n(?=[^\S\n]*\n)")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")
_ID_DIGITS = 9
_NO_NUMBER = -1


class _ConlluOutline(Outline):
    """`# newdoc` starts a document, whose id follows the file's after a #.

    The layout lists the names of the columns, each time with the line from which they hold.
    """

    def __init__(self, name: str, options: SourceOptions) -> None:
        self.first_name, self.layout = name, [(0, _COLUMNS)]
        self._takes_ids, self._count = bool(options.id_field), 0

    def sections(self, block: str, line: int) -> Iterator[tuple[int, Section]]:
        done = 0
        for heading in _HEADING.finditer(f"\n{block}"):
            line, done = line + block.count("\n", done, heading.start()), heading.start()
            value = (heading[2] or "").strip()
            if heading[1] == "newdoc":
                self._count += 1
                own = (self._takes_ids and value) or self._count
                yield done, Section(line, f"{self.first_name}#{own}")
            elif value.split() != self.layout[-1][1]:
                self.layout = [*self.layout, (line, value.split())]

    def last_break(self, block: str) -> int:
        before = _UP_TO_LAST_BLANK.match(block)
        return after_last_word(block, before.end(), _is_word) if before else 0


def _is_word(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def cut(opener: Opener, name: str, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    return cut_by(_ConlluOutline(name, options), Blocks(opener, name, options.encoding), options)


class _WordLines:
    """The lines of a piece that are neither blank nor comments, and their columns by name."""

    def __init__(self, piece: FilePiece) -> None:
        self._first_line, self._layout = piece.first_line, piece.context.layout
        self._read(piece.text)
        indented = self._cells.first_bytes[self._rows] <= ord(" ")
        if self._has_wrong_width.any() or indented.any():
            self._read("\n".join(map(_with_tabs, piece.text.split("\n"))))

    def _read(self, text: str) -> None:
        self._cells = cells = Cells(text)
        is_comment, is_blank = cells.first_bytes == ord("#"), cells.first_bytes == ord("\n")
        unclear = np.flatnonzero(~is_blank & (cells.first_bytes - np.uint8(ord("!")) > 93))
        is_blank[unclear] = cells.lines(unclear).each(str.isspace)
        comments = np.flatnonzero(is_comment)
        opening = comments[cells.lines(comments).each(_NEW_PARAGRAPH.match)]
        self._rows = np.flatnonzero(~is_comment & ~is_blank)
        self.lines = self._rows + self._first_line
        self.blank_lines = np.flatnonzero(is_blank) + self._first_line
        self.paragraph_lines = opening + self._first_line
        self._layouts = np.searchsorted([line for line, _ in self._layout], self.lines) - 1
        self._widths = np.array([len(names) for _, names in self._layout])[self._layouts]
        self._has_wrong_width = cells.widths[self._rows] != self._widths

    def _places(self, name: str) -> Array:
        places = [names.index(name) if name in names else -1 for _, names in self._layout]
        return np.array(places)[self._layouts]

    def __getitem__(self, name: str) -> LabelColumn:
        return self._cells.column(self._rows, self._places(name))

    def check(self, forms: LabelColumn, kinds: Array) -> None:
        broken = self._has_wrong_width | ~forms.each(bool)
        broken |= (kinds == _BROKEN) & (self._places("ID") >= 0)
        if broken.any():
            row = broken.argmax()
            raise Unusable(
                f"line {self.lines[row]} is not CoNLL-U, with a word's number and "
                f"{self._widths[row] - 1} more cells between tabs; mend it, or for other columns "
                "between tabs name the file .vrt and pass --columns"
            )


def _with_tabs(line: str) -> str:
    """A word's line as it should be, though it was indented, or aligned with spaces."""
    if not _is_word(line):
        return line
    return line.strip() if "\t" in line else "\t".join(line.split())


def read_piece(piece: FilePiece, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    table, sections = _WordLines(piece), piece.context.sections
    forms, ids = table["FORM"], table["ID"]
    kinds = ids.each(_kind, int)
    table.check(forms, kinds)
    rows = np.flatnonzero(kinds != _ELIDED)
    breaks = np.sort(np.append(table.blank_lines, [section.line for section in sections]))
    sentences = breaks.searchsorted(table.lines, "right")
    misc = table["MISC"]
    joins = misc.each(lambda cell: "SpaceAfter=No" in cell.split("|"))
    opening = table.lines[misc.each(lambda cell: "NewPar=Yes" in cell.split("|"))]
    own, spelt, gaps = _words(forms.take(rows), kinds[rows], sentences[rows], joins[rows])
    rows, spelt = rows[own], rows[spelt]

    lines, opens = table.lines[spelt], changes(sentences[rows])
    gaps[opens] = LINE
    paragraphs = lines.searchsorted(np.append(table.paragraph_lines, opening))
    paragraphs = paragraphs[paragraphs < len(lines)]
    gaps[paragraphs[gaps[paragraphs] != SHARED]] = PARAGRAPH
    layers = {"word": forms.take(rows)}
    for layer, column in _LAYERS.items():
        layers[layer] = table[column].take(rows).map(lambda label: "" if label == "_" else label)
    heads = _heads(ids.take(rows), table["HEAD"].take(rows), opens, table.lines[rows])
    words = Words(lines, forms.take(spelt), gaps, layers, lines[opens], heads)
    return compose(words, sections, piece.unfinished)


def _kind(label: str) -> int:
    if not (match := _ID.fullmatch(label)):
        return _BROKEN
    first, mark, last = match.groups()
    return max(int(last) - int(first) + 1, 0) if mark == "-" else _ELIDED if mark else _WORD


def _words(forms: LabelColumn, sizes: Array, sentences: Array, joins: Array) -> tuple[Array, ...]:
    """The rows that are words; for each, the row that spells it in the text, and the gap before.

    A token of several words has a row before theirs. In didn't, did and n't spell themselves.
    In du, the token's row spells both de and le.
    """
    is_word, spelt = np.ones(len(sizes), bool), np.arange(len(sizes))
    gaps_after = np.where(joins, JOINED, SPACE)
    tokens = np.flatnonzero(sizes > 0)
    ends = np.minimum(
        tokens + sizes[tokens] + 1, sentences.searchsorted(sentences[tokens], "right")
    )
    spellings, done = forms.strings(), 0
    for token, end in zip(tokens.tolist(), ends.tolist(), strict=True):
        if done <= token < end - 1:
            is_word[token], gaps_after[end - 1], done = False, gaps_after[token], end
            if "".join(spellings[token + 1 : end]) == spellings[token]:
                gaps_after[token + 1 : end - 1] = JOINED
            else:
                gaps_after[token + 1 : end - 1], spelt[token + 1 : end] = SHARED, token
    return np.flatnonzero(is_word), spelt[is_word], np.roll(gaps_after[is_word], 1)


def _heads(ids: LabelColumn, heads: LabelColumn, opens: Array, lines: Array) -> Array:
    """Each word's head, as a number among these words. `opens` marks the first of each sentence.

    Two sentences with the IDs 1 2 1 2 and the HEADs 2 0 0 1 give [1, NO_HEAD, NO_HEAD, 2].
    """
    own, words = ids.each(_number, int), np.arange(len(opens))
    places = words - np.flatnonzero(opens)[starts_of(opens)[1:] - 1] + 1
    own = np.where(own == _NO_NUMBER, places, own)  # CoNLL-U Plus may leave the IDs out
    # Where the IDs start again, so does a tree, even if the empty line is missing.
    trees = np.cumsum(opens | (own <= np.roll(own, 1))) * 10**_ID_DIGITS
    wanted = heads.each(lambda head: 0 if head in ("_", "") else _number(head), int)
    found: Array = np.searchsorted(trees + own, trees + wanted).clip(max=len(words) - 1)
    broken = (wanted != 0) & ((trees + own)[found] != trees + wanted) | (wanted == _NO_NUMBER)
    fault = "is no word of its sentence"
    found[wanted == 0] = NO_HEAD
    if not broken.any():
        broken, fault = _in_circles(found), "leads back to its own word"
    if broken.any():
        word = broken.argmax()
        raise Unusable(
            f"line {lines[word]} has the HEAD {heads.labels[heads.codes[word]]}, which {fault}; "
            "mend it, or write _ for no head"
        )
    return found


def _number(cell: str) -> int:
    return int(cell) if cell.isdecimal() and len(cell) <= _ID_DIGITS else _NO_NUMBER


def _in_circles(heads: Array) -> Array:
    """Which words are their own ancestors. Each round looks twice as far up as the one before."""
    above = np.append(heads, NO_HEAD)  # so that NO_HEAD, as an index, leads to itself
    for _ in range(len(heads).bit_length()):
        above = above[above]
    circling = np.zeros(len(above), bool)
    circling[above] = True
    return circling[:-1]
