"""Writing termtool's .npz files: reproducible and atomic."""

import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError
from termtool.parallel.background import Later, background
from termtool.store.absent_keys import completed
from termtool.store.archive import (
    BLOCKS,
    CHECKSUMS,
    COMPACT_FORMAT,
    PLAIN_FORMAT,
    TABLE,
    Archive,
    Meta,
    digest_of,
)
from termtool.store.layout import ZipLayout
from termtool.store.ledger import Ledger, keep_newer
from termtool.store.packing import Packer
from termtool.store.privacy import readable_as
from termtool.store.scratch import (
    clear_abandoned,
    refuse_overwrite,
    refuse_read_only,
    relative_path,
    replacing,
    scratch_folder,
)
from termtool.store.spool import Stream

# Hears why a file must be made again, or None if it is up to date, before anything is written.
on_verdict: ContextVar[Callable[[str | None], object]] = ContextVar("verdict", default=lambda _: 0)


class Writer:
    """Adds members to an .npz file that is being written.

    If it `packs`, it compresses the streams of integers, which are the members that grow with the
    text. Arrays that fit in memory are stored as they are.
    """

    def __init__(self, layout: ZipLayout, scratch: Path, later: Later, packs: bool) -> None:
        self.scratch = scratch
        self.summary: dict[str, int] = {}  # the figures that `info` shows
        self.reserve = layout.reserve
        self._later, self._packs = later, packs
        self._packers: dict[str, Packer] = {}

    def add(self, name: str, values: Array | Stream) -> None:
        if isinstance(values, Stream):
            append, pieces = self._open(name, values)
            for piece in pieces:
                append(piece)
        else:
            self.reserve(name, values.dtype, *values.shape).append(values)

    def add_meanwhile(self, name: str, values: Stream) -> None:
        """Like `add`, but in the background, for a copy that nothing else waits for."""
        self._later(*self._open(name, values))

    def _open(self, name: str, values: Stream) -> tuple[Callable[[Array], None], Iterable[Array]]:
        """A function that stores the next piece of a member, and the pieces to call it with."""
        if self._packs and np.dtype(values.dtype).kind in "iu":
            packer = self._packers[name] = Packer(values, self.scratch)
            return packer.add, packer.blocks()
        return self.reserve(name, values.dtype, values.length).append, values.pieces

    def finish_packing(self) -> Meta:
        """Copy in the compressed members, now that their sizes are known, and describe them."""
        self._packs = False
        for name, packer in self._packers.items():
            self.add(name + TABLE, packer.table())
            self.add(name + BLOCKS, packer.packed.stream())
        return {name: packer.description() for name, packer in self._packers.items()}


class Output:
    """A file to be made, with the record of how: its kind, its options and its input.

    `command` is the termtool command line, without -i and -o, that makes it from `source`.
    `reads` names any other files that go into it, such as a stop file.
    A new file is no more readable than all those, or else has the `mode` that is given.
    If the options have `compact`, the file is of format 2.
    """

    def __init__(
        self,
        path: str | Path,
        kind: str,
        options: Mapping[str, Any],
        source: Archive | None = None,
        command: Sequence[str] = (),
        reads: Iterable[str | Path | None] = (),
        mode: int | None = None,
    ) -> None:
        self.path, self._source = Path(path), source
        self._reads = [path for path in reads if path]
        self._inputs = [*self._reads, source.path] if source else self._reads
        self._mode = readable_as(self._inputs, self.path) if mode is None else mode
        link = None
        if source:
            link = {"path": relative_path(source.path, self.path.resolve().parent)}
            link["kind"] = source.kind
            link["digest"] = source.meta["digest"]
        # Other kinds may inherit the option with their input's record, and are plain all the same.
        compact = options.get("compact") and kind in ("index", "tfidf", "ppmi")
        self._packs = bool(compact) and kind == "index"  # a matrix has to stay one that scipy opens
        version = COMPACT_FORMAT if compact else PLAIN_FORMAT
        options = completed(kind, dict(options), source.kind if source else None)
        record = {"kind": kind, "format": version, "options": options, "input": link}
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
            return Archive(self.path, stale_ok=True) if self.path.is_file() else None
        except DataError:
            return None

    def is_current(self) -> bool:
        """Whether the file is there, whole, and made from the same input in the same way."""
        reason = self._why_outdated()
        on_verdict.get()(reason)
        clear_abandoned(self.path.resolve().parent)
        if reason:
            refuse_read_only(self.path)
        else:
            self._record_inputs()
        return not reason

    def _why_outdated(self) -> str | None:
        earlier = self._earlier()
        if not earlier:
            return "it is damaged" if self.path.exists() else "it does not exist"
        if earlier.meta["input"] != self._record["input"]:
            return "its input has changed"
        old, new = earlier.meta["options"], self._record["options"]
        changed = sorted(key for key in {*old, *new} if old.get(key) != new.get(key))
        if changed:
            return f"changed: {', '.join(changed).replace('_', '-')}"
        if any(earlier.meta[key] != self._record[key] for key in ("format", "command")):
            return "it was made by another command"
        try:
            earlier.verify()
        except DataError:
            return "it is damaged"
        return None

    def _record_inputs(self) -> None:
        if self._record["kind"] != "rows":  # these are a result, which nothing is made from
            Ledger(self.path.resolve().parent).record(self.path, files=self._reads)
        keep_newer(self.path, self._inputs)

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        on_verdict.get()("it is always written anew")  # unless `is_current` has given a reason
        path = self.path
        with scratch_folder(path) as scratch, replacing(path, scratch, mode=self._mode) as file:
            layout = ZipLayout(file)
            sparing = self._source.cache.for_a_stage() if self._source else nullcontext()
            with sparing, background() as later:
                writer = Writer(layout, scratch, later, self._packs)
                yield writer
            meta = {**self._record, "summary": writer.summary}
            if self._packs:
                meta["packed"] = writer.finish_packing()
            if meta["kind"] != "rows":  # these are read whole, and have a member for each column
                writer.add(CHECKSUMS, layout.checksums())
            meta["digest"] = digest_of(meta, layout.entries)
            writer.add("meta", np.frombuffer(json.dumps(meta).encode(), np.uint8))
            layout.finish()
        self._record_inputs()
