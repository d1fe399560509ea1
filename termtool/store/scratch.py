"""Scratch folders beside an output, and the atomic step from there into place."""

import errno
import io
import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from termtool.errors import DataError, UsageError
from termtool.parallel.background import background

_PREFIX = ".termtool-tmp-"
_SYNC_SECONDS = 0.03
_REMEDIES = {
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some space",
    errno.EFBIG: "raise the limit on file size",
    errno.EACCES: "change the folder's permissions",
    errno.EPERM: "change the folder's permissions",
    errno.EROFS: "mount it for writing",
}


@contextmanager
def scratch_folder(output: Path) -> Iterator[Path]:
    """A folder on the output's file system. After a kill, the next run removes it."""
    try:
        if output.exists() and not output.is_file():
            raise UsageError(f"{output} is not a regular file; give -o the name of one")
        parent = output.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned(parent)
        with ExitStack() as stack:
            while True:  # another run may clear the folder in the moment before it is locked
                folder = parent / f"{_PREFIX}{os.urandom(6).hex()}"
                folder.mkdir()
                if stack.enter_context(_locked(folder)) and folder.exists():
                    break
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield folder
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, "check the path")
        raise DataError(
            f"cannot write {output}: {error.strerror or error}; {remedy}, "
            "or choose another place with --dir or -o"
        ) from None


def clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders of runs that were killed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with _locked(folder) as ours:
            if ours:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Try to take the folder's lock, which the system frees however its holder ends."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(open(folder / "lock", "ab"))
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            ours = True
        except (BlockingIOError, FileNotFoundError, PermissionError):
            ours = False
        yield ours


@contextmanager
def replacing(output: Path, scratch: Path) -> Iterator[BinaryIO]:
    """A file that takes the output's place only once it is whole and on disk.

    Readers that have the old file mapped keep it.
    """
    partial = scratch / "output"
    with open(partial, "wb") as file:
        with _syncing(file):
            yield file
        file.flush()
        os.fsync(file.fileno())
    os.replace(partial, output.resolve())


@contextmanager
def _syncing(file: BinaryIO) -> Iterator[None]:
    """Keep the disk busy while the file grows, so that the last fsync has little to wait for."""
    done = threading.Event()

    def at_intervals() -> Iterator[int]:
        while not done.wait(_SYNC_SECONDS):
            yield file.fileno()

    with background() as later:  # it raises a failed sync, which the system reports only once
        try:
            later(os.fsync, at_intervals())
            yield
        finally:
            done.set()


def refuse_overwrite(output: Path, inputs: Iterable[str | Path]) -> None:
    if output.exists():
        for path in inputs:
            with suppress(OSError):
                if os.path.samefile(output, path):
                    raise UsageError(f"{output} is one of the inputs; give -o another name")


@contextmanager
def text_file(output: Path) -> Iterator[TextIO]:
    """A UTF-8 file that is written in the same safe way."""
    if output.suffix.lower() == ".npz":
        raise UsageError(f"{output} would hold text, not arrays; give -o another extension")
    with scratch_folder(output) as scratch, replacing(output, scratch) as file:
        stream = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        yield stream
        stream.detach()
