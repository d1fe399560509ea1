"""How an option is declared, once, for the Python API, the command line and configs.

Each package keeps its options in a module that imports no numpy, so that --help stays quick:

    @dataclass(frozen=True, kw_only=True)
    class SvdOptions(Options):
        dims: int = option(300, "Dimensions to keep.", least=1, limit=MAX_DIMS)
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from os import PathLike
from typing import Any, ClassVar, NamedTuple, TypeVar, get_args, get_origin

from termtool.base.conditions import Condition, Force, flag, idle_options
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
    # An option that came after its file format is recorded in a file only when it is set, so
    # that older files stay up to date.
    added: bool = False
    negatable: bool = False  # a flag with a --no- form, which switches off a config's `true`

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


def types_of(declared: Field[Any]) -> tuple[Any, ...]:
    """The types that a field may have: `int | None` gives (int, NoneType)."""
    return (declared.type,) if get_origin(declared.type) is Sequence else _members(declared.type)


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) or (annotation,)


def item_types(types: tuple[Any, ...]) -> tuple[Any, ...]:
    """For a repeatable option, the types of one value: Sequence[str | Path] gives (str, Path)."""
    lists = [each for each in types if get_origin(each) is Sequence]
    return _members(get_args(lists[0])[0]) if lists else ()


@dataclass(frozen=True, kw_only=True, init=False, eq=False, repr=False)
class Options:
    """The options of one command, checked as they are made."""

    # When they apply. A command adds the conditions that involve its other parameters.
    conditions: ClassVar[Sequence[Condition]] = ()

    def __post_init__(self) -> None:
        for each, declaration in self.declared():
            value, types = getattr(self, each.name), types_of(each)
            if item_types(types):  # a lone string is not a sequence of letters
                values: Any = [value] if isinstance(value, str | PathLike) else value or ()
                if declaration.commas:
                    values = ",".join(values).replace(",", " ").split()
                value = tuple(declaration.checked(each.name, item) for item in values)
            elif value is not None:
                # A float is made one, so that 1 and 1.0 give the same file.
                value = declaration.checked(each.name, float(value) if float in types else value)
            object.__setattr__(self, each.name, value)
        self.check()
        # The API took these before any command refused them, so here they earn a warning.
        self.held_to(self._warnings() + [c for c in self.conditions if c.force is Force.FORBID])

    def check(self) -> None:
        """Refuse values that make no sense together, and put the rest in their usual form."""

    def held_to(self: Kind, conditions: Sequence[Condition]) -> Kind:
        """These options, after a warning or an error for each that is set and does not apply."""
        if conditions:
            defaults = self._defaults()
            chosen = {name for name in defaults if getattr(self, name) != defaults[name]}
            idle_options(conditions, vars(self), defaults, chosen)
        return self

    @classmethod
    def _warnings(cls) -> list[Condition]:
        idle = (each for each in cls.conditions if each.force in (Force.WARN, Force.REFUSE))
        return [each._replace(force=Force.WARN) for each in idle]

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {each.name: each.default for each, _ in cls.declared()}

    @classmethod
    def declared(cls) -> list[tuple[Field[Any], Declaration]]:
        return [(each, each.metadata["option"]) for each in fields(cls) if each.metadata]

    @classmethod
    def from_record(cls: type[Kind], record: Mapping[str, Any]) -> Kind:
        """These options, out of all that a file has recorded."""
        values = {each.name: record[each.name] for each in fields(cls) if each.name in record}
        # An older file may record an option that did nothing, which is no news to its reader.
        defaults, mild = cls._defaults(), cls._warnings()
        idle = idle_options(mild, defaults | values, defaults, set(), values.keys() & defaults)
        return cls(**{name: value for name, value in values.items() if name not in idle})

    def record(self) -> dict[str, Any]:
        """The options as a file records them."""
        return {
            each.name: getattr(self, each.name)
            for each, declaration in self.declared()
            if not declaration.added or getattr(self, each.name) != each.default
        }

    def flags(self, where: Sequence[str] = ()) -> list[str]:
        """The command-line flags that give these options, and these filters."""
        flags = [part for condition in where for part in ("--where", condition)]
        for each, _ in self.declared():
            value = getattr(self, each.name)
            if value != each.default:
                flags.append(flag(each.name))
                if value is not True:
                    flags.append(",".join(value) if isinstance(value, tuple) else str(value))
        return flags
