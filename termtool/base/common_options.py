"""The options that many commands have. Each function gives a field for an Options class."""

from typing import Any

from termtool.base.options import option

BOUNDARIES = ("document", "paragraph", "line", "sentence", "punctuation")
HIT_RULES = ("all", "outer", "longest")


def where_field() -> Any:
    return option(
        (),
        "Only documents with FIELD=VALUE (or !=, <, <=, >, >=). VALUE may be A|B, or @FILE for "
        "a list or rows, with @- for stdin. Repeat it for 'and'.",
        "FILTER",
    )


def layer_field() -> Any:
    return option(None, "Count this layer, as in lemma or pos.  [default: word]", "NAME")


def top_field(default: int, what: str = "Rows to show") -> Any:
    return option(default, f"{what}; 0 is all.", least=0)


def fields_field() -> Any:
    return option(
        (),
        "Add these metadata fields of each doc as columns, as in year,genre; file is its path.",
        "NAMES",
    )


def no_names_field() -> Any:
    return option(False, "Leave out words that are almost always capitalised.")


def no_numbers_field() -> Any:
    return option(False, "Leave out numbers.", rare=True)


def unit_field() -> Any:
    return option(
        None,
        "Take all the documents of one value, such as an author, as one unit.  "
        "[default: each document]",
        "FIELD",
    )
