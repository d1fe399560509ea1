"""HTML and XML as their text, on the lines where it stands in the file."""

from html.parser import HTMLParser

from termtool.text.decoding import Decoded, decode

PARAGRAPH_SEPARATOR = "\u2029"  # ends a paragraph without adding a line

_HIDDEN = {"script", "style", "template", "teiheader"}
# Tags that may stand inside a word, in HTML and then in TEI. Any other tag ends one.
_INLINE = {
    *"a abbr b bdi bdo big cite code del dfn em font i ins kbd mark s samp small span".split(),
    *"strike strong sub sup time tt u var wbr".split(),
    *"add am c damage emph ex g hi seg supplied unclear".split(),
}
_PARAGRAPHS = {
    *"p div h1 h2 h3 h4 h5 h6 li dt dd tr blockquote pre section article title".split(),
    *"head lg sp ab item".split(),
}


class _Text(HTMLParser):
    """Beautiful Soup drives this same parser, but forgets the line of each string."""

    def __init__(self) -> None:
        super().__init__()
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
            if self.parts:
                before = self.parts.pop()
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
        if tag not in _INLINE:
            self.parts.append(PARAGRAPH_SEPARATOR if tag in _PARAGRAPHS else " ")

    def handle_data(self, data: str) -> None:
        if self._hidden_by:
            return
        line = self.getpos()[0]
        if self._joining:  # the word stays on the line where it began; the next one catches up
            self._joining = False
            word, space, rest = data.lstrip().partition(" ")
            data = word + space + "\n" * (line - self._line) * bool(space) + rest
        elif line > self._line:
            self.parts.append("\n" * (line - self._line))
            self._line = line
        self.parts.append(data)
        self._line += data.count("\n")

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))


def decode_markup(data: bytes, encoding: str | None) -> Decoded:
    from bs4.dammit import EncodingDetector

    decoded = decode(data, encoding, EncodingDetector.find_declared_encoding(data, is_html=True))
    parser = _Text()
    parser.feed(decoded.text)
    parser.close()
    return decoded._replace(text="".join(parser.parts))
