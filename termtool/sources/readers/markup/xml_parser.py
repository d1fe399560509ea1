"""Events from XML, by expat. Nothing outside the file is ever opened."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from html.entities import html5
from xml.parsers import expat

from termtool.base.errors import DataError
from termtool.base.limits import MAX_ENTITY_CHARACTERS, MAX_XML_DEPTH
from termtool.sources.decoding import with_lf
from termtool.sources.readers.markup.events import END, Characters, Event, StartTag, local_name
from termtool.sources.readers.markup.tag_soup import recovered_events
from termtool.sources.skips import UNKNOWN_ENTITY, Skips

_REFERENCE = re.compile(r"&([^\s&;#<]+);")
# As numbers these are control codes. Files mean Windows-1252 by them: &#146; is an apostrophe.
_WINDOWS_REFERENCE = re.compile(rb"&#(?:12[89]|1[3-5]\d|x[89][\da-fA-F]);")
_CHUNK = 1 << 16


class XmlSource:
    """One file's XML. A first, quick pass finds its entities, and whether it is well formed."""

    def __init__(self, utf8: bytes, name: str, skips: Skips) -> None:
        self._data = _WINDOWS_REFERENCE.sub(lambda m: html.unescape(m[0].decode()).encode(), utf8)
        self._name, self._skips = name, skips
        self._entities: dict[str, str] = {}
        self._compound_entities = 0
        self.fault: str | None = None  # why it is not well formed
        parser = _parser()
        parser.EntityDeclHandler = self._declare
        parser.EndDoctypeDeclHandler = self._check_expansion
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code) or ""
            if "amplification" in cause:  # expat's own limit, met inside the DOCTYPE
                raise self._runaway() from None
            self._check_expansion()
            self.fault = f"line {error.lineno}: {cause}"
        finally:
            _release(parser)

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None:
            return
        self._compound_entities += bool(re.search(r"[&%][^\s&%;#]+;", value))
        if self._compound_entities > MAX_XML_DEPTH:  # expat follows them by recursion
            raise self._runaway()
        if not is_parameter:
            self._entities[name] = value

    def _check_expansion(self) -> None:
        """Add up what the references would stand for, before any of them is expanded."""
        if not self._entities:
            return
        uses = {name: _REFERENCE.findall(value) for name, value in self._entities.items()}
        lengths: Counter[str] = Counter()
        try:
            for name in TopologicalSorter(uses).static_order():
                inner = sum(lengths[used] for used in uses.get(name, ()))
                lengths[name] = len(self._entities.get(name, "")) + inner
        except CycleError:
            raise self._runaway() from None
        references = re.finditer(_REFERENCE.pattern.encode(), self._data)
        total = sum(lengths[match[1].decode()] for match in references)
        if total > MAX_ENTITY_CHARACTERS + len(self._data):
            raise self._runaway()

    def _runaway(self) -> DataError:
        return DataError(
            f"{self._name} declares entities that expand past the limit of "
            f"{MAX_ENTITY_CHARACTERS >> 20} MiB, or nest past that of {MAX_XML_DEPTH:,}; "
            "remove them from its DOCTYPE"
        )

    def events(self) -> Iterator[Event]:
        return recovered_events(self._expanded()) if self.fault else self._parsed()

    def _expanded(self) -> str:
        def value(reference: re.Match[str]) -> str:
            return self._entities.get(reference[1], reference[0]).replace("\n", " ")

        text = with_lf(self._data.decode())
        while self._entities and (expanded := _REFERENCE.sub(value, text)) != text:
            if len(expanded) > MAX_ENTITY_CHARACTERS + 2 * len(self._data):
                raise self._runaway()
            text = expanded
        return text

    def _parsed(self) -> Iterator[Event]:
        parser, data = _parser(), self._data
        events: list[Event] = []
        pieces: list[str] = []  # expat gives text a line or an entity at a time
        depth = first_line = 0

        def characters(text: str) -> None:
            nonlocal first_line
            if not pieces:
                first_line = parser.CurrentLineNumber
            # A line end that an entity stands for is no line of the file.
            is_entity = text == "\n" and data[parser.CurrentByteIndex] == ord("&")
            pieces.append(" " if is_entity else text)

        def end_text(*_: str) -> None:
            if pieces:
                events.append(Characters("".join(pieces), first_line))
                pieces.clear()

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            end_text()
            events.append(StartTag(local_name(name), attributes, parser.CurrentLineNumber))
            if (depth := depth + 1) > MAX_XML_DEPTH:
                raise DataError(
                    f"{self._name}, line {parser.CurrentLineNumber}: elements nest past the "
                    f"limit of {MAX_XML_DEPTH:,}; flatten them, or remove the file"
                )

        def end(name: str) -> None:
            nonlocal depth
            end_text()
            events.append(END)
            depth -= 1

        def outside(text: str) -> None:
            """The white space before and after the root element."""
            if text.isspace():
                events.append(Characters(with_lf(text), parser.CurrentLineNumber))

        def undeclared(name: str, is_parameter: bool) -> None:
            """A DTD in another file most often declares the entities that HTML has."""
            if not is_parameter:
                characters(html5.get(f"{name};", "\ufffd"))
                if f"{name};" not in html5:
                    self._skips.caution(self._name, UNKNOWN_ENTITY, f"&{name};")

        def external(context: str | None, *_: str | None) -> int:
            if context:  # it stands in the text, as a chapter that is kept in another file does
                self._skips.caution(self._name, UNKNOWN_ENTITY)
                characters(" ")
            return _read_as_empty(parser, context)

        parser.CharacterDataHandler, parser.SkippedEntityHandler = characters, undeclared
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CommentHandler = parser.ProcessingInstructionHandler = end_text
        parser.ExternalEntityRefHandler, parser.DefaultHandlerExpand = external, outside
        parser.StartDoctypeDeclHandler = lambda *_: None  # so that its spaces are not `outside`
        # Chunks grow with the file, since expat scans an unfinished tag anew with each of them.
        size = max(_CHUNK, len(data) // 256)
        try:
            for offset in range(0, len(data), size):
                parser.Parse(data[offset : offset + size], offset + size >= len(data))
                yield from events
                events.clear()
        finally:
            _release(parser)


def _parser() -> expat.XMLParserType:
    """A parser for which every other file is empty, and an undeclared entity is no error."""
    parser = expat.ParserCreate("utf-8")
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.UseForeignDTD(True)
    parser.ExternalEntityRefHandler = lambda context, *_: _read_as_empty(parser, context)
    return parser


def _release(parser: expat.XMLParserType) -> None:
    """Handlers refer to their parser and its file, and a worker never collects such cycles."""
    for name in dir(parser):
        if "Handler" in name:
            setattr(parser, name, None)


def _read_as_empty(parser: expat.XMLParserType, context: str | None) -> int:
    """Unless a DTD counts as read, expat ignores the declarations that come after it."""
    return 1 if context else parser.ExternalEntityParserCreate(None).Parse(b"", True)
