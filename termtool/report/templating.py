"""The templates that the report and the page of `serve` share. In them, corpus text stays text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from unicodedata import bidirectional

import jinja2
from markupsafe import Markup

from termtool.base.characters import CONTROLS, cell_width
from termtool.base.errors import plural
from termtool.base.marked import Marked

_CONTROLS = re.compile(f"(?![\t\n\r])[{CONTROLS}]")


def environment(*packages: str) -> jinja2.Environment:
    """It finds the report's templates, and those of these packages."""
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(list(map(jinja2.PackageLoader, (*packages, __package__)))),
        autoescape=True,
        auto_reload=False,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {
        "plural": plural,
        "fixed": lambda number, digits=1: f"{number:,.{digits}f}",
        "value": lambda text: "no value" if text is None else text.replace("\n", " + "),
        "runs": _runs,
        "direction": lambda text: "rtl" if is_right_to_left(text) else "ltr",
    }
    return made


def _shown(value: Any) -> Any:
    """What a template prints for a value. Anything but Markup is then escaped."""
    if type(value) is int:
        return f"{value:,}"
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _runs(text: str) -> Iterator[tuple[str, bool, bool]]:
    """A text in pieces, with whether each is marked and whether it is erased."""
    marked = Marked.joined([text])
    cuts = sorted(
        {0, len(text), *(cut for span in (*marked.marks, *marked.erased) for cut in span)}
    )
    pieces = list(map(marked.part, cuts, cuts[1:]))
    for number, piece in enumerate(pieces):
        # The marks at a line's two ends go with the word beside them.
        beside = pieces[max(number - 1, 0) : number + 2]
        is_edge = len(beside) == 2 and not any(map(str.isalnum, piece))
        is_erased = any(each.erased for each in beside) if is_edge else bool(piece.erased)
        yield str(piece), bool(piece.marks), is_erased


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since its first word may be a foreign one."""
    kinds = Counter(map(bidirectional, "" if text.isascii() else text))
    return kinds["R"] + kinds["AL"] > kinds["L"]


def visible(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def shortened(text: str, width: int) -> str:
    """No wider than so many letters. It loses its middle, since ids tend to differ at one end."""
    if cell_width(text) > width:
        most = width * len(text) // cell_width(text)
        text = f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"
    return visible(text)
