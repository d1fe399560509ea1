"""How an option is declared, once, for the Python API, the command line and configs.

Each package keeps its options in a module that imports no numpy, so that --help stays quick:

    @dataclass(frozen=True, kw_only=True)
    class SvdOptions(Options):
        dims: int = option(300, "Dimensions to keep.", least=1, limit=MAX_DIMS)
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from numbers import Integral
from os import PathLike
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin

from termtool.base.conditions import Condition, flag, idle_options
from termtool.base.errors import UsageError

Kind = TypeVar("Kind", bound="Options")


class Declaration(NamedTuple):
    """What an option means, and which values it takes. Its type is its field's annotation."""

    help: str
    metavar: str | None = None
    choices: Sequence[str] = ()
    least: float | None = None
    above: float | None = None
    most: float | None = None
    limit: int | None = None  # like `most`, but one of the limits that the manual states
    parse: Callable[[Any], Any] | None = None  # gives the value, or raises a UsageError
    commas: bool = False  # a repeatable option whose values may also be comma-separated
    negatable: bool = False  # a flag with a --no- form, which switches off a config's `true`
    spelling: str | None = None  # the flag, if that is not the field's name: --in for `within`
    positional: bool = False  # an argument, which has no flag
    rare: bool = False  # the help and the page keep it apart from the everyday options

    def checked(self, name: str, value: Any) -> Any:
        """One value of the option, or a UsageError that says what it takes."""
        if self.choices and value not in self.choices:
            raise UsageError(f"{flag(name)} is one of {', '.join(self.choices)}, not {value}")
        lowest = self.above if self.least is None else self.least
        if lowest is not None:
            highest = self.limit or self.most or math.inf
            if not lowest <= value <= highest or value in (self.above, math.inf):
                span = f"from {'above ' * (self.least is None)}{lowest:g}"
                span += f" to the limit of {self.limit:,}" if self.limit else ""
                span += f" to {self.most:g}" if self.most else ""
                raise UsageError(f"{flag(name)} runs {span}, so it cannot be {value}")
        return self.parse(value) if self.parse else value


def option(default: Any, help: str, metavar: str | None = None, **rules: Any) -> Any:
    """A field of an Options class. The `rules` are those of Declaration."""
    return field(default=default, metadata={"option": Declaration(help, metavar, **rules)})


def argument(help: str, metavar: str | None = None, *, default: Any = MISSING) -> Any:
    """A field that is typed with no flag. Without a default it is required."""
    return option(default, help, metavar, positional=True)


def types_of(annotation: Any) -> tuple[Any, ...]:
    """The types that a field may have: `int | None` gives (int, NoneType)."""
    if get_origin(annotation) is Sequence:
        return (annotation,)
    return get_args(annotation) or (annotation,)


def item_types(types: tuple[Any, ...]) -> tuple[Any, ...]:
    """For a repeatable option, the types of one value: Sequence[str | Path] gives (str, Path)."""
    lists = [each for each in types if get_origin(each) is Sequence]
    return types_of(get_args(lists[0])[0]) if lists else ()


@dataclass(frozen=True, kw_only=True, init=False, eq=False, repr=False)
class Options:
    """The options of one command, checked as they are made."""

    # When they apply. Those of the base classes hold too.
    conditions: ClassVar[Sequence[Condition]] = ()

    def __post_init__(self) -> None:
        for each, declaration in self.declared():
            value, types = getattr(self, each.name), types_of(each.type)
            if item_types(types):  # a lone string is not a sequence of letters
                values: Any = [value] if isinstance(value, str | PathLike) else value or ()
                if declaration.commas:
                    values = ",".join(values).replace(",", " ").split()
                value = tuple(declaration.checked(each.name, item) for item in values)
            elif value is not None:
                # A number gets its field's type, so that 1, 1.0 and numpy's 1 give the same file.
                if float in types or (int in types and isinstance(value, Integral)):
                    value = float(value) if float in types else int(value)
                value = declaration.checked(each.name, value)
            object.__setattr__(self, each.name, value)
        self.check()
        self.held_to(self.all_conditions())

    def check(self) -> None:
        """Refuse values that make no sense together, and put the rest in their usual form."""

    def held_to(self: Kind, conditions: Sequence[Condition]) -> Kind:
        """These options, unless one has left its default and does not apply."""
        for name, reason in idle_options(conditions, vars(self), self._chosen(vars(self))):
            raise UsageError(f"{self.spelling(name)} {reason}")
        return self

    @classmethod
    def all_conditions(cls) -> list[Condition]:
        return [each for base in cls.__mro__ for each in vars(base).get("conditions", ())]

    @classmethod
    def _chosen(cls, values: Mapping[str, Any]) -> set[str]:
        return {each.name for each, _ in cls.declared() if values[each.name] != each.default}

    @classmethod
    def spelling(cls, name: str) -> str:
        """What a user types for a field: --min-count, or WORD for an argument."""
        declaration: Declaration = cls.__dataclass_fields__[name].metadata["option"]
        return name.upper() if declaration.positional else declaration.spelling or flag(name)

    @classmethod
    def declared(cls) -> list[tuple[Field[Any], Declaration]]:
        return [(each, each.metadata["option"]) for each in fields(cls) if each.metadata]

    @classmethod
    def from_record(cls: type[Kind], record: Mapping[str, Any]) -> Kind:
        """These options, out of all that a file has recorded."""
        values = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        # An older file may record an option that did nothing, which is no news to its reader.
        whole = {each.name: each.default for each in fields(cls)} | values
        idle = dict(idle_options(cls.all_conditions(), whole, cls._chosen(whole)))
        return cls(**{name: value for name, value in values.items() if name not in idle})

    def record(self) -> dict[str, Any]:
        """The options as a file records them."""
        return {each.name: getattr(self, each.name) for each, _ in self.declared()}

    def flags(self, where: Sequence[str] = ()) -> list[str]:
        """The words of a command line that give these options, and these filters."""
        arguments, flags = [], [word for condition in where for word in ("--where", condition)]
        for each, declaration in self.declared():
            value, name = getattr(self, each.name), self.spelling(each.name)
            if value == each.default:
                continue
            values = list(map(str, value)) if isinstance(value, tuple) else [str(value)]
            if declaration.positional:
                arguments += values
            elif isinstance(value, bool):
                flags.append(name if value else f"--no-{name[2:]}")
            elif declaration.commas:
                flags += [name, ",".join(values)]
            else:
                flags += [word for one in values for word in (name, one)]
        if any(word.startswith("-") and word != "-" for word in arguments):
            return [*flags, "--", *arguments]
        return [*arguments, *flags]
