"""Who may read a file that termtool writes: nobody who cannot read what it was made from."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

OPEN = 0o666  # the mode of a file that only the umask restricts


class Readers:
    """Narrows the `mode` of a new file at `output`, as its sources become known.

    A folder that others cannot enter makes its files private, unless the output lies in it too.
    """

    def __init__(self, output: Path) -> None:
        above = output.resolve().parents
        self.mode, self._seen = OPEN, set(map(str, above))
        folder = next(filter(os.path.exists, above)).stat()
        is_inherited = sys.platform in ("win32", "darwin") or folder.st_mode & stat.S_ISGID
        self._group = folder.st_gid if is_inherited else os.getegid()  # that of the new file

    def add(self, path: str) -> os.stat_result:
        """Take in the source at this path, and return its status."""
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            path = os.path.realpath(path)
            status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            self._narrow(status, stat.S_IRGRP, stat.S_IROTH)
            self._enter(os.path.dirname(path))
        return status

    def _enter(self, folder: str) -> None:
        if folder not in self._seen:
            real = Path(folder).resolve()
            for each in {*map(str, (real, *real.parents))} - self._seen:
                self._narrow(os.stat(each), stat.S_IXGRP, stat.S_IXOTH)
                self._seen.add(each)
            self._seen.add(folder)

    def _narrow(self, status: os.stat_result, for_group: int, for_others: int) -> None:
        if not status.st_mode & for_group:
            self.mode &= stat.S_IRWXU
        elif not status.st_mode & for_others:
            self.mode &= ~stat.S_IRWXO if status.st_gid == self._group else stat.S_IRWXU


def readable_as(sources: Iterable[str | Path], output: Path) -> int:
    """The mode of a new file that holds text from these files."""
    readers = Readers(output)
    for source in sources:
        with suppress(OSError):
            readers.add(str(source))
    return readers.mode


def keep_mode(earlier: Path, new: Path) -> None:
    """Give a new file the mode and the group of the one that it will replace, if there is one."""
    with suppress(OSError):  # there is no earlier file, or the file system has no modes
        status = earlier.stat()
        mode = stat.S_IMODE(status.st_mode)
        if sys.platform != "win32" and status.st_gid != new.stat().st_gid:
            try:
                os.chown(new, -1, status.st_gid)
            except OSError:  # the new group may then do only what anyone may
                mode = (mode & ~stat.S_IRWXG) | ((mode & stat.S_IRWXO) << 3)
        new.chmod(mode)
