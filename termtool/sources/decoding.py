"""Bytes to text, with line ends as LF. One file has one encoding, and nothing is guessed.

A byte-order mark decides. Without one, valid UTF-8 is UTF-8, and anything else is in the encoding
that the user or the file has stated, or else in Windows-1252.
"""

import codecs
import io
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.base.messages import warn
from termtool.sources.skips import BINARY, Unusable

Opener = Callable[[], AbstractContextManager[IO[bytes]]]  # opens one file anew at each call
OnDoubt = Callable[[str, str], None]  # is given the file's name and the doubt

_DEFAULT = "windows-1252"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_PIECE = 1 << 20


class Decoded(NamedTuple):
    text: str
    doubt: str | None  # why the user should look at the result


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def marked_encoding(data: bytes) -> str | None:
    """The codec that reads this data and drops its byte-order mark, if it has one."""
    return _MARKS.get(data[:4]) or _MARKS.get(data[:3]) or _MARKS.get(data[:2])


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> Decoded:
    """`encoding` is the user's word, and `declared` is the charset label in the file's markup."""
    stated = _stated_codec(encoding, declared)
    certain = _certain_encoding(data, stated)
    try:
        return Decoded(with_lf(data.decode(certain or "utf-8")), None)
    except UnicodeError:
        text = data.decode(certain or stated or _DEFAULT, "replace")
        return Decoded(with_lf(text), _doubt(certain or encoding or stated, "\ufffd" in text))


def _certain_encoding(head: bytes, stated: str | None) -> str | None:
    """Text in UTF-16 or ISO-2022 may pass for UTF-8, so a statement of those is believed."""
    if (marked := marked_encoding(head)) or not stated:
        return marked
    codec = "utf-32-le" if stated == "utf-32" else stated  # no mark gives the order of the bytes
    return codec if codec.startswith(("utf", "iso2022")) else None


def codec_of(label: str) -> str | None:
    """The codec that a browser takes for this label, or else Python's, or else None.

    A browser's is often the wider: latin1 has the curly quotes of Windows-1252, and shift_jis,
    gb2312 and euc-kr have the characters that Windows added.
    """
    import webencodings

    names = [label]
    with suppress(LookupError, ValueError):
        names.append(codecs.lookup(label).name.replace("_", "-"))  # euckr is euc-kr
    known = [each for each in map(webencodings.lookup, names) if each]
    name = known[0].codec_info.name if known and known[0].name != "replacement" else label
    try:
        b"\xff".decode(name, "replace")  # a codec such as hex or idna is no encoding of a file
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(name).name
    return "gb18030" if name == "gbk" else name


def _stated_codec(encoding: str | None, declared: str | None = None) -> str | None:
    if encoding:
        return codec_of(encoding)
    codec = codec_of(declared) if declared and not declared.lower().startswith("utf") else None
    return None if codec and codec.startswith("utf") else codec  # Unicode shows by itself


def is_plain_utf8(data: bytes, encoding: str | None, declared: str | None) -> bool:
    """Whether `decode` would read the data as UTF-8, with no mark or doubt. It holds no text."""
    if _certain_encoding(data, _stated_codec(encoding, declared)) not in (None, "utf-8"):
        return False
    try:
        with io.TextIOWrapper(io.BytesIO(data), "utf-8") as text:
            while text.read(_PIECE):
                pass
    except UnicodeError:
        return False
    return True


def _doubt(used: str | None, damaged: bool) -> str | None:
    if not used:
        return f"not Unicode, read as {_DEFAULT}"
    return f"read as {used.removesuffix('-sig')} with replacement characters" if damaged else None


def too_large(name: str) -> DataError:
    return DataError(
        f"{name} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB for one document; "
        "cut it into smaller files, as `split -C 100M` does"
    )


def read_whole(file: IO[bytes], name: str) -> bytes:
    """A file on disk is read as one piece, which need not be copied."""
    pieces, size, expected = [], 0, 0
    if isinstance(file, io.BufferedReader | io.FileIO):
        with suppress(OSError):  # a stream in memory has no number
            expected = min(os.fstat(file.fileno()).st_size, MAX_DOCUMENT_BYTES + 1)
    while piece := file.read(max(_PIECE, expected - size)):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_DOCUMENT_BYTES:
            raise too_large(name)
    return b"".join(pieces)


def _warn(name: str, doubt: str) -> None:
    warn(f"{name}: {doubt}; if that is wrong, save it as UTF-8")


@contextmanager
def open_text(
    opener: Opener,
    name: str,
    encoding: str | None = None,
    on_doubt: OnDoubt = _warn,
    *,
    by_line: bool = True,
) -> Iterator[IO[str]]:
    """A file of any size, as a stream of the text that `decode` would give.

    The file is first read through, since its last byte may show that it is not UTF-8. If the
    caller will read it `by_line`, a line past the limit is refused.
    """

    def read_through(codec: str, errors: str) -> bool:
        """Whether the text holds a replacement character."""
        damaged = False
        with opener() as file, io.TextIOWrapper(file, codec, errors) as text:
            while piece := text.read(_PIECE):
                rest = text.readline(MAX_DOCUMENT_BYTES + 1) if by_line else ""
                if len(piece) - piece.rfind("\n") - 1 + len(rest) > MAX_DOCUMENT_BYTES:
                    raise too_large(f"a line of {name}")
                if "\0" in piece or "\0" in rest:
                    message = f"{name} is not a text file; export it as CSV or text, in UTF-8"
                    raise Unusable(message, BINARY)
                damaged = damaged or "\ufffd" in piece or "\ufffd" in rest
        return damaged

    stated = _stated_codec(encoding)
    with opener() as file:
        certain = _certain_encoding(file.read(4), stated)
    try:
        read_through(used := certain or "utf-8", "strict")
    except UnicodeError:
        damaged = read_through(used := certain or stated or _DEFAULT, "replace")
        if doubt := _doubt(certain or encoding, damaged):
            on_doubt(name, doubt)
    with opener() as file, io.TextIOWrapper(file, used, "replace") as text:
        yield text


def stream_lines(
    opener: Opener, name: str, encoding: str | None = None, on_doubt: OnDoubt = _warn
) -> Iterator[str]:
    """The lines of a file of any size, each with its LF."""
    with open_text(opener, name, encoding, on_doubt) as text:
        yield from text


def read_lines(file: IO[bytes], name: str) -> Iterator[str]:
    """The lines of a pipe."""
    return stream_lines(partial(io.BytesIO, read_whole(file, name)), name)


def file_opener(path: str | Path) -> Opener:
    """For a file that the user has named. A pipe can be read only once, so it is held."""
    try:
        with open(path, "rb") as file:
            if file.seekable() and not str(path).startswith("/dev/"):
                return lambda: open(path, "rb")
            return partial(io.BytesIO, read_whole(file, str(path)))
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or error}") from None


def file_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    return stream_lines(file_opener(path), str(path), encoding)
