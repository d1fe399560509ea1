"""Mail, alone or in a mailbox. Each is a document, with its headers as fields.

Each mail has its own encodings, so a piece holds the file's bytes, one to a character.
"""

import codecs
import email
import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from email.errors import MessageError
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import accumulate, count
from quopri import decodestring
from typing import Any

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.decoding import AS_BROWSERS, Opener, codec_for, decode, too_large
from termtool.sources.formats import extension_of
from termtool.sources.options import SourceOptions
from termtool.sources.readers import pieces
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.elements import documents_of
from termtool.sources.readers.markup.html import page_events
from termtool.sources.readers.pieces import FilePiece
from termtool.sources.readers.plain import ENVELOPE
from termtool.sources.skips import Skips, Unusable

_NEXT_MAIL = re.compile(f"\n(?={ENVELOPE})")
_FIRST_MAIL = re.compile(r"(?:\xef\xbb\xbf)?\s*(?=(From .*\n)?[!-9;-~]+:)")
# What servers and mail programs add is no field, but for the folder or the labels.
_TECHNICAL = re.compile(
    r"x-(?!(?:gmail-)?(?:folder|labels?|keywords)$)|content-|mime-|received|return-|references"
    r"|arc-|dkim|domainkey|authentication|autocrypt|thread-|list-(?!id)|errors-|feedback-"
)
_Header: Any = HeaderRegistry()["subject"]  # each look-up makes a class, which a worker never frees
_Marks = list[tuple[int, int]]  # a character, and the line of the file from there on


def cut(opener: Opener, name: str, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    """Runs of whole mails. The context of each is how many came before, or None for a lone one."""
    with opener() as file, io.TextIOWrapper(file, "latin-1") as text:
        held = text.read(max(pieces.PIECE_CHARACTERS, 1_000))
        if not (first := _FIRST_MAIL.match(held)):
            if not held.strip():
                return
            raise Unusable("line 1 is no mail's header; if it is plain text, rename it to .txt")
        is_mailbox = first[1] and extension_of(name) != ".eml"
        line, before, held = first[0].count("\n") + 1, 0, held[first.end() :]
        while block := text.read(max(pieces.PIECE_CHARACTERS, len(held))):
            if is_mailbox and (ends := [found.end() for found in _NEXT_MAIL.finditer(held)]):
                run, held = held[: ends[-1]], held[ends[-1] :]
                yield FilePiece(run, line, before)
                line, before = line + run.count("\n"), before + len(ends)
            if len(held) > MAX_DOCUMENT_BYTES:
                raise too_large(f"the mail on line {line} of {name}")
            held += block
        yield FilePiece(held, line, before if is_mailbox else None)


def read_piece(piece: FilePiece, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    is_lone, line, documents = piece.context is None, piece.first_line, []
    for number, raw in enumerate([piece.text] if is_lone else _NEXT_MAIL.split(piece.text), 1):
        own = name if is_lone else f"{name}#{piece.context + number}"
        try:
            documents.append(_document(raw, own, line, options, skips))
        except (RecursionError, ValueError, TypeError) as error:
            reason = f"the mail on line {line} is malformed ({error}); remove it"
            if not options.skip_unreadable:
                raise Unusable(f"{reason}, or pass --skip-unreadable") from None
            skips.skip_record(name, line, DataError(reason))
        line += raw.count("\n") + 1
    return documents


def _document(raw: str, name: str, line: int, options: SourceOptions, skips: Skips) -> Document:
    message = email.message_from_string(raw)
    texts, marks, length = [], [], 0
    done, start = 0, max(raw.find("\n\n"), 0)
    for part in _bodies(message):
        payload = str(part.get_payload())
        start = max(raw.find(payload, start), start)
        line, done, start = line + raw.count("\n", done, start), start, start + len(payload)
        text, own = _decoded(part, payload, line, options.encoding)
        if part.get_content_subtype() == "html":
            text, own = _shown(text, own, name, options, skips)
        texts.append(text)
        marks += [(length + at, number) for at, number in own]
        length += len(text) + len("\n\n")
    fields = _fields(message, options.encoding)
    return Document(name, "\n\n".join(texts), fields=fields, line_marks=marks)


def _bodies(part: Message) -> Iterator[Message]:
    """The parts that a reader is shown. Of alternatives, that is the first which holds any text."""
    if part.get_content_disposition() == "attachment":
        return
    if not part.is_multipart():
        # A multipart that lacks its boundary has not been taken apart, and is read as it stands.
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
            yield from [part] if str(part.get_payload()).strip() else []
    elif part.get_content_type() != "message/delivery-status":
        for inner in part.get_payload():
            bodies = list(_bodies(inner)) if isinstance(inner, Message) else []
            yield from bodies
            if bodies and part.get_content_subtype() == "alternative":
                break


def _decoded(part: Message, payload: str, line: int, encoding: str | None) -> tuple[str, _Marks]:
    """A part's text. All that is in base64 stands on the line where that starts."""
    transfer = str(part.get("content-transfer-encoding", "")).strip().lower()
    if transfer == "base64":
        part.replace_header("content-transfer-encoding", transfer)
        data = part.get_payload(decode=True)
        lines = [data if isinstance(data, bytes) else b""]
    else:
        lines = re.findall(rb".*\n|.*\Z", payload.encode("latin-1"))
        if transfer == "quoted-printable":
            lines = [decodestring(re.sub(rb"= +\n", b"=\n", each)) for each in lines]
    declared = part.get_content_charset()
    stated = encoding if declared in (None, "us-ascii", "utf-8") else declared
    decoder = codecs.getincrementaldecoder(codec_for(b"".join(lines), stated))(AS_BROWSERS)
    texts = [decoder.decode(each).replace("\r", "").replace("\0", " ") for each in lines]
    starts = accumulate(map(len, texts[:-1]), initial=0)
    return "".join(texts), [(at, number) for number, at in enumerate(starts, line)]


def _shown(
    html: str, marks: _Marks, name: str, options: SourceOptions, skips: Skips
) -> tuple[str, _Marks]:
    """The text of a part in HTML, with the lines of the HTML as lines of the file."""
    events = page_events(html.encode(errors="replace"), name, None, Skips(options), is_part=True)
    account = Skips(options)
    (page,) = documents_of(events, name, SourceOptions(drop=options.drop), account)
    skips.taken.update(account.taken)
    starts = _line_starts(html)
    own = page.line_marks if len(page.line_marks) else zip(_line_starts(page.text), count(1))

    def line_in_file(number: int) -> int:
        at = starts[min(number, len(starts)) - 1]
        return marks[bisect_right(marks, at, key=lambda mark: mark[0]) - 1][1]

    return page.text, [(int(at), line_in_file(number)) for at, number in own]


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def _fields(message: Message, encoding: str | None) -> dict[str, str]:
    """A header that is repeated has several values. The date is the sender's local time."""
    fields: dict[str, str] = {}
    for header, value in message.raw_items():
        if not _TECHNICAL.match(name := header.lower()):
            if not value.isascii():
                value = decode(value.encode("latin-1"), encoding)
            if "=?" in value:  # as in =?utf-8?q?caf=C3=A9?=
                with suppress(MessageError, ValueError, IndexError):
                    value = str(_Header(name, value))
            value = " ".join(value.replace("\0", " ").split())
            if name == "date":
                with suppress(ValueError, OverflowError):
                    value = parsedate_to_datetime(value).replace(tzinfo=None).isoformat()
            fields[name] = f"{fields[name]}\n{value}" if name in fields else value
    return fields
