"""Finding the files to index, and the id of each."""

import errno
import glob
import os
import posixpath
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from termtool.base.errors import DataError, UsageError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources import skips as reasons
from termtool.sources.archives import members_of
from termtool.sources.cache import CACHE_FOLDER
from termtool.sources.decoding import decode, too_large
from termtool.sources.files import (
    ARCHIVE_ERRORS,
    STREAMED_KINDS,
    SourceFile,
    is_hidden_or_ours,
    opened,
)
from termtool.sources.formats import (
    ARCHIVES,
    FORMATS,
    KINDS,
    OTHER_OFFICE,
    extension_of,
    is_known,
    kind_of,
    stem_and_extension,
)
from termtool.sources.options import SourceOptions
from termtool.sources.readers.plain import apparent_extension, kind_of_text
from termtool.sources.readers.streams import is_copy, stream_documents
from termtool.sources.skips import Skips

CODES_MARKER = ".termtool-codes"  # in a folder whose .csv files are coded hits, and no sources
_HEAD = 1 << 16  # bytes, by which a file's format is told
_LONG_TEXT = 2 << 20  # so long a text may be a mailbox that has to be read in pieces


def _readable(name: str) -> str:
    """A file name as text, whatever the locale made of it."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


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


def listed_paths(data: bytes) -> list[Path]:
    """The paths in the output of `find`, with or without -print0."""
    # File names are bytes, in no encoding, unless an editor has saved the list with a mark.
    is_marked = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
    text = decode(data) if is_marked else os.fsdecode(data)
    names = text.split("\0") if "\0" in text else map(str.strip, re.split("[\r\n]", text))
    return [Path(name) for name in names if name]


@dataclass
class Finder:
    """Lists source files in a fixed order, and tells `skips` of those that it cannot use."""

    skips: Skips
    scratch: Path
    options: SourceOptions
    ignored: frozenset[str] = frozenset()  # real paths: the metadata tables
    _found: dict[Path, list[SourceFile]] = field(default_factory=dict)  # by source

    def find(self, sources: Iterable[Path], listed: Iterable[Path] = ()) -> list[SourceFile]:
        sources = expanded(sources)
        if len(sources) > 1:  # the shell's * has picked up the metadata table too
            sources = [source for source in sources if os.path.realpath(source) not in self.ignored]
        by_name: dict[str, SourceFile] = {}
        seen = set()
        self._found = {source: list(self._source(source)) for source in sources}
        for file in chain(*self._found.values(), *map(self._listed, sorted(set(listed)))):
            if (file.path, file.member) in seen:  # sources that overlap
                continue
            seen.add((file.path, file.member))
            first = by_name.setdefault(file.name, file)
            if first is not file and not os.path.samefile(first.path, file.path):
                raise DataError(
                    f"{first.path} and {file.path} would both have the id {file.name}; "
                    "pass --root DIR to take ids from a folder above both"
                )
        return list(self._with_twins(list(by_name.values())))

    def refuse_empty_sources(self, read: Iterable[SourceFile]) -> None:
        """Each source must have given a document, lest a share that is not mounted go unseen.

        `read` are the files that gave any. A lone file that was skipped for a fault or for its
        type has its own warning, since the shell's * names such files too.
        """
        paths = {file.path for file in read}
        skipped = {name for name, reason in self.skips.pairs() if reason != reasons.NO_ROWS}
        for source, files in self._found.items():
            if source.is_dir() or extension_of(source.name) in ARCHIVES:
                is_excused = is_hidden_or_ours(source.name) or (source / CODES_MARKER).exists()
            else:
                is_excused = all(file.name in skipped for file in files)
            if not is_excused and paths.isdisjoint(file.path for file in files):
                raise DataError(
                    f"no documents in {source}; check the path, and --glob if you gave one, "
                    "or take it out of the sources"
                )

    def _with_twins(self, files: list[SourceFile]) -> Iterator[SourceFile]:
        """Pair a.pdf with a.txt or a.pdf.txt beside it, lest the same words count twice.

        A worker compares the two when it has read the first. Streams are compared here.
        """
        wanted = {each for file in files for each in FORMATS[file.kind].copies.split()}
        present = {stem_and_extension(_location(file)): file for file in files} if wanted else {}
        for file in files:
            places = (
                (stem, extension)
                for extension in FORMATS[file.kind].copies.split()
                for stem in (_location(file), stem_and_extension(_location(file))[0])
            )
            twin = next(filter(None, map(present.get, places)), None)
            if twin is None or twin is file:
                yield file
            elif file.kind not in STREAMED_KINDS:
                yield file._replace(twin=twin)
            elif is_copy(
                stream_documents(file, self.options, Skips(self.options)), twin, self.options
            ):
                self.skips.skip(file.name, reasons.CONVERTED)
            else:
                yield file

    def _listed(self, listed: Path) -> Iterator[SourceFile]:
        path, here = Path(os.path.abspath(listed)), Path.cwd()
        if os.path.isdir(path) or os.path.realpath(path) in self.ignored:
            return  # `find` lists a folder, and then its files
        if CACHE_FOLDER in path.parts:  # outside the working folder, its id would not show that
            return
        name = self._name(path, here if here in path.parents else path.parent)
        if not any(map(is_hidden_or_ours, name.split("/"))) and self._selected(name):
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
        elif extension_of(path.name) in ARCHIVES:
            yield from self._archive(str(path), self._name(path, path))
        else:
            for file in self._file(str(path), self._name(path, path.parent), any_type=True):
                yield file._replace(named=True)

    def _piped(self, source: Path) -> SourceFile:
        """A pipe can be read only once, so it is copied. It has no extension to tell its kind."""
        name = "stdin" if str(source) == "-" else source.name
        copy = self.scratch / f"piped-{name}"
        self.skips.meet("--read-as")
        with sys.stdin.buffer if str(source) == "-" else open(source, "rb") as pipe:
            piece = pipe.read(1 << 20)
            kind = self._apparent_kind(piece)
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
            entries = sorted(os.scandir(path), key=lambda entry: os.fsencode(entry.name))
        except OSError as error:
            self.skips.skip(prefix or path, reasons.unreadable(error))
            return
        start = posixpath.join(prefix, "")
        for entry in entries:
            if is_hidden_or_ours(entry.name):
                continue
            if self.ignored and os.path.join(real, entry.name) in self.ignored:
                continue
            name = start + _readable(entry.name)
            if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                yield from self._folder(entry.path, name, (*above, real))
            elif self._selected(name) or extension_of(name) in ARCHIVES:
                yield from self._file(entry.path, name, any_type=bool(self.options.glob))

    def _selected(self, name: str) -> bool:
        """A pattern matches the id or the file name, in any letter case; * also matches /."""
        if not self.options.glob:
            return True
        names = name.lower(), posixpath.basename(name).lower()
        fitting = [
            f"--glob {pattern}"
            for pattern in self.options.glob
            for spelt in {pattern.lower(), pattern.lower().replace("\\", "/")}
            if any(fnmatchcase(each, spelt.replace("**/", "*")) for each in names)
        ]
        for rule in fitting:
            self.skips.meet(rule)
        return bool(fitting)

    def _file(self, path: str, name: str, any_type: bool) -> Iterator[SourceFile]:
        if path.endswith(".csv") and Path(path).with_name(CODES_MARKER).exists():
            return
        try:
            status = os.stat(path)
        except OSError as error:
            gone = reasons.BROKEN_LINK if os.path.islink(path) else reasons.MISSING
            known = {errno.ENOENT: gone, errno.ELOOP: reasons.LINK_LOOP}
            self.skips.skip(name, known.get(error.errno or 0, reasons.unreadable(error)))
            return
        if not stat.S_ISREG(status.st_mode):
            self.skips.skip(name, reasons.SPECIAL)
        elif extension_of(name) in ARCHIVES:
            yield from self._archive(path, name)
        else:
            folder = sys.intern(_readable(os.path.basename(os.path.dirname(path))))
            file = SourceFile(name, folder, "", path, None, status.st_size, named=False)
            yield from self._with_kind(file, any_type)

    def _archive(self, path: str, prefix: str) -> Iterator[SourceFile]:
        def is_wanted(parts: tuple[str, ...]) -> bool:
            is_hidden = any(map(is_hidden_or_ours, parts))
            return not is_hidden and self._selected(posixpath.join(prefix, *parts))

        own_name = _readable(os.path.basename(path))
        try:
            members = members_of(path, is_wanted, self.scratch)
        except ARCHIVE_ERRORS as error:
            self.skips.skip(prefix or own_name, reasons.unreadable(error))
            return
        for parts, member, size, copy in members:
            name = posixpath.join(prefix, *parts)
            folder = parts[-2] if len(parts) > 1 else stem_and_extension(own_name)[0]
            if copy is None:
                self.skips.skip(name, reasons.SPECIAL)
            else:
                file = SourceFile(name, folder, "", path, member, size, False, copy)
                yield from self._with_kind(file, bool(self.options.glob))

    def _with_kind(self, file: SourceFile, any_type: bool) -> Iterator[SourceFile]:
        kind, reason = kind_of(file.name), reasons.UNSUPPORTED
        if kind == "text" and (self.options.tagged or file.unpacked_size > _LONG_TEXT):
            kind = kind_of_text(_head(file), self.options, self.skips)
        elif not (kind or is_known(file.name)):
            kind = self._unknown_kind(_head(file), any_type)
        elif not kind:
            is_office = extension_of(file.name) in OTHER_OFFICE
            reason = reasons.OFFICE if is_office else reasons.ARCHIVE
        if kind and kind not in STREAMED_KINDS and file.size > MAX_DOCUMENT_BYTES:
            if not FORMATS[kind].reader.startswith("publications."):
                raise too_large(file.name)
            kind, reason = None, reasons.OVERSIZED
        if kind:
            yield file._replace(kind=kind)
        else:
            self.skips.skip(file.name, reason)

    def _unknown_kind(self, head: bytes, any_type: bool) -> str | None:
        """Without `any_type`, a file of an unknown type is read only if it is mail or tagged."""
        if not (any_type or self.options.read_as):
            kind = kind_of_text(head, self.options, self.skips)
            return None if kind == "text" else kind
        kind = self._apparent_kind(head)
        is_binary = b"\0" in head and "\0" in decode(head[:1024], self.options.encoding)
        return None if kind == "text" and is_binary else kind

    def _apparent_kind(self, head: bytes) -> str:
        """The kind of a file that has no extension to go by."""
        if self.options.read_as:
            self.skips.meet("--read-as")
        kind = KINDS[f".{self.options.read_as or apparent_extension(head, self.options)}"]
        return kind_of_text(head, self.options, self.skips) if kind == "text" else kind


def _head(file: SourceFile) -> bytes:
    try:
        with opened(file) as stream:
            return stream.read(_HEAD)
    except ARCHIVE_ERRORS:  # its reader will say so
        return b""
