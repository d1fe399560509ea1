"""Writing termtool's .npz files: aligned, reproducible and atomic."""

import dataclasses
import io
import json
import math
import operator
import os
import struct
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError, UsageError
from termtool.store.archive import FORMAT, Archive, Meta, digest_of
from termtool.store.scratch import clear_abandoned, refuse_overwrite, replacing, scratch_folder
from termtool.store.spool import Stream

_ALIGNMENT = 64
_PADDING_FIELD = 0xD935  # the zip extra field that Android's zipalign uses for the same purpose
_LOCAL_HEADER = 30 + 20 + 4  # the fixed part, the zip64 field, and the padding field's own header


class Writer:
    """Adds members to an .npz file that is being written."""

    def __init__(self, file: BinaryIO, archive: zipfile.ZipFile, scratch: Path) -> None:
        self.scratch = scratch
        self.summary: dict[str, int] = {}  # the figures that `info` shows
        self._file = file
        self._zip = archive

    def add(self, name: str, values: Array | Stream) -> None:
        if isinstance(values, Stream):
            shape, pieces = (values.length,), values.pieces
        else:
            shape, pieces = values.shape, [values]
        dtype = np.dtype(values.dtype)
        header = io.BytesIO()
        description = {"descr": dtype.str, "fortran_order": False, "shape": tuple(map(int, shape))}
        np.lib.format.write_array_header_1_0(header, description)
        member = zipfile.ZipInfo(f"{name}.npy")
        member.create_system = 3  # the default names the platform
        padding = -(self._file.tell() + _LOCAL_HEADER + len(member.filename)) % _ALIGNMENT
        member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
        with self._zip.open(member, "w", force_zip64=True) as out:
            out.write(header.getvalue())
            for piece in pieces:
                out.write(np.ascontiguousarray(piece, dtype).reshape(-1).view(np.uint8).data)
        assert member.file_size == header.tell() + math.prod(shape) * dtype.itemsize, name


class Output:
    """A file to be made, with the record of how: its kind, its options and its input.

    `command` is the termtool command line, without -i and -o, that makes it from `source`.
    """

    def __init__(
        self,
        path: str | Path,
        kind: str,
        options: Mapping[str, Any],
        source: Archive | None = None,
        command: Sequence[str] = (),
    ) -> None:
        self.path = Path(path)
        link = None
        if source:
            source.thorough = True
            relative = os.path.relpath(source.path.resolve(), self.path.resolve().parent)
            link = {"path": Path(relative).as_posix(), "kind": source.kind}
            link["digest"] = source.meta["digest"]
        record = {"kind": kind, "format": FORMAT, "options": options, "input": link}
        text = json.dumps({**record, "command": command}, default=operator.index)  # numpy's ints
        self._record: Meta = json.loads(text)
        self._refuse_to_destroy(source)

    def _refuse_to_destroy(self, source: Archive | None) -> None:
        if self.path.suffix.lower() != ".npz":
            raise UsageError(f"{self.path} must end in .npz; give -o another name")
        for archive in source.chain() if source else ():
            refuse_overwrite(self.path, filter(None, [archive.path, archive.input_path]))
        earlier = self._earlier()
        if earlier and earlier.kind != self._record["kind"]:
            raise UsageError(
                f"{self.path} is of kind {earlier.kind}; give -o another name, or delete it first"
            )

    def _earlier(self) -> Archive | None:
        try:
            return Archive(self.path) if self.path.is_file() else None
        except DataError:
            return None

    def is_current(self) -> bool:
        """Whether the file is there, whole, and made from the same input in the same way."""
        clear_abandoned(self.path.resolve().parent)
        earlier = self._earlier()
        if not earlier or any(earlier.meta[key] != value for key, value in self._record.items()):
            return False
        try:
            earlier.verify()
        except DataError:
            return False
        return True

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        with (
            scratch_folder(self.path) as scratch,
            replacing(self.path, scratch) as file,
            zipfile.ZipFile(file, "w") as archive,
        ):
            writer = Writer(file, archive, scratch)
            yield writer
            meta = {**self._record, "summary": writer.summary}
            meta["digest"] = digest_of(meta, archive.infolist())
            writer.add("meta", np.frombuffer(json.dumps(meta).encode(), np.uint8))


def flags_of(options: Any, where: Sequence[str] = ()) -> list[str]:
    """The command-line flags for the fields of an options dataclass that are not at default."""
    flags = [part for condition in where for part in ("--where", condition)]
    for field in dataclasses.fields(options):
        value = getattr(options, field.name)
        if value != field.default:
            flags.append(f"--{field.name.replace('_', '-')}")
            if value is not True:
                flags.append(",".join(value) if isinstance(value, list | tuple) else str(value))
    return flags
