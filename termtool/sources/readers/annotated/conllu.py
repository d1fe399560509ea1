"""CoNLL-U, the format of Universal Dependencies and of most taggers: a word on each line."""

import re
from collections.abc import Iterator
from itertools import groupby

from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.composer import Composer
from termtool.sources.readers.document import NO_HEAD, Document
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_LAYERS = {"word": "FORM", "lemma": "LEMMA", "pos": "UPOS", "xpos": "XPOS", "deprel": "DEPREL"}
_LAYERS["feats"] = "FEATS"
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")  # a word, a token of several words, or 8.1
_COMMENT = re.compile(r"#\s*(newdoc|newpar|global\.columns)\b(?:\s*(?:id)?\s*=\s*(.*))?")

Word = tuple[int, dict[str, str]]  # a line's number and its cells


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    """`# newdoc` starts a document, whose id follows the file's after a #."""
    text = text_of(data, name, options, skips)
    composers, columns = [Composer(name, list(_LAYERS))], _COLUMNS
    numbered = enumerate(text.split("\n"), 1)
    for _, lines in groupby(numbered, lambda line: bool(line[1].strip())):
        words: list[Word] = []
        for number, line in lines:
            if comment := _COMMENT.match(line):
                key, value = comment[1], (comment[2] or "").strip()
                if key == "newdoc":
                    own = (options.id_field and value) or len(composers)
                    composers.append(Composer(f"{name}#{own}", list(_LAYERS)))
                elif key == "newpar":
                    composers[-1].part("\n\n")
                else:
                    columns = value.split()
            elif line.strip() and not line.startswith("#"):
                words.append((number, _cells(line, number, columns)))
        if words:
            composers[-1].open_sentence()
            _write_sentence(composers[-1], words)
    return [composer.document() for composer in composers if composer]


def _cells(line: str, number: int, columns: list[str]) -> dict[str, str]:
    cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
    row = dict(zip(columns, cells, strict=False))
    if len(cells) != len(columns) or not (row.get("FORM") and _ID.fullmatch(row.get("ID", "1"))):
        reason = (
            f"line {number} is not CoNLL-U, with a word's number and {len(columns) - 1} more cells "
            "between tabs; mend it, or for other columns name the file .vrt and pass --columns"
        )
        raise Unusable(reason)
    return row


def _write_sentence(composer: Composer, words: list[Word]) -> None:
    own = [word for _, parts in _tokens(words) for word in parts]
    numbers = {row.get("ID", str(n + 1)): len(composer) + n for n, (_, row) in enumerate(own)}
    for line, row in own:
        head = row.get("HEAD", "_")
        if head not in ("_", "0") and numbers.get(head) in (None, len(composer.heads)):
            raise Unusable(
                f"line {line} has the HEAD {head}, which is no other word of its sentence; "
                "mend it, or write _ for no head"
            )
        composer.heads.append(numbers.get(head, NO_HEAD))
    for (line, token), parts in _tokens(words):
        forms = [row["FORM"] for _, row in parts]
        if "".join(forms) == token["FORM"]:  # do + n't: each word has letters of its own
            for number, (own_line, row) in enumerate(parts):
                if number:
                    composer.part("")
                composer.add(row["FORM"], own_line, _labels(row))
        else:  # du is de + le: both words stand on the whole token
            composer.add(token["FORM"], line, *(_labels(row) for _, row in parts))
        composer.part("" if "SpaceAfter=No" in token.get("MISC", "") else " ")


def _tokens(words: list[Word]) -> Iterator[tuple[Word, list[Word]]]:
    """Each token as it is written, with its syntactic words. Elided words (8.1) are not there."""
    remaining = iter(word for word in words if "." not in word[1].get("ID", ""))
    for word in remaining:
        first, _, last = word[1].get("ID", "").partition("-")
        count = int(last) - int(first) + 1 if last else 0
        yield word, [part for _, part in zip(range(count), remaining, strict=False)] or [word]


def _labels(row: dict[str, str]) -> list[str]:
    return [
        "" if column != "FORM" and row.get(column, "_") == "_" else row[column]
        for column in _LAYERS.values()
    ]
