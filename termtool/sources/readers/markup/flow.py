"""HTML and XML as their text, on the lines where it stands in the file."""

import re
from html.parser import HTMLParser

from termtool.characters import PARAGRAPH_SEPARATOR
from termtool.sources.options import SourceOptions
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable

_HIDDEN = {"script", "style", "template", "teiheader"}
# Tags that may stand inside a word. Any other tag ends one.
_INLINE = {
    "html": {
        *"a abbr b bdi bdo big cite code del dfn em font i ins kbd mark s samp small span".split(),
        *"strike strong sub sup time tt u var wbr".split(),
    },
    "xml": set("add am c damage del em emph ex g hi i span supplied unclear".split()),
}
_PARAGRAPHS = {
    *"p div h1 h2 h3 h4 h5 h6 li dt dd tr blockquote pre section article title".split(),
    *"head lg sp ab item".split(),
}


class _Text(HTMLParser):
    """Beautiful Soup drives this same parser, but forgets the line of each string."""

    def __init__(self, inline: set[str]) -> None:
        super().__init__()
        self._inline = inline
        self.parts: list[str] = []
        self._line = 1
        self._hidden_by: str | None = None
        self._joining = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in _HIDDEN and not self._hidden_by:
            self._hidden_by = tag
        if ("break", "no") in attrs:  # TEI's line or page break inside a word
            self._joining = True
            before = ""
            while self.parts and not before.strip():
                before = self.parts.pop() + before
            self.parts.append(before.rstrip().removesuffix("-"))
            self._line -= before.count("\n") - self.parts[-1].count("\n")
        else:
            self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == self._hidden_by:
            self._hidden_by = None
        if not self._joining:
            self._separate(tag)

    def _separate(self, tag: str) -> None:
        if tag not in self._inline:
            self.parts.append(PARAGRAPH_SEPARATOR if tag in _PARAGRAPHS else " ")

    def handle_data(self, data: str) -> None:
        if self._hidden_by:
            return
        line = self.getpos()[0]
        if self._joining:  # the word stays on the line where it began; the next one catches up
            head = re.split(r"(?<=\S)(?=\s)", data, maxsplit=1)[0]
            self.parts.append(head.strip())
            self._joining = head.isspace()
            data, line = data[len(head) :], line + head.count("\n")
        if data and line > self._line:
            self.parts.append("\n" * (line - self._line))
            self._line = line
        self.parts.append(data)
        self._line += data.count("\n")

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))


def markup_text(data: bytes, kind: str, name: str, options: SourceOptions, skips: Skips) -> str:
    """The text of an "html" or "xml" file."""
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # As in a browser, Latin-1 means Windows-1252, whose curly quotes such pages hold.
    text = text_of(
        data, name, options, skips, "windows-1252" if declared == "iso-8859-1" else declared
    )
    parser = _Text(_INLINE[kind])
    try:
        parser.feed(text)
        parser.close()
    except AssertionError:  # how html.parser gives up
        reason = f"markup that cannot be parsed; mend the <![ on line {parser.getpos()[0]}"
        raise Unusable(reason, reason) from None
    return "".join(parser.parts)
