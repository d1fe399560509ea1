"""A large member of a file, which is checked or unpacked only as far as it is read."""

import operator
from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike

from termtool.base.arrays import Array

Side = Literal["left", "right"]


class LazyArray(NDArrayOperatorsMixin, ABC):
    """Stands in for a read-only, one-dimensional numpy array.

    Indexing, `take` and `searchsorted` read only the blocks that they need. Everything else that an
    array can do works too, by reading the whole. It is no subclass of numpy's array and has no
    buffer, so that compiled code cannot reach its bytes unchecked.
    """

    ndim = 1

    def __init__(self, dtype: np.dtype[Any], size: int) -> None:
        self.dtype, self.size, self.shape = dtype, size, (size,)
        self.itemsize, self.nbytes = dtype.itemsize, size * dtype.itemsize

    @abstractmethod
    def _between(self, start: int, end: int) -> Array:
        """The items from `start` up to `end`, where 0 <= start <= end <= size."""

    @abstractmethod
    def _at(self, positions: Array) -> Array:
        """The items at these positions, which are a flat array and lie within the bounds."""

    @abstractmethod
    def _search(self, wanted: Array, side: Side) -> Array:
        """`searchsorted` for a flat array of values."""

    def sliceable(self, starts: Array, ends: Array) -> Any:
        """The array from which these runs, and no others, are quickest to slice."""
        return self

    def __len__(self) -> int:
        return self.size

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self[:], dtype) if copy else np.asarray(self[:], dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, LazyArray) for target in options.get("out", ())):
            raise ValueError("a member of a file is read-only")
        whole = (each[:] if isinstance(each, LazyArray) else each for each in inputs)
        return getattr(ufunc, method)(*whole, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):  # libraries probe for protocols
            raise AttributeError(name)
        return getattr(self[:], name)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent a real array."""
        return np.asarray, (self[:],)

    def __iter__(self) -> Any:
        return iter(self[:])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key.step in (None, 1):
            start, end, _ = key.indices(self.size)
            return self._between(start, max(start, end))
        if isinstance(key, int | np.integer):
            position = range(self.size)[operator.index(key)]
            return self._between(position, position + 1)[0]
        if not isinstance(key, np.ndarray | list | LazyArray):
            return self[:][key]
        if (key := np.asarray(key)).dtype == bool:
            if key.shape != self.shape:
                raise IndexError(f"a mask of shape {key.shape} does not fit {self.shape}")
            key = np.flatnonzero(key)
        return self.take(key)

    def take(
        self, indices: ArrayLike, axis: int | None = None, out: None = None, mode: str = "raise"
    ) -> Any:
        if out is not None or axis not in (None, 0, -1):
            return self[:].take(indices, axis, out, mode)
        given = np.asarray(indices)
        if not given.size:
            return np.empty(given.shape, self.dtype)
        # Postings are int32, and a wider copy of many millions would take more than their items.
        dtype = np.int32 if given.dtype == np.int32 and self.size < 2**31 else np.int64
        positions = given.astype(dtype, casting="same_kind", copy=False).ravel()
        low, high = positions.min(), positions.max()
        if low < 0 or high >= self.size:
            if not self.size or (mode == "raise" and (low < -self.size or high >= self.size)):
                raise IndexError(f"an index is out of bounds for {self.size} items")
            last = self.size - 1
            positions = positions.clip(0, last) if mode == "clip" else positions % self.size
        return self._at(positions).reshape(given.shape)[()]

    def searchsorted(self, v: ArrayLike, side: Side = "left", sorter: None = None) -> Any:
        """For an ascending member."""
        if sorter is not None or not (self.size and np.size(v)):
            return self[: None if np.size(v) else 0].searchsorted(v, side, sorter)
        return self._search(np.ravel(v), side).reshape(np.shape(v))[()]


def joined_runs(values: Array, starts: Array, ends: Array) -> Array:
    """values[start:end] for each of one or more runs, end to end. A member checks them together."""
    source = values.sliceable(starts, ends) if isinstance(values, LazyArray) else values
    runs = zip(starts.tolist(), ends.tolist(), strict=True)
    return np.concatenate([source[start:end] for start, end in runs])
