"""Rows that name a document, with some of its metadata as further columns."""

import dataclasses
import keyword
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from termtool.index.index import Index
from termtool.questions.question import Answer


def field_names(given: str | Sequence[str]) -> tuple[str, ...]:
    """["year,Genre", "first name"] gives ("year", "genre", "first name")."""
    names = ",".join([given] if isinstance(given, str) else given).lower().split(",")
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))


@lru_cache
def widened_type(
    row_type: type,
    names: tuple[str, ...],
    kind: Any = str | None,
    prefix: str = "doc",
    own_line: bool = False,
) -> type:
    """The row type with a column more for each field, or for each figure of another `kind`.

    A field that is named like one of the row's own columns, as `line`, becomes `doc.line`. Its
    attribute is that name as an identifier: `doc_line`.
    """
    own = {
        name
        for column in dataclasses.fields(row_type)
        for name in (column.name, column.metadata.get("column"))
    }
    added: dict[str, Any] = {}
    for name in names:
        column = f"{prefix}.{name}" if name in own else name
        attribute = re.sub(r"\W", "_", column)
        if not attribute.isidentifier() or keyword.iskeyword(attribute) or attribute[0] == "_":
            attribute = f"field_{len(added) + 1}"
        while attribute in own or attribute in added:
            attribute += "_"
        added[attribute] = dataclasses.field(
            default=None, metadata={"column": column, "own_line": own_line}
        )
    columns = [(attribute, kind, column) for attribute, column in added.items()]
    if not columns:
        return row_type
    frozen = vars(row_type)["__dataclass_params__"].frozen
    recipe = (*getattr(row_type, "_recipe", (row_type,)), (names, kind, prefix, own_line))
    extra = {"_recipe": recipe, "__reduce__": lambda row: (_unpickled, (recipe, vars(row)))}
    return dataclasses.make_dataclass(
        row_type.__name__, columns, bases=(row_type,), namespace=extra, frozen=frozen
    )


def _unpickled(recipe: tuple[Any, ...], cells: dict[str, Any]) -> Any:
    """pickle cannot find a widened type by its name, so a row says how to make that again."""
    row_type, *steps = recipe
    for step in steps:
        row_type = widened_type(row_type, *step)
    return row_type(**cells)


def fielded(answer: Answer, index: Index, fields: str | Sequence[str]) -> Answer:
    """--fields: the answer with a column more for each of these fields of its rows' `doc`."""
    names = field_names(fields)
    if not names:
        return answer
    row_type = widened_type(answer.row_type, names)
    columns = [(codes, [*values, None]) for codes, values in map(index.field, names)]
    number_of = {label: number for number, label in enumerate(index.documents)}

    def widened(row: Any) -> Any:
        cells = (values[codes[number_of[row.doc]]] for codes, values in columns)
        return row_type(*vars(row).values(), *cells)

    return dataclasses.replace(answer, row_type=row_type, rows=map(widened, answer.rows))
