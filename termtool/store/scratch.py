"""Private scratch folders, and the atomic step from one of them into place."""

import errno
import io
import os
import shutil
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

from termtool.base.errors import DataError, UsageError
from termtool.parallel.background import background
from termtool.store.privacy import OPEN, keep_mode, readable_as

_BESIDE, _TEMPORARY = ".termtool-tmp-", "termtool-temp-"  # how the folders' names start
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
def scratch_folder(output: Path, *, may_be_current: bool = False) -> Iterator[Path]:
    """A folder on the output's file system. After a kill, the next run removes it.

    If the output `may_be_current`, and so need not be written, its folder may be read-only.
    """
    folder, parent = None, output.resolve().parent
    try:
        if output.exists() and not output.is_file():
            raise UsageError(f"{output} is not a regular file; give -o the name of one")
        parent.mkdir(parents=True, exist_ok=True)
        elsewhere = may_be_current and not os.access(parent, os.W_OK)
        with temporary_folder() if elsewhere else _new_folder(parent, _BESIDE) as folder:
            yield folder
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _explained(error, output, folder) from None


def refuse_read_only(output: Path) -> None:
    """Fail before the work, and not after it, if an output's folder cannot be written."""
    with scratch_folder(output):
        pass


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """The same for work that has no output. A mapped file may outlive it."""
    import tempfile  # a look-up seldom needs it

    parent = Path(tempfile.gettempdir())
    try:
        with _new_folder(parent, _TEMPORARY) as folder:
            yield folder
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise DataError(
            f"cannot write temporary files in {parent}: {error.strerror}; "
            f"{_REMEDIES[error.errno]}, or set TMPDIR to another folder"
        ) from None


def is_scratch(path: str | Path) -> bool:
    return _BESIDE in str(path) or _TEMPORARY in str(path)


def _explained(error: OSError, output: Path, scratch: Path | None) -> Exception:
    """Not every failure on the way to an output is the output's."""
    if error.errno == errno.ENOMEM:
        return MemoryError()
    cause, culprit = error.strerror or error, error.filename
    if scratch and isinstance(culprit, str | Path) and not is_scratch(culprit):
        return DataError(f"cannot read {culprit}: {cause}; check the path")
    if _TEMPORARY in str(output):  # `temporary_folder` explains it
        return error
    remedy = _REMEDIES.get(error.errno or 0, "check the path")
    return DataError(
        f"cannot write {output}: {cause}; {remedy}, or choose another place with --dir or -o"
    )


@contextmanager
def _new_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """Its lock says that it is in use, and the system frees that however the process ends."""
    clear_abandoned(parent)
    while True:  # another run may clear the folder in the moment before it is locked
        folder = parent / f"{prefix}{os.urandom(8).hex()}"
        folder.mkdir(stat.S_IRWXU)
        with _claimed(folder, without_locks=True) as is_ours:
            if is_ours and folder.exists():
                yield folder
                return


def clear_abandoned(parent: Path) -> None:
    """Remove the scratch folders of runs that were killed."""
    for folder in *parent.glob(f"{_BESIDE}*"), *parent.glob(_TEMPORARY + 16 * "[0-9a-f]"):
        if not folder.is_symlink():
            # Where there are no locks, an abandoned folder cannot be told from one in use.
            with suppress(OSError), _claimed(folder, without_locks=False):
                pass


@contextmanager
def _claimed(folder: Path, *, without_locks: bool) -> Iterator[bool]:
    """Whether the folder's lock is ours. If it is, the folder is removed afterwards."""
    is_ours = False
    try:
        with ExitStack() as stack:
            with suppress(FileNotFoundError):
                is_ours = _lock(stack.enter_context(open(folder / "lock", "ab")), without_locks)
            if is_ours:
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield is_ours
    finally:
        if is_ours and sys.platform == "win32":  # the lock's file could not go while it was open
            shutil.rmtree(folder, ignore_errors=True)


def _lock(file: BinaryIO, without_locks: bool) -> bool:
    """Whether the lock was free. `without_locks` is the answer on a file system that has none."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        return without_locks
    return True


@contextmanager
def replacing(
    output: Path, scratch: Path, sources: Iterable[str | Path] = (), mode: int = OPEN
) -> Iterator[BinaryIO]:
    """A file that takes the output's place only once it is whole and on disk.

    It keeps the mode of the file that it replaces. A new one has at most `mode`, and is no more
    readable than the `sources` of its text. Readers that have the old file mapped keep it, except
    on Windows, which will not replace it.
    """
    new, opener = scratch / "output", partial(os.open, mode=mode & readable_as(sources, output))
    if sys.platform == "win32" and output.exists():
        _rename(output, output, os.rename)  # fails if it is open: better now than after the work
    with open(new, "wb", opener=opener) as file:
        with _syncing(file):
            yield file
        file.flush()
        os.fsync(file.fileno())
    keep_mode(output, new)
    _rename(new, output, os.replace)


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
def text_file(output: Path, sources: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """A UTF-8 file that is written in the same safe way."""
    if output.suffix.lower() == ".npz":
        raise UsageError(f"{output} would hold text, not arrays; give -o another extension")
    with scratch_folder(output) as scratch, replacing(output, scratch, sources) as file:
        stream = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        yield stream
        stream.detach()
