"""Vertical files, as the Corpus Workbench and Sketch Engine take them: a token on each line."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from termtool.base.arrays import Array
from termtool.sources.decoding import Opener
from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.cells import Cells
from termtool.sources.readers.annotated.composer import (
    JOINED,
    LINE,
    PARAGRAPH,
    USUAL,
    Words,
    compose,
)
from termtool.sources.readers.annotated.outline import Outline, Section, after_last_word, cut_by
from termtool.sources.readers.document import Document, has_letter_or_digit
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.skips import Skips, Unusable

_TAG = re.compile(r"<(/?)([\w:.-]+)((?:\s[^\t]*?)?)/?>|<[!?].*>")
_ATTRIBUTE = re.compile(r"""([\w:.-]{1,99})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
_ENTITY = re.compile(r"&#?\w+;")
_LEMPOS = re.compile(r".+-[a-z]")
_LINE = re.compile(r".+")
_SENTENCE_TAG = re.compile(r"(?i)\n[^\S\n]*<s(?:entence)?[\s>]")
_UP_TO_LAST_SENTENCE_TAG = re.compile(r"(?is).*\n(?=[^\S\n]*</?s(?:entence)?[\s>])")
_UP_TO_LAST_BLANK = re.compile(r"(?s).*\n(?=[^\S\n]*\n)")
_UP_TO_LAST_STOP = re.compile(r"(?s).*\n[.!?](?:\t[^\n]*)?\n")
_SAMPLE_ROWS = 2_000
_TEXTS = ("text", "doc")

# What a line is, if not one of the gaps that a tag stands for. <g/> glues two tokens together.
_WORD, _BLANK = -1, -2
_GAPS = {"s": LINE, "sentence": LINE, "p": PARAGRAPH, "paragraph": PARAGRAPH, "g": JOINED}
_WORD_CLASS = re.compile(r"(?<=.)-[a-z](?=\||$)")  # the end of dog-n, a lempos


class _VerticalOutline(Outline):
    """Each <text> or <doc> is a document, and its attributes are its fields.

    Where one wraps the other, the inner is the document, and takes the outer's attributes too.
    If the file has the element of --split element:NAME, then those alone are documents.
    The layout is the columns, and whether the file has <s> tags.
    """

    def __init__(
        self, blocks: Iterable[str], name: str, options: SourceOptions, skips: Skips
    ) -> None:
        self._name, self._takes_ids, self._unit = name, bool(options.id_field), None
        unit = options.split_element
        if unit and any(_tags_named(unit).search(f"\n{block}") for block in blocks):
            skips.meet("--split")
            self._unit = unit
        self._tags = _tags_named(*_TEXTS, *filter(None, [self._unit]))
        self._opened: dict[str, dict[str, str]] = {}  # their fields, the outermost first
        self._count = 0
        # Where the last document starts in this block, and whether it had words in earlier ones.
        self._start, self._had_words = 0, False
        self.first_name, self.layout = "" if self._unit else name, (list(options.columns), False)

    def sections(self, block: str, line: int) -> Iterator[tuple[int, Section]]:
        columns, has_sentences = self.layout
        lined, done = f"\n{block}", 0
        has_sentences = has_sentences or bool(_SENTENCE_TAG.search(lined))
        self.layout = columns or _columns_of(block), has_sentences
        for found in self._tags.finditer(lined):
            if tag := _TAG.fullmatch(found[0].strip()):
                line, done = line + block.count("\n", done, found.start()), found.start()
                if section := self._section(tag, line, partial(self._has_words, block, done)):
                    self._start, self._had_words = done, False
                    yield done, section
        self._start, self._had_words = 0, self._has_words(block, len(block))

    def _has_words(self, block: str, end: int) -> bool:
        """Whether the last document has any, up to this offset of the block."""
        lines = (line[0] for line in _LINE.finditer(block, self._start, end))
        return self._had_words or any(map(_is_word, lines))

    def _section(
        self, tag: re.Match[str], line: int, has_words: Callable[[], bool]
    ) -> Section | None:
        """What a tag starts: a document, the lines outside any, or nothing."""
        element, was_inside = tag[2].lower(), self._unit in self._opened
        while element in self._opened:
            self._opened.popitem()
        wrappers = list(self._opened.items())
        if not tag[1]:
            found = _ATTRIBUTE.findall(tag[3])
            self._opened[element] = {key.lower(): _field("".join(value)) for key, *value in found}
        if tag[1] or self._unit not in (None, element):
            return Section(line, "") if was_inside and self._unit not in self._opened else None
        if self._unit or not wrappers or has_words():  # a mere wrapper passes its number on
            self._count += 1
        outer = {
            f"{wrapper}_id" if key == "id" else key: value
            for wrapper, fields in wrappers
            for key, value in fields.items()
        }
        fields = dict(self._opened[element])
        own = (self._takes_ids and fields.pop("id", "")) or self._count
        return Section(line, f"{self._name}#{own}", outer | fields)

    def last_break(self, block: str) -> int:
        """In a file that marks no sentences, a full stop will do, or else any line."""
        _, has_sentences = self.layout
        mark = _UP_TO_LAST_SENTENCE_TAG if has_sentences else _UP_TO_LAST_BLANK
        before = mark.match(block) or _UP_TO_LAST_STOP.match(block)
        return after_last_word(block, before.end() if before else len(block), _is_word)


def _tags_named(*names: str) -> re.Pattern[str]:
    """It begins with the line end before the tag, since one with ^ is sought far more slowly."""
    return re.compile(rf"(?i)\n[^\S\n]*</?(?:{'|'.join(map(re.escape, names))})[\s/>](?<!\n).*")


def _is_word(line: str) -> bool:
    return bool(line.strip()) and not _TAG.fullmatch(line.strip())


def _field(value: str) -> str:
    """The set |war|sea| is a field with two values."""
    is_set = value[:1] == "|" == value[-1]
    return _unescaped(value[1:-1].replace("|", "\n") if is_set else value)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _columns_of(text: str) -> list[str]:
    """The columns that the file declares. Failing that, lemmas are told by looking like words."""
    if declared := _DECLARED.search(text):
        columns = [column.lower().rstrip("/") for column in declared[1].split()]
        named = [column for column in columns if column != "_"]
        if "word" not in named or len(set(named)) < len(named):
            raise Unusable(
                f"it declares the columns {','.join(columns)}, which need word and no name twice; "
                "name them with --columns"
            )
        return columns
    lines = text.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    rows = [line.strip().split("\t") for line in lines if _is_word(line)]
    rows = [row for row in rows if row[0][:1].isalpha()]
    columns = ["word"]
    for number in range(1, max(map(len, rows), default=1)):
        cells = [(row[0], row[number].strip("|")) for row in rows if len(row) > number]
        if 2 * sum(word.lower()[:2] == cell.lower()[:2] for word, cell in cells) < len(rows):
            columns.append("pos")
        else:
            ending = sum(bool(_LEMPOS.fullmatch(cell)) for _, cell in cells)
            columns.append("lempos" if 2 * ending > len(rows) else "lemma")
    if len(set(columns)) < len(columns):
        reason = f"{len(columns)} columns with no names; pass --columns, as in word,pos,lemma,_"
        raise Unusable(reason)
    return columns


def cut(opener: Opener, name: str, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    blocks = Blocks(opener, name, options.encoding)
    return cut_by(_VerticalOutline(blocks, name, options, skips), blocks, options)


def read_piece(piece: FilePiece, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    sections, (columns, has_sentences) = piece.context
    cells = Cells(piece.text)
    kinds = np.full(len(cells.widths), _WORD)
    unclear = np.flatnonzero((cells.first_bytes <= ord(" ")) | (cells.first_bytes == ord("<")))
    kinds[unclear] = cells.lines(unclear).each(_kind, int)
    rows = np.flatnonzero(kinds == _WORD)
    _check(cells, rows, columns, piece.first_line)

    layers = {
        layer: cells.column(rows, number).map(_label)
        for number, layer in enumerate(columns)
        if layer != "_"
    }
    if "|" in piece.text:
        layers |= {layer: layers[layer].map(_without_bars) for layer in layers.keys() - {"word"}}
    if "lempos" in layers and "lemma" not in layers:
        layers["lemma"] = layers["lempos"].map(partial(_WORD_CLASS.sub, ""))
    filled = layers["word"].each(bool)
    rows, layers = rows[filled], {layer: column.take(filled) for layer, column in layers.items()}

    if not has_sentences:  # then empty lines part them
        following = rows.searchsorted(np.flatnonzero(kinds == _BLANK))
        kinds[rows[following[following < len(rows)]]] = LINE
    tags, gaps = np.flatnonzero(kinds > USUAL), np.full(len(rows) + 1, USUAL)
    np.maximum.at(gaps, rows.searchsorted(tags), kinds[tags])
    sentences = np.flatnonzero(kinds == LINE) + piece.first_line
    words = Words(rows + piece.first_line, layers["word"], gaps[:-1], layers, sentences)
    if options.split_element and (outside := _count_outside(words, sections)):
        skips.taken["--split"] += outside
    return compose(words, sections, piece.unfinished)


def _kind(line: str) -> int:
    if tag := _TAG.fullmatch(line := line.strip()):
        return _GAPS.get((tag[2] or "").lower(), USUAL)
    return _WORD if line else _BLANK


def _count_outside(words: Words, sections: list[Section]) -> int:
    """How many tokens are in no document."""
    owners = np.searchsorted([section.line for section in sections], words.lines, "right") - 1
    is_outside = np.array([not section.name for section in sections])[owners]
    return int(words.written.take(is_outside).each(has_letter_or_digit).sum())


def _check(cells: Cells, rows: Array, columns: Sequence[str], first_line: int) -> None:
    """A line may lack its last cells, but not have more, nor have spaces in place of its tabs."""

    def is_wrong(line: str) -> bool:
        width = line.rstrip().count("\t") + 1
        return width > len(columns) or (width == 1 < len(columns) and " " in line.strip())

    rows = rows[cells.widths[rows] != len(columns)]
    if len(wrong := rows[cells.lines(rows).each(is_wrong)]):
        raise Unusable(
            f"line {wrong[0] + first_line} does not have the columns {','.join(columns)} between "
            "tabs; name them all with --columns, where _ leaves one out"
        )


def _label(cell: str) -> str:
    cell = _unescaped(cell) if "&" in cell else cell
    return "" if cell.lower() in ("_", "<unknown>", "__undef__") else cell


def _without_bars(label: str) -> str:
    """A set of values, as |a|b|, is stored as a|b, the way that CoNLL-U writes features."""
    return label[1:-1] if label[:1] == "|" == label[-1] else label
