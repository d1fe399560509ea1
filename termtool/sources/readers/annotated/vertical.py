"""Vertical files, as the Corpus Workbench and Sketch Engine take them: a token on each line."""

import html
import re
from collections.abc import Sequence

from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.composer import Composer
from termtool.sources.readers.document import Document
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable

_TAG = re.compile(r"<(/?)([\w:.-]+)((?:\s[^\t]*?)?)/?>|<[!?].*>")
_ATTRIBUTE = re.compile(r"""([\w:.-]{1,99})\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
_ENTITY = re.compile(r"&#?\w+;")
_SAMPLE_ROWS = 2_000


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    """Each <text> or <doc> is a document, and its attributes are its fields.

    Where one wraps the other, the inner is the document, and takes the outer's attributes too.
    """
    text = text_of(data, name, options, skips)
    lines = [line.strip(" ") for line in text.split("\n")]
    columns = options.columns or columns_of(text)
    opened: dict[str, dict[str, str]] = {}  # the fields of the open <doc> and <text>, outer first
    named = [column for column in columns if column != "_"]
    composers, blank = [Composer(name, named)], False
    has_sentences = re.search(r"(?im)^\s*<s(entence)?[\s>]", text)  # or else empty lines part them
    for number, line in enumerate(lines, 1):
        if not line.strip():
            blank = True
        elif not (tag := _TAG.fullmatch(line.strip())):
            labels = _labels(line, number, columns)
            if word := labels[named.index("word")]:
                if blank and not has_sentences:
                    composers[-1].open_sentence()
                composers[-1].add(word, number, labels)
                blank = False
        elif (element := tag[2].lower()) in ("text", "doc"):
            while element in opened:
                opened.popitem()
            if tag[1]:
                continue
            if opened and not composers[-1]:  # it has only wrapped this one
                composers.pop()
            outer = {
                f"{wrapper}_id" if key == "id" else key: value
                for wrapper, fields in opened.items()
                for key, value in fields.items()
            }
            fields = {key.lower(): _unescaped(a or b) for key, a, b in _ATTRIBUTE.findall(tag[3])}
            opened[element] = dict(fields)
            own = (options.id_field and fields.pop("id", "")) or len(composers)
            composers.append(Composer(f"{name}#{own}", named, outer | fields))
        elif element in ("s", "sentence"):
            composers[-1].open_sentence()
        elif element in ("p", "paragraph", "g"):  # <g/> glues two tokens together
            composers[-1].part("" if element == "g" else "\n\n")
    return [composer.document() for composer in composers if composer]


def columns_of(text: str) -> list[str]:
    """The columns that the file declares. Failing that, lemmas are told by looking like words."""
    if declared := _DECLARED.search(text):
        return [column.lower().rstrip("/") for column in declared[1].split()]
    lines = text.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    rows = [line.strip().lower().split("\t") for line in lines if not _TAG.fullmatch(line.strip())]
    rows = [row for row in rows if row[0][:1].isalpha()]
    columns = ["word"]
    for number in range(1, max(map(len, rows), default=1)):
        alike = sum(len(row) > number and row[number][:2] == row[0][:2] for row in rows)
        columns.append("lemma" if 2 * alike >= len(rows) else "pos")
    if len(set(columns)) < len(columns):
        reason = f"{len(columns)} columns with no names; pass --columns, as in word,pos,lemma,_"
        raise Unusable(reason)
    return columns


def _labels(line: str, number: int, columns: Sequence[str]) -> list[str]:
    cells = [_unescaped(cell.strip()) for cell in line.rstrip().split("\t")]
    if len(cells) > len(columns) or (len(cells) == 1 < len(columns) and " " in cells[0]):
        reason = (
            f"line {number} does not have the columns {','.join(columns)} between tabs; "
            "name them all with --columns, where _ leaves one out"
        )
        raise Unusable(reason)
    row = zip(columns, cells + [""] * len(columns), strict=False)
    return ["" if cell in ("_", "<unknown>") else cell for column, cell in row if column != "_"]


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
