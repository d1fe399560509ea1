"""The cells of tab-separated lines, a column at a time, with no object for each cell."""

import numpy as np

from termtool.base.arrays import Array, ranges, starts_of
from termtool.sources.readers.document import LabelColumn
from termtool.tokens.chunk_table import ChunkTable

_TAB, _NEWLINE = 9, 10


def column_at(data: bytes, starts: Array, ends: Array) -> LabelColumn:
    """The strings at these offsets of UTF-8 that ends in a newline."""
    numbers, firsts = ChunkTable().number(data, starts, ends)
    sizes = ends[firsts] - starts[firsts] + 1
    distinct = np.frombuffer(data, np.uint8)[ranges(starts[firsts], sizes)]
    distinct[starts_of(sizes)[1:] - 1] = 0  # no text holds a NUL, so it can part them
    return LabelColumn(distinct.tobytes().decode().split("\0")[:-1], numbers - 1)


class Cells:
    """Lines that each end in a newline. A row is the number of a line, from 0."""

    def __init__(self, text: str) -> None:
        self._data = text.encode(errors="replace")
        data = np.frombuffer(self._data, np.uint8)
        ends = np.flatnonzero((data == _TAB) | (data == _NEWLINE))
        self._cell_starts = np.append(0, ends + 1)
        self._first_cells = np.append(0, np.flatnonzero(data[ends] == _NEWLINE) + 1)
        self._line_starts = self._cell_starts[self._first_cells]
        self.widths = np.diff(self._first_cells)  # by row: how many cells
        self.first_bytes = data[self._line_starts[:-1]]  # by row

    def lines(self, rows: Array) -> LabelColumn:
        return column_at(self._data, self._line_starts[rows], self._line_starts[rows + 1] - 1)

    def column(self, rows: Array, number: int | Array) -> LabelColumn:
        """Each row's cell of this number, without the spaces around it; "" if it has none."""
        present = (number >= 0) & (number < self.widths[rows])
        cells = self._first_cells[rows] + number * present
        starts = self._cell_starts[cells]
        ends = np.where(present, self._cell_starts[cells + 1] - 1, starts)
        return column_at(self._data, starts, ends).map(str.strip)
