"""Where each cell of a row leads: a count to its lines, and a term or document to its own view."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import partial
from typing import Any

from termtool.patterns.syntax import Pattern, Quotation
from termtool.questions.formats import column_name, is_text
from termtool.serve.address import Address, arguments, parameters
from termtool.serve.panes import Pane, View

_HIDDEN = ("file", "start", "end", "rank")  # the downloads have them
# The eraser that keeps what each column of `compare-erasers` counts.
_COMBINED = {
    "kept_a": "{a}",
    "kept_b": "{b}",
    "meet": "({a}) & ({b})",
    "join": "({a}) | ({b})",
    "a_then_b": "({a}) >> ({b})",
    "b_then_a": "({b}) >> ({a})",
}


@dataclass(frozen=True)
class Link:
    address: Address
    keeps: str = ""  # the panes that stay as they are
    is_chosen: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    is_text: bool
    cells: list[tuple[Any, Link | None]]


def filter_for(name: str, value: str | None) -> str:
    """A filter for exactly this value. One that a filter would read as syntax goes in a list."""
    is_plain = re.fullmatch(r"(\w([\w ./:-]*\w)?)?", value or "")
    return f"{name}={value or ''}" if is_plain else f"{name}=@{json.dumps([value])}"


def narrowed(address: Address, field: str, group: str | None, option: str = "where") -> Address:
    """The same question, about one group of documents. `field` may have a bin, as year:10 does."""
    name, filters = field, [filter_for(field, group)]
    if binned := re.fullmatch(r"(.+):(?:([\d.]+)|year|month|day)", field):
        name, width = binned.groups()
        filters = [f"{name}={group}*" if group else f"{name}="]
        if group and width:
            filters = [f"{name}>={group}", f"{name}<{Decimal(group) + Decimal(width)}"]
    others = {  # a filter on the same field would leave no document
        key: [each for each in address.values(key) if re.split("[=<>]", each)[0] not in (name, "")]
        for key in ("where", option)
    }
    return address.asked.having(others | {option: [*others[option], *filters]})


def narrower(address: Address, option: str = "where") -> Callable[[str, str | None], Address]:
    return partial(narrowed, address, option=option)


def added_columns(pane: Pane) -> dict[str, str]:
    """The names of the fields that a concordance has beside its lines, by their attributes."""
    assert pane.answer is not None
    return {
        each.name: column_name(each)
        for each in fields(pane.answer.row_type)
        if each.metadata.get("column")
    }


def as_pattern(term: str) -> str:
    return term if re.fullmatch(r"\w+( \w+)*", term) else str(Pattern((Quotation(term),)))


def tab(view: View, command: str) -> Address:
    """Another question about the same words and documents."""
    address, time = view.address, view.build.overview.by
    words = [each for each in address.values("q") if each.strip()]
    erasers = ("erase", "compare-erasers")
    if address.command == "show" or (address.command in erasers and command not in erasers):
        words = []
    elif command in erasers and address.command not in erasers:
        words = [f"E({word},5)" for word in words if re.fullmatch(r"\w+\*?", word)]
    if command == "compare-erasers" and len(words) == 1:  # it needs two
        words.append(f"E({as_pattern(view.build.overview.frequent[0].term)},1)")
    takers = arguments(command)
    if not any(each.is_list for each in takers):
        words = words[: len(takers)]
    names = () if command == "similar" and words else ("where", "layer", "from")
    other = address.to(command, *names, q=words)
    if command == "freq" and time and words:
        return other.having({"by": time.field, "interval": "true"})
    return other


class Table:
    """One page of an answer's rows, by column."""

    def __init__(self, view: View, pane: Pane) -> None:
        assert pane.answer is not None
        self._view, self._answer, self.rows = view, pane.answer, pane.rows
        self._address = view.address.without("lines", "kwic.", "show.")

    def columns(self) -> Iterator[Column]:
        address, hidden = self._address, [*_HIDDEN] if hasattr(self.rows[0], "doc") else []
        if len(address.values("q")) == 1 or any(address.values("from")):
            hidden.append("query")
        if any(address.values("from")) and address.values("share"):  # a sample has no true rate
            hidden += "tokens", "per_million"
        for field in fields(self._answer.row_type):
            if field.name in hidden:
                continue
            values = [getattr(row, field.name) for row in self.rows]
            links = [self._link(row, field.name) for row in self.rows]
            cells = zip(_written(values, field.name), links, strict=True)
            yield Column(column_name(field), is_text(field), list(cells))

    def _link(self, row: Any, column: str) -> Link | None:
        address, value, answer = self._address, getattr(row, column), self._answer
        if answer.evidence and "lines" in parameters(address.command) and value:
            counted = next(iter(answer.evidence)) if column == "docs" else column
            if counted in answer.evidence:
                lines = list(answer.lines_for(row, counted))
                is_chosen = lines == self._view.address.values("lines") and column == counted
                return Link(address.having({"lines": lines}), "rows", is_chosen)
        if column in ("text", "snippet") and hasattr(row, "line"):
            place = self._view.place_of(row)
            return Link(address.with_part(place), "rows", place == self._view.chosen_place)
        target = self._target(row, column, value) if value else None
        return Link(target) if target else None

    def _target(self, row: Any, column: str, value: Any) -> Address | None:
        address, by = self._address, (self._address.values("by") or [""])[0].split(",")
        own = narrowed(address, "doc", row.doc) if getattr(row, "doc", None) else address
        if column == "doc":
            return Address("show").having({"q": value})
        if (address.command, column) == ("freq", "query") and not address.values("from"):
            return address.to("kwic", "where", "layer", "boundary", "hits", q=value)
        if column in ("term", "context") or (column, by[0]) == ("group", "match"):
            layer = ["lemma"] if by == ["relation"] else address.values("layer")
            term = re.sub("^(left|right):", "", value) if column == "context" else value
            return address.to("kwic", "where", q=as_pattern(term), layer=layer)
        if column in ("group", "subgroup") and len(by) > (place := column == "subgroup"):
            return None if by[place] == "match" else narrowed(address, by[place].strip(), value)
        if column in _COMBINED:
            eraser = _COMBINED[column].format(a=row.a, b=row.b)
            return own.to("erase", "where", "boundary", "hits", q=eraser)
        if column == "kept":
            own = narrowed(address, by[0], row.group) if by[0] else own
            return own.to("erase", "where", "layer", "boundary", "hits", q=address.values("q"))
        if (address.command, column) == ("similar", "score") and not address.values("why"):
            other, asked = getattr(row, "term", None) or getattr(row, "doc", None), "q"
            if not address.values("q"):
                asked = "doc"
            if other and address.values("method") in ([], ["cosine"]):
                pair = {asked: row.query, "with": other, "why": "true"}
                return address.without("page", "top").having(pair)
        return None


def _written(values: list[Any], column: str) -> list[Any]:
    """A column's fractions all get as many decimals."""
    largest = max((abs(each) for each in values if isinstance(each, float)), default=0)
    decimals = 1 if largest >= 100 else 2 if largest >= 10 else 3

    def written(value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.0e}" if 0 < abs(value) < 0.0005 else f"{value:,.{decimals}f}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "" if value is None else str(value) if column == "line" else value

    return list(map(written, values))
