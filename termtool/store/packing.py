"""The compressed blocks of format 2: how one is encoded, and how a stream is cut into them."""

import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.store.spool import Spool, Stream

BLOCK_ITEMS = 1 << 16
# The table's columns: where a block starts, its first item, and whether it holds differences.
START, FIRST, DIFFERENCES = range(3)

_LEVEL = 1  # higher ones took up to twice the time, and made the index 1% smaller
_RISING = 0.6  # the share of its steps that must go up for a block to be stored as differences
_of_thread = threading.local()  # a zstd context serves one thread at a time


class Packer:
    """Compresses a stream of integers into a scratch file, since its size is not known before."""

    def __init__(self, stream: Stream, scratch: Path) -> None:
        import zstandard

        self._compressor = zstandard.ZstdCompressor(_LEVEL, write_checksum=True)
        self._stream, self._dtype = stream, np.dtype(stream.dtype)
        self._rows: list[tuple[int, int, int]] = []
        self.packed = Spool(scratch, "u1")

    def blocks(self) -> Iterator[Array]:
        """The stream in whole blocks, so that the bytes do not depend on how it arrived."""
        count = 0
        for block in _recut(self._stream.pieces, self._dtype):
            count += len(block)
            yield block
        assert count == self._stream.length

    def add(self, block: Array) -> None:
        """Differences make rising values small, and byte planes put their zeros side by side.

        As two-byte items, [256, 258, 259] becomes [256, 2, 1], and then the bytes 0 2 1, 1 0 0.
        """
        steps = np.count_nonzero(block[1:] > block[:-1])
        differences = block.itemsize > 1 and bool(steps > _RISING * len(block))
        self._rows.append((self.packed.length, int(block[0]), differences))
        if differences:  # those that overflow wrap around, and so do their sums
            block = np.diff(block, prepend=block.dtype.type(0))
        planes = block.view(np.uint8).reshape(len(block), -1).T
        self.packed.append(np.frombuffer(self._compressor.compress(planes.tobytes()), np.uint8))

    def table(self) -> Array:
        """A row for each block, and one for where the last ends."""
        return np.array([*self._rows, (self.packed.length, 0, 0)], "<i8")

    def description(self) -> dict[str, Any]:
        return {"dtype": self._dtype.str, "length": int(self._stream.length), "block": BLOCK_ITEMS}


def _recut(pieces: Iterable[Array], dtype: np.dtype[Any]) -> Iterator[Array]:
    rest = np.empty(0, dtype)
    for piece in pieces:
        piece = np.ascontiguousarray(piece, dtype)
        missing = BLOCK_ITEMS - len(rest)
        rest, piece = np.concatenate((rest, piece[:missing])), piece[missing:]
        while len(rest) == BLOCK_ITEMS:
            yield rest
            rest, piece = piece[:BLOCK_ITEMS], piece[BLOCK_ITEMS:]
    if len(rest):
        yield rest


def unpack(frame: Array, differences: bool, block: Array) -> None:
    """Fill `block` with what `Packer.add` made of one. Damage raises a ValueError."""
    import zstandard

    if not hasattr(_of_thread, "decompressor"):
        _of_thread.decompressor = zstandard.ZstdDecompressor()
    try:
        # A damaged header could ask for any amount of memory, or turn the checksum off.
        header = zstandard.get_frame_parameters(frame.data)
        if header.content_size != block.nbytes or not header.has_checksum:
            raise ValueError("the frame's header is wrong")
        planes = np.frombuffer(_of_thread.decompressor.decompress(frame.data), np.uint8)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None
    item_bytes = block.view(np.uint8).reshape(len(block), -1)
    for number, plane in enumerate(planes.reshape(block.itemsize, -1)):
        item_bytes[:, number] = plane  # several times as fast as one transposed copy
    if differences:
        np.cumsum(block, dtype=block.dtype, out=block)
