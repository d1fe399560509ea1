"""Texts that a program holds in memory. They are written out as records, and read like any."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from termtool.base.errors import DataError, UsageError
from termtool.sources.fields import field_name, plain_value
from termtool.sources.files import SourceFile
from termtool.sources.options import SourceOptions

Paths = str | Path | Iterable[str | Path]
Records = Iterable[Mapping[str, Any]]
Sources = Paths | Mapping[Any, Any] | Records  # a DataFrame passes for an iterable of strings

HOW_TO_PASS_TEXTS = (
    'pass texts to build_index as {"id": "text", ...}, as records like [{"text": "..."}], '
    "or as a DataFrame"
)
_LONGEST_FILE_NAME = 255


def paths_or_records(sources: Any, options: SourceOptions) -> tuple[list[Path], Records | None]:
    """What the sources are: paths and no records, or records and no paths."""
    if isinstance(sources, Mapping):
        return [], _of_mapping(sources, options)
    if hasattr(sources, "columns") and hasattr(sources, "to_dict"):
        return [], _of_frame(sources, options)
    alone = isinstance(sources, str | bytes) or not isinstance(sources, Iterable)
    items = iter([sources] if alone else sources)
    for first in items:
        if isinstance(first, Mapping):
            return [], chain([first], items)
        return [_path(item) for item in chain([first], items)], None
    return [], None


def written(records: Records, scratch: Path) -> SourceFile:
    """The records as a file of JSON Lines named `texts`, in which record n is on line n."""
    path, number = scratch / "texts-in-memory", 0
    with open(path, "w", encoding="ascii", newline="\n") as file:
        for number, record in enumerate(records, 1):
            if not isinstance(record, Mapping):
                raise UsageError(f"record {number} is {_kind(record)}; {HOW_TO_PASS_TEXTS}")
            print(json.dumps(plain_value(record)), file=file)
    if not number:
        raise DataError(f"there are no texts; {HOW_TO_PASS_TEXTS}")
    return SourceFile("texts", "", "jsonl", str(path), None, path.stat().st_size, named=True)


def _kind(value: Any) -> str:
    return f"of type {type(value).__name__}"


def _path(source: Any) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"a source is {_kind(source)}, and not a path; {HOW_TO_PASS_TEXTS}")
    if isinstance(source, str) and not os.path.lexists(source):
        name = os.path.basename(source)
        is_prose = source == name and " " in name and not os.path.splitext(name)[1][1:].isalnum()
        too_long = any(
            len(part.encode(errors="replace")) > _LONGEST_FILE_NAME for part in Path(source).parts
        )
        if is_prose or too_long or len(source) > 1_000 or "\n" in source or "\0" in source:
            shown = source if len(source) < 40 else f"{source[:40]}..."
            raise DataError(
                f"{shown!r} does not exist, and a string is taken as a path; {HOW_TO_PASS_TEXTS}"
            )
    return Path(source)


def _of_mapping(texts: Mapping[Any, Any], options: SourceOptions) -> Iterator[Mapping[str, Any]]:
    """From ids to texts, or to records."""
    if options.text_field[0] in texts and len(texts) > 1:
        raise UsageError(f"this looks like one record, or like columns; {HOW_TO_PASS_TEXTS}")
    for name, text in texts.items():
        if not isinstance(text, str | Mapping):
            raise UsageError(f"the text of {name!r} is {_kind(text)}; {HOW_TO_PASS_TEXTS}")
        record = {options.text_field[0]: text} if isinstance(text, str) else text
        yield {**record, options.id_field or "id": str(name)}


def _of_frame(frame: Any, options: SourceOptions) -> Records:
    """The rows of a pandas or Polars DataFrame. With no column of ids, its index gives them."""
    if not hasattr(frame, "index"):
        return list(frame.to_dicts())
    rows: Records = frame.to_dict("records")
    labels, wanted = list(frame.index), field_name(options.id_field)
    is_ids = wanted in ("id", field_name(str(getattr(frame.index, "name", None))))
    has_column = wanted in (field_name(str(column)) for column in frame.columns)
    if has_column or not is_ids or len(set(labels)) < len(labels):
        return rows
    return ({**row, wanted: str(label)} for row, label in zip(rows, labels, strict=True))
