"""An address is a command line: /freq?q=king&by=folder is `termtool freq king --by folder`.

A page has up to three questions, and its address holds them all. The parameters of the main one are
bare. Those that start with `kwic.` arrange the lines of a chosen row, and those that start with
`show.` ask for the text beside them.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, Field, dataclass, replace
from functools import cache
from inspect import get_annotations
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from termtool.base.errors import UsageError, did_you_mean, listing
from termtool.base.options import Declaration, item_types, types_of
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.compare.erasers import CompareErasers
from termtool.questions.compare.keywords import Keywords
from termtool.questions.counts.documents import Documents
from termtool.questions.counts.freq import Freq
from termtool.questions.counts.terms import Terms
from termtool.questions.lines.erase import Erase
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.show import Show
from termtool.questions.question import Question
from termtool.questions.search.search import Search
from termtool.questions.similar.similar import Similar

_ASKED = Kwic, Freq, Collocates, Keywords, Terms, Documents, Search, Similar, Erase, CompareErasers
QUESTIONS: dict[str, type[Question]] = {kind.command: kind for kind in (*_ASKED, Show)}
_YES, _NO = ("", "true", "1", "yes", "on"), ("false", "0", "no", "off")


@dataclass(frozen=True)
class Parameter:
    """One of a question's arguments or options."""

    name: str  # the long option, with no dashes before it
    field: Field[Any]
    declaration: Declaration

    @property
    def types(self) -> tuple[Any, ...]:
        """Of one value."""
        whole = types_of(self.field.type)
        return item_types(whole) or whole

    @property
    def is_list(self) -> bool:
        return bool(item_types(types_of(self.field.type)))

    @property
    def is_flag(self) -> bool:
        return bool in self.types

    @property
    def names_a_file(self) -> bool:
        """--from does not, since here it takes the name of a set of codes."""
        return Path in self.types and self.name != "from"

    @property
    def is_number(self) -> bool:
        return self.types[0] in (int, float)

    @property
    def has_box(self) -> bool:
        """Whether a form offers it. A row is chosen by a click, and a default needs no flag."""
        is_default = self.is_flag and self.field.default is (self.name != f"no-{self.field.name}")
        is_apart = self.declaration.positional or self.name == "lines"
        return not (is_apart or is_default or self.names_a_file)

    def is_on(self, texts: list[str]) -> bool:
        return any(text.lower() in _YES for text in texts)

    def value(self, texts: list[str]) -> Any:
        if not self.is_list and len(set(texts)) > 1:
            raise UsageError(f"{self.name} takes one value, not {listing(texts)}")
        values = list(map(self._one, texts))
        return values if self.is_list else values[0]

    def _one(self, text: str) -> Any:
        if self.is_flag:
            if text.lower() not in _YES + _NO:
                raise UsageError(f"{self.name} is true or false, not {text}")
            return (text.lower() in _YES) != (self.name == f"no-{self.field.name}")
        if self.is_number:
            try:
                return self.types[0](text)
            except ValueError:
                number = "a whole number" if self.types[0] is int else "a number"
                raise UsageError(f"{self.name} takes {number}, not {text}") from None
        return text.lower() if self.declaration.choices else text


@cache
def parameters(command: str) -> dict[str, Parameter]:
    """By name, with a question's own before those that it inherits."""
    kind = QUESTIONS[command]
    order = [name for base in kind.__mro__ for name in get_annotations(base)]
    found = {}
    for field, declaration in sorted(kind.declared(), key=lambda pair: order.index(pair[0].name)):
        name = kind.spelling(field.name).removeprefix("--")
        for each in (name, f"no-{name}") if declaration.negatable else (name,):
            found[each] = Parameter(each, field, declaration)
    return found


def arguments(command: str) -> list[Parameter]:
    return [each for each in parameters(command).values() if each.declaration.positional]


@dataclass(frozen=True)
class Address:
    command: str
    pairs: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return self.url()

    def url(self, ending: str = "") -> str:
        return f"/{self.command}{ending}?{urlencode(self.pairs, safe=',:*')}".removesuffix("?")

    def values(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]

    def having(self, changes: Mapping[str, object]) -> "Address":
        """With these values in place of its own. A list gives several, and None gives none."""
        pairs = [pair for pair in self.pairs if pair[0] not in changes]
        for name, value in changes.items():
            values = value if isinstance(value, list | tuple) else [value]
            pairs += [(name, str(each)) for each in values if each is not None]
        return replace(self, pairs=tuple(pairs))

    def without(self, *starts: str) -> "Address":
        """Less the parameters whose names start so."""
        return replace(self, pairs=tuple(p for p in self.pairs if not p[0].startswith(starts)))

    @property
    def asked(self) -> "Address":
        """The main question alone, with no row, page or line chosen."""
        return self.without("lines", "page", "kwic.", "show.")

    @property
    def is_asked(self) -> bool:
        """Whether it has more than the selection that a tab carries to an empty form."""
        return any(value for name, value in self.pairs if name not in ("where", "layer"))

    def to(self, command: str, *names: str, **values: object) -> "Address":
        """Another question, with these values, and with the named parameters if it has them."""
        kept = [pair for pair in self.pairs if pair[0] in names and pair[0] in parameters(command)]
        return Address(command, tuple(kept)).having(values)

    def part(self, command: str) -> "Address":
        """The question whose parameters start with `kwic.` or `show.`."""
        prefix = f"{command}."
        own = [(name[len(prefix) :], v) for name, v in self.pairs if name.startswith(prefix)]
        return Address(command, tuple(own))

    def with_part(self, part: "Address") -> "Address":
        prefix = f"{part.command}."
        pairs = [(prefix + name, value) for name, value in part.pairs]
        return replace(self, pairs=(*self.without(prefix).pairs, *pairs))

    @property
    def page(self) -> int:
        text = (self.values("page") or ["1"])[-1]
        if not (text.isascii() and text.isdigit() and len(text) < 13 and int(text)):
            raise UsageError(f"page takes a number from 1, not {text}")
        return int(text)

    def question(self, path_of_set: Callable[[str], Path]) -> Question:
        known, texts = parameters(self.command), dict(self._by_argument())
        for name, value in self.without("kwic.", "show.").pairs:
            if name in ("q", "page"):
                continue
            if name not in known or known[name].declaration.positional:
                names = [each for each in known if each.islower() and not known[each].names_a_file]
                hint = did_you_mean(name, names) or f"; it has q, {listing(names, 30)}"
                raise UsageError(f"{self.command} has no parameter {name}{hint}")
            if known[name].names_a_file:
                raise UsageError(f"--{name} reads a file, so it works only on the command line")
            if value or known[name].is_flag:  # a form sends its empty boxes too
                texts.setdefault(name, []).append(value)
        values = {known[name].field.name: known[name].value(own) for name, own in texts.items()}
        if "from_file" in values:
            values["from_file"] = path_of_set(values["from_file"])
        return QUESTIONS[self.command](**values)

    def _by_argument(self) -> Iterable[tuple[str, list[str]]]:
        """The values of q go to the arguments in turn, as on a command line."""
        left = [value for value in self.values("q") if value.strip()]
        for each in arguments(self.command):
            count = len(left) if each.is_list else 1
            if left:
                yield each.name, left[:count]
            elif each.field.default is MISSING:
                raise UsageError(f"{self.command} needs q. {each.declaration.help}")
            left = left[count:]
        if left:
            raise UsageError(f"{self.command} has no place for q={left[0]}; leave that out")
