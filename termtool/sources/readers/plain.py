"""Plain text and Markdown, and what the start of a file shows of its format."""

import re

from termtool.sources.decoding import binary, decode
from termtool.sources.fields import field_name
from termtool.sources.formats import extension_of
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips, Unusable

_MARKS = {b"%PDF-": "pdf", b"PAR1\x15": "parquet"}
# The line above each mail of a mailbox, before a header: From ann@a.org Tue Oct  1 10:11:00 2019
ENVELOPE = r"From [^\n]{0,300}\d:\d\d[^\n]{0,60}\n(?=[!-9;-~]+:)"
_HEADERS = re.compile(rb"(?:[!-9;-~]{1,76}:.*(?:\n[ \t].*)*\n)+")
# A memo has a From and a Subject as well, so it takes a header that only programs write.
_MAILERS_HEADER = re.compile(rb"(?im)^(?:message-id|received|mime-version|return-path):")
# After any comments, the first word of a sentence: ten cells, of which the seventh is its head.
_CONLLU = re.compile(rb"(?:#.*\n|\r?\n)*1(?:-\d)?(?:\t[^\t\n]+){5}\t(?:\d+|_)(?:\t[^\t\n]+){3}\n")
_TAGGED = {
    # A tag has capitals or marks or, as in the Brown corpus, a few small letters: np-tl, pp$.
    "/": re.compile(r"(.+?)/(?:[A-Z][^a-z/]{0,19}|\W{1,3}|[a-z]{1,4}(?:[-+$*][^/]{0,12})?)(/.+)?"),
    "_": re.compile(r"(.+?)_(?:[A-Z][^a-z_]{0,19}|\W{1,3})(_.+)?"),
}


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    whole = Document(name, text_of(data, name, options.encoding))
    if whole.text.startswith(("---", "+++")) and extension_of(name) not in (".txt", ".text"):
        from termtool.sources.readers.front_matter import with_front_matter

        return [with_front_matter(whole)]
    return [whole]


def text_of(data: bytes, name: str, encoding: str | None) -> str:
    """The characters of a file that is meant to be text."""
    for mark, extension in _MARKS.items():
        if data.startswith(mark):
            raise Unusable(f"another format under this name; rename it to .{extension}")
    text = decode(data, encoding)
    # Bytes are searched far faster. Only a stated encoding can spell NUL with no zero byte.
    if (b"\0" in data or encoding) and "\0" in text:
        raise binary(name, text.count("\n", 0, text.index("\0")) + 1)
    return text


def kind_of_text(head: bytes, options: SourceOptions, skips: Skips) -> str:
    """Whether a plain text is mail, CoNLL-U, tagged, or just text, unless an option says."""
    head = head[: 1 << 14].removeprefix(b"\xef\xbb\xbf")
    kind = "conllu" if _CONLLU.match(head) else "mail" if _is_mail(head) else None
    if kind and not (options.tagged or options.split_pattern):
        if options.read_as != "txt":
            return kind
        skips.meet("--read-as")
    if options.tagged is not None:
        skips.meet("--tagged")
        return "tagged" if options.tagged else "text"
    marks = head.count(b"/", 0, 400) + head.count(b"_", 0, 400)
    has_marks = marks and 2 * marks > len(head[:400].split())
    return "tagged" if has_marks and _is_tagged(decode(head[:4_000], options.encoding)) else "text"


def _is_mail(head: bytes) -> bool:
    head = head.lstrip().replace(b"\r", b"" if b"\n" in head else b"\n")
    if re.match(ENVELOPE.encode(), head):
        return True
    headers = _HEADERS.match(head)
    return bool(headers and _MAILERS_HEADER.search(headers[0]))


def _is_tagged(text: str) -> bool:
    """Whether nine words in ten have a tag. Lists of paths or of names like MAX_SIZE do not."""
    words = text.split()
    if len(words) < max(3, 1.5 * sum(bool(line.strip()) for line in text.split("\n"))):
        return False
    for pattern in _TAGGED.values():
        stems = [found[1] for word in words if (found := pattern.fullmatch(word))]
        if len(stems) >= 0.9 * len(words) and not "".join(stems).isupper():
            return True
    return False


def apparent_extension(head: bytes, options: SourceOptions) -> str:
    """What a file with no extension to go by holds, as its start shows."""
    for mark, extension in _MARKS.items():
        if head.startswith(mark):
            return extension
    text = decode(head).lstrip()
    line = text.partition("\n")[0]
    if markup := re.match(r"(?i)<(?:\?xml|TEI|(!doctype html|html))\b", text):
        return "html" if markup[1] else "xml"
    if re.match(r'\{\s*"[^"]*"\s*:', line) and (line == text or line.rstrip().endswith("}")):
        return "jsonl"
    if re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', text):  # an array, or an object on several lines
        return "json"
    columns = [field_name(cell.strip(' "')) for cell in re.split("[\t;,]", line)]
    return "csv" if len(columns) > 1 and field_name(options.text_field[0]) in columns else "txt"
