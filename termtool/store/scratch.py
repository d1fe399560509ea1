"""Scratch folders beside an output, and the atomic step from there into place."""

import errno
import io
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from termtool.base.errors import DataError, UsageError
from termtool.parallel.background import background

_PREFIX, _TEMPORARY = ".termtool-tmp-", "termtool-work-"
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
    folder = None
    try:
        if output.exists() and not output.is_file():
            raise UsageError(f"{output} is not a regular file; give -o the name of one")
        parent = output.resolve().parent
        parent.mkdir(parents=True, exist_ok=True)
        clear_abandoned(parent)
        with _new_folder(parent) as folder:
            yield folder
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _explained(error, output, folder) from None


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A folder for work that has no output. A mapped file may outlive it."""
    import tempfile  # a look-up seldom needs it

    try:
        with tempfile.TemporaryDirectory(prefix=_TEMPORARY, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise _temporary_fault(error) from None


def _temporary_fault(error: OSError) -> DataError:
    import tempfile

    return DataError(
        f"cannot write temporary files in {tempfile.gettempdir()}: {error.strerror}; "
        f"{_REMEDIES.get(error.errno or 0, 'check that folder')}, or set TMPDIR to another folder"
    )


def is_scratch(path: str | Path) -> bool:
    return _PREFIX in str(path)


def _explained(error: OSError, output: Path, scratch: Path | None) -> Exception:
    """Not every failure on the way to an output is the output's."""
    if error.errno == errno.ENOMEM:
        return MemoryError()
    cause, culprit = error.strerror or error, error.filename
    if scratch and isinstance(culprit, str | Path) and not is_scratch(culprit):
        return DataError(f"cannot read {culprit}: {cause}; check the path")
    if _TEMPORARY in str(output):
        return _temporary_fault(error)
    remedy = _REMEDIES.get(error.errno or 0, "check the path")
    return DataError(
        f"cannot write {output}: {cause}; {remedy}, or choose another place with --dir or -o"
    )


@contextmanager
def _new_folder(parent: Path) -> Iterator[Path]:
    while True:  # another run may clear the folder in the moment before it is locked
        folder = parent / f"{_PREFIX}{os.urandom(6).hex()}"
        folder.mkdir()
        with _claimed(folder, without_locks=True) as ours:
            if ours and folder.exists():
                yield folder
                return


def clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders of runs that were killed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        # Where there are no locks, an abandoned folder cannot be told from one in use.
        with suppress(OSError), _claimed(folder, without_locks=False):
            pass


@contextmanager
def _claimed(folder: Path, *, without_locks: bool) -> Iterator[bool]:
    """Whether the folder is ours, by a lock that the system frees however its holder ends.

    If it is, it is removed afterwards. `without_locks` is the answer where there are no locks.
    """
    ours = False
    try:
        with ExitStack() as stack:
            with suppress(BlockingIOError, FileNotFoundError):
                ours = _lock(stack.enter_context(open(folder / "lock", "ab"))) or without_locks
            if ours:
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield ours
    finally:
        if ours and sys.platform == "win32":  # the lock's file could not go while it was open
            shutil.rmtree(folder, ignore_errors=True)


def _lock(file: BinaryIO) -> bool:
    """False if the file system has no locks, and BlockingIOError if another run has this one."""
    try:
        if sys.platform == "win32":
            import msvcrt

            try:
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            except PermissionError:
                raise BlockingIOError from None
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


@contextmanager
def replacing(output: Path, scratch: Path) -> Iterator[BinaryIO]:
    """A file that takes the output's place only once it is whole and on disk.

    Readers that have the old file mapped keep it, except on Windows, which will not replace it.
    """
    partial = scratch / "output"
    if sys.platform == "win32" and output.exists():
        _rename(output, output, os.rename)  # fails if it is open: better now than after the work
    with open(partial, "wb") as file:
        with _syncing(file):
            yield file
        file.flush()
        os.fsync(file.fileno())
    _rename(partial, output, os.replace)


def _rename(old: Path, output: Path, rename: Callable[[Path, Path], None]) -> None:
    try:
        rename(old, output.resolve())
    except OSError as error:
        if sys.platform == "win32" and isinstance(error, PermissionError):
            raise DataError(
                f"cannot replace {output}: it is open in a program, or read-only; close it "
                "(in Python, with close() or a `with` block), or give -o another name"
            ) from None
        raise OSError(error.errno, error.strerror) from None  # the output's fault, by any name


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


def relative_path(path: Path, folder: Path) -> str:
    """The way from a folder to a file, with /. On Windows none leads to another drive, so a file
    there is named in full."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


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
