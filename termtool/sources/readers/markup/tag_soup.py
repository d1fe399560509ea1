"""Events from HTML, and from XML that is not well formed, by the tokenizer that browsers use.

The standard library's html.parser is not used, since its rules differ between Python versions.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator

from termtool.sources.readers.markup.events import (
    END,
    IMPLIED_END,
    Characters,
    Event,
    StartTag,
    local_name,
)

_DEEPEST = 512  # as in browsers, elements below this depth stand side by side
_VOID = set("area base br col embed hr img input link meta param source track wbr".split())
BLOCKS = """address article aside blockquote caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table tr ul"""
# HTML lets some end tags be left out. These are the open elements that each start tag ends.
_ENDS = {
    **{block: {"p"} for block in BLOCKS.split()},
    "body": {"head"},
    "li": {"p", "li"},
    "option": {"option"},
    "tr": {"p", "td", "th", "tr"},
    **{name: {"p", "td", "th"} for name in ("td", "th")},
    **{name: {"p", "dt", "dd"} for name in ("dt", "dd")},
    **{name: {"rb", "rt", "rp"} for name in ("rb", "rt", "rp")},
}
_LINE_FEED = re.compile(r"&(?:#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;)")
# A browser takes all that follows one of these tags as its content, up to its end tag.
_RAW = re.compile(r"<(script|style|title|textarea|iframe|noscript|noframes)(?=[\s/>])[^<>]*>", re.I)
_XML_ONLY = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)"
    r"|(?P<doctype><!DOCTYPE[^<>\[]*\[.*?(?:\]\s*>|\Z))|(?P<tag></?)(?=[^\W\d])",
    re.S,
)


def html_events(text: str) -> Iterator[Event]:
    closed = _closed_names(text)

    def close_if_empty(tag: re.Match[str]) -> str:
        """<script src="a.js"/>, or a <title> that never ends, must not swallow the page."""
        name = tag[1].lower()
        is_empty = tag[0].endswith("/>") or name not in closed | {"script", "style"}
        return f"{tag[0].removesuffix('>').rstrip('/')}></{name}>" if is_empty else tag[0]

    return _nested(_RAW.sub(close_if_empty, text), None)


def recovered_events(text: str) -> Iterator[Event]:
    """XML is first rewritten as HTML that means the same, on the same lines.

    Every name gets a prefix, so that <текст> is a tag and <script> is nothing special.
    """

    def as_html(match: re.Match[str]) -> str:
        if match["tag"]:
            return f"{match['tag']}x:"
        if match["cdata"] is not None:
            return html.escape(match["cdata"])
        return "<!--" + "\n" * match[0].count("\n") + "-->"

    return _nested(_XML_ONLY.sub(as_html, text), _closed_names(text))


def _closed_names(text: str) -> set[str]:
    return set(map(local_name, set(re.findall(r"</([^\s<>/]+)", text))))


def _nested(text: str, closed: set[str] | None) -> Iterator[Event]:
    """The tokens, with the end tags that they lack. For XML, only `closed` names have content."""
    from turbohtml import TokenType, tokenize

    stack: list[str] = []
    open_count: Counter[str] = Counter()

    def close(written: bool = False) -> Event:
        open_count[stack.pop()] -= 1
        return END if written else IMPLIED_END

    for token in tokenize(_LINE_FEED.sub(" ", text)):  # &#10; is no line of the file
        if token.type == TokenType.TEXT:
            yield Characters(token.data or "", token.line)
        elif token.type == TokenType.START_TAG:
            name = local_name(token.tag or "")
            ended = _ENDS.get(name, ()) if closed is None else ()
            while stack and (stack[-1] in ended or len(stack) >= _DEEPEST):
                yield close()
            yield StartTag(name, {key: value or "" for key, value in token.attrs or ()}, token.line)
            stack.append(name)
            open_count[name] += 1
            if token.self_closing or (name in _VOID if closed is None else name not in closed):
                yield close(token.self_closing)
        elif token.type == TokenType.END_TAG:
            name = local_name(token.tag or "")
            if open_count[name]:
                while stack[-1] != name:
                    yield close()
                yield close(written=True)
            else:  # a stray end tag, such as </br>, still parts the words
                yield from (StartTag(name, {}, token.line), IMPLIED_END)
    while stack:
        yield close()
