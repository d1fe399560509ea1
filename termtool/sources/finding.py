"""Finding the files to index, and the id of each."""

import errno
import glob
import os
import posixpath
import re
import stat
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from termtool.base.errors import DataError, UsageError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources import skips as reasons
from termtool.sources.cache import CACHE_FOLDER
from termtool.sources.decoding import decode, marked_encoding, too_large
from termtool.sources.files import ARCHIVE_ERRORS, STREAMED_KINDS, SourceFile, check_expansion
from termtool.sources.options import SourceOptions
from termtool.sources.readers.formats import FORMATS, NEVER_TEXT, extension_of, is_known, kind_of
from termtool.sources.readers.plain import apparent_extension
from termtool.sources.skips import Skips


def _readable(name: str) -> str:
    """A file name as text, whatever the locale made of it."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


def _is_hidden_or_ours(name: str) -> bool:
    ours = name in ("termtool-out", "termtool.yaml") or name.endswith(".npz")
    # Word keeps ~$name.docx beside a file that is open.
    return ours or name.startswith((".", "~$")) or name == "__MACOSX"


def expanded(paths: Iterable[Path]) -> list[Path]:
    """Each path once, with wildcards filled in: configs and the shells of Windows leave them."""
    return list(dict.fromkeys(chain.from_iterable(map(_matching, paths))))


def _matching(source: Path) -> list[Path]:
    if source == Path("/dev/stdin"):
        return [Path("-")]
    if re.search(r"[*?]", str(source)) and not os.path.lexists(source):
        return list(map(Path, sorted(glob.glob(str(source), recursive=True)))) or [source]
    return [source]


def _location(file: SourceFile) -> str:
    return os.path.join(file.path, file.member) if file.member else file.path


def _stem(path: str) -> str:
    return os.path.splitext(path[:-3] if path.lower().endswith(".gz") else path)[0]


def listed_paths(data: bytes) -> list[Path]:
    """The paths in the output of `find`, with or without -print0."""
    # File names are bytes, in no encoding, unless an editor has saved the list with a mark.
    marked = marked_encoding(data)
    text = data.decode(marked, "replace") if marked else os.fsdecode(data)
    names = text.split("\0") if "\0" in text else map(str.strip, re.split("[\r\n]", text))
    return [Path(name) for name in names if name]


@dataclass
class Finder:
    """Lists source files in a fixed order, and tells `skips` of those that it cannot use."""

    skips: Skips
    scratch: Path
    options: SourceOptions
    ignored: frozenset[str] = frozenset()  # real paths: the metadata tables

    def find(self, sources: Iterable[Path], listed: Iterable[Path] = ()) -> list[SourceFile]:
        sources = expanded(sources)
        if len(sources) > 1:  # the shell's * has picked up the metadata table too
            sources = [source for source in sources if os.path.realpath(source) not in self.ignored]
        by_name: dict[str, SourceFile] = {}
        seen = set()
        for file in chain(*map(self._source, sources), *map(self._listed, sorted(set(listed)))):
            if (file.path, file.member) in seen:  # sources that overlap
                continue
            seen.add((file.path, file.member))
            first = by_name.setdefault(file.name, file)
            if first is not file and not os.path.samefile(first.path, file.path):
                raise DataError(
                    f"{first.path} and {file.path} would both have the id {file.name}; "
                    "pass --root DIR to take ids from a folder above both"
                )
        return self._unconverted(list(by_name.values()))

    def _unconverted(self, files: list[SourceFile]) -> list[SourceFile]:
        """Leave out a.pdf if a.txt or a.pdf.txt beside it is read, or its words count twice.

        An empty copy, as a failed conversion leaves, does not count.
        """
        if not any(FORMATS[file.kind].copies for file in files):
            return files
        present = {(_stem(_location(file)), extension_of(file.name)) for file in files if file.size}
        kept = []
        for file in files:
            location = _location(file)
            for extension in FORMATS[file.kind].copies.split():
                if present & {(location, extension), (_stem(location), extension)}:
                    self.skips.skip(file.name, reasons.CONVERTED.format(extension))
                    break
            else:
                kept.append(file)
        return kept

    def _listed(self, listed: Path) -> Iterator[SourceFile]:
        path, here = Path(os.path.abspath(listed)), Path.cwd()
        if os.path.isdir(path) or os.path.realpath(path) in self.ignored:
            return  # `find` lists a folder, and then its files
        if CACHE_FOLDER in path.parts:  # outside the working folder, its id would not show that
            return
        name = self._name(path, here if here in path.parents else path.parent)
        if not any(map(_is_hidden_or_ours, name.split("/"))) and self._selected(name):
            yield from self._file(str(path), name, any_type=True)

    def _name(self, path: Path, base: Path) -> str:
        """The path under --root, or else under `base`; '' for the folder itself."""
        base = Path(os.path.abspath(self.options.root)) if self.options.root else base
        if not path.is_relative_to(base):
            raise UsageError(
                f"{path} is not under --root {self.options.root}; choose a folder above it"
            )
        return _readable("/".join(path.relative_to(base).parts))

    def _source(self, source: Path) -> Iterator[SourceFile]:
        path = Path(os.path.abspath(source))
        if str(source) == "-" or path.is_fifo():
            yield self._piped(source)
        elif not path.exists():
            raise DataError(f"{source} does not exist; give a folder or a file of texts")
        elif path.is_dir():
            yield from self._folder(str(path), self._name(path, path), ())
        elif path.suffix.lower() == ".zip":
            yield from self._zip(str(path), self._name(path, path))
        else:
            for file in self._file(str(path), self._name(path, path.parent), any_type=True):
                yield file._replace(named=True)

    def _piped(self, source: Path) -> SourceFile:
        """A pipe can be read only once, so it is copied. It has no extension to tell its kind."""
        name = "stdin" if str(source) == "-" else source.name
        copy = self.scratch / f"piped-{name}"
        self.skips.met.add("--read-as")
        with sys.stdin.buffer if str(source) == "-" else open(source, "rb") as pipe:
            piece = pipe.read(1 << 20)
            extension = self.options.read_as or apparent_extension(piece, self.options.text_field)
            kind = kind_of(f"{name}.{extension}", self.options, any_type=True) or "text"
            with open(copy, "ab") as out:
                while piece:
                    out.write(piece)
                    if kind not in STREAMED_KINDS and out.tell() > MAX_DOCUMENT_BYTES:
                        raise too_large(name)
                    piece = pipe.read(1 << 20)
        return SourceFile(name, "", kind, str(copy), None, copy.stat().st_size, named=True)

    def _folder(self, path: str, prefix: str, above: tuple[str, ...]) -> Iterator[SourceFile]:
        real = os.path.realpath(path)
        if any(Path(folder).is_relative_to(real) for folder in above):
            self.skips.skip(prefix, reasons.LINK_LOOP)
            return
        try:
            entries = sorted(os.listdir(path), key=os.fsencode)
        except OSError as error:
            self.skips.skip(prefix or path, reasons.unreadable(error))
            return
        for entry in entries:
            if _is_hidden_or_ours(entry) or os.path.join(real, entry) in self.ignored:
                continue
            child, name = os.path.join(path, entry), posixpath.join(prefix, _readable(entry))
            if os.path.isdir(child):
                yield from self._folder(child, name, (*above, real))
            elif self._selected(name) or entry.lower().endswith(".zip"):
                yield from self._file(child, name, any_type=bool(self.options.glob))

    def _selected(self, name: str) -> bool:
        """A pattern matches the id or the file name, in any letter case; * also matches /."""
        names = name.lower(), posixpath.basename(name).lower()
        fitting = [
            f"--glob {pattern}"
            for pattern in self.options.glob
            for spelt in {pattern.lower(), pattern.lower().replace("\\", "/")}
            if any(fnmatchcase(each, spelt.replace("**/", "*")) for each in names)
        ]
        self.skips.met.update(fitting)
        return bool(fitting) or not self.options.glob

    def _file(self, path: str, name: str, any_type: bool) -> Iterator[SourceFile]:
        try:
            status = os.stat(path)
        except OSError as error:
            gone = reasons.BROKEN_LINK if os.path.islink(path) else reasons.MISSING
            known = {errno.ENOENT: gone, errno.ELOOP: reasons.LINK_LOOP}
            self.skips.skip(name, known.get(error.errno or 0, reasons.unreadable(error)))
            return
        if not stat.S_ISREG(status.st_mode):
            self.skips.skip(name, reasons.SPECIAL)
        elif name.lower().endswith(".zip"):
            yield from self._zip(path, name)
        elif kind := self._kind(name, status.st_size, any_type):
            folder = sys.intern(_readable(os.path.basename(os.path.dirname(path))))
            yield SourceFile(name, folder, kind, path, None, status.st_size, named=False)

    def _zip(self, path: str, prefix: str) -> Iterator[SourceFile]:
        try:
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
        except ARCHIVE_ERRORS as error:
            self.skips.skip(prefix or _readable(os.path.basename(path)), reasons.unreadable(error))
            return
        check_expansion(path, os.path.getsize(path), sum(member.file_size for member in members))
        by_parts = {tuple(_member_parts(member)): member for member in members}
        if len(by_parts) < len(members):
            raise DataError(f"{path} holds two files of one name; unpack it and rename one")
        for parts, member in sorted(by_parts.items(), key=lambda item: item[0]):
            name = posixpath.join(prefix, *parts)
            if any(map(_is_hidden_or_ours, parts)) or not self._selected(name):
                continue
            if kind := self._kind(name, member.file_size, bool(self.options.glob)):
                folder = parts[-2] if len(parts) > 1 else _readable(Path(path).stem)
                yield SourceFile(name, folder, kind, path, member.filename, member.file_size, False)

    def _kind(self, name: str, size: int, any_type: bool) -> str | None:
        kind = kind_of(name, self.options, any_type)
        if self.options.read_as and not is_known(name):
            self.skips.met.add("--read-as")
        if kind is None:
            self.skips.skip(name, NEVER_TEXT.get(extension_of(name), reasons.UNSUPPORTED))
        elif kind not in STREAMED_KINDS and size > MAX_DOCUMENT_BYTES:
            if not FORMATS[kind].reader.startswith("publications."):
                raise too_large(name)
            self.skips.skip(name, reasons.OVERSIZED)
            return None
        return kind


def _member_parts(member: zipfile.ZipInfo) -> list[str]:
    name = member.orig_filename
    if not (name.isascii() or member.flag_bits & 0x800):  # macOS writes UTF-8 without saying so
        name = decode(name.encode("cp437"), "cp437").text
    name = _unicode_path(member) or name
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]


def _unicode_path(member: zipfile.ZipInfo) -> str | None:
    """The name in Info-ZIP's extra field, which holds while its CRC is that of the plain name."""
    plain = member.orig_filename.encode("utf-8" if member.flag_bits & 0x800 else "cp437")
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        value, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == 0x7075 and value.startswith(struct.pack("<BL", 1, zlib.crc32(plain))):
            return value[5:].decode(errors="replace")
    return None
