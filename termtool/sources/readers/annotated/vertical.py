"""Vertical files, as the Corpus Workbench and Sketch Engine take them: a token on each line."""

import re
from collections.abc import Iterator, Sequence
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
from termtool.sources.readers.annotated.outline import Section, cut_by
from termtool.sources.readers.annotated.vertical_outline import (
    TAG,
    VerticalOutline,
    unescaped,
)
from termtool.sources.readers.document import Document, has_letter_or_digit
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.skips import Skips, Unusable

# What a line is, if not one of the gaps that a tag stands for. <g/> glues two tokens together.
_WORD, _BLANK = -1, -2
_GAPS = {"s": LINE, "sentence": LINE, "p": PARAGRAPH, "paragraph": PARAGRAPH, "g": JOINED}
_WORD_CLASS = re.compile(r"(?<=.)-[a-z](?=\||$)")  # the end of dog-n, a lempos


def cut(opener: Opener, name: str, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    blocks = Blocks(opener, name, options.encoding)
    return cut_by(VerticalOutline(blocks, name, options, skips), blocks, options)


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
    if tag := TAG.fullmatch(line := line.strip()):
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
    cell = unescaped(cell) if "&" in cell else cell
    return "" if cell.lower() in ("_", "<unknown>", "__undef__") else cell


def _without_bars(label: str) -> str:
    """A set of values, as |a|b|, is stored as a|b, the way that CoNLL-U writes features."""
    return label[1:-1] if label[:1] == "|" == label[-1] else label
