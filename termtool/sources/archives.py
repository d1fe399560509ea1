"""The members of .zip and .tar archives."""

import os
import re
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError
from termtool.sources.files import SourceFile, check_expansion, opened

_Test = Callable[[tuple[str, ...]], bool]


class Member(NamedTuple):
    parts: tuple[str, ...]  # of its path
    name: str  # as the archive has it
    size: int
    copy: str | None  # the path of its bytes; "" if it is read in place, and None if it has none


def members_of(path: str, is_wanted: _Test, scratch: Path) -> list[Member]:
    """The files whose paths are wanted, in the order of those."""
    is_zip = path.lower().endswith(".zip")
    found = _zipped(path, is_wanted) if is_zip else _tarred(path, is_wanted, scratch)
    members = sorted(found, key=lambda member: member.parts)
    if any(one.parts == other.parts for one, other in pairwise(members)):
        raise DataError(f"{path} holds two files of one name; unpack it and rename one")
    return members


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def _zipped(path: str, is_wanted: _Test) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
    check_expansion(path, os.path.getsize(path), sum(member.file_size for member in members))
    for member in members:
        if is_wanted(parts := _parts(_true_name(member))):
            yield Member(parts, member.filename, member.file_size, "")


def _true_name(member: zipfile.ZipInfo) -> str:
    """Info-ZIP's extra field has the name, while its CRC is that of the plain one."""
    plain = member.orig_filename.encode("utf-8" if member.flag_bits & 0x800 else "cp437")
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        value, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == 0x7075 and value.startswith(struct.pack("<BL", 1, zlib.crc32(plain))):
            return value[5:].decode(errors="replace")
    try:
        return plain.decode()  # macOS writes UTF-8 without saying so
    except UnicodeError:
        return member.orig_filename


def _tarred(path: str, is_wanted: _Test, scratch: Path) -> Iterator[Member]:
    """A .tar can be read only from its start, so its files are copied, under names of our own."""
    import tarfile

    folder, packed, unpacked = tempfile.mkdtemp(dir=scratch), os.path.getsize(path), 0
    with opened(SourceFile(path, "", "", path, None, packed, False)) as stream:
        try:
            with tarfile.open(
                fileobj=stream, mode="r|", encoding="utf-8", errors="backslashreplace"
            ) as archive:
                for number, member in enumerate(archive):
                    check_expansion(path, packed, unpacked := unpacked + member.size)
                    if member.isdir() or not is_wanted(parts := _parts(member.name)):
                        continue
                    copy = None
                    if content := member.isfile() and archive.extractfile(member):
                        with open(copy := os.path.join(folder, str(number)), "wb") as file:
                            shutil.copyfileobj(content, file)
                    yield Member(parts, member.name, member.size, copy)
                # The library takes a damaged header, or the end of the file, for the last block.
                rest = archive.fileobj
                if rest.tell() < archive.offset + tarfile.BLOCKSIZE:
                    raise EOFError("the archive is cut short")
                while piece := rest.read(1 << 16):
                    if piece.strip(b"\0"):
                        raise OSError("a header of the archive is damaged")
        except tarfile.TarError as error:
            raise OSError(str(error)) from None
