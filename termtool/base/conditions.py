"""When an option applies. Each condition is declared once, and `idle_options` checks them all.

    only("seed", lambda o: o.sample, "does nothing without --sample; add that, or drop --seed")

`o` has every option's value as an attribute, and `o.typed` names those that the user typed. What
becomes of an option whose condition fails depends on where it came from:

    declared with                 typed       from a config
    only(...)                     a warning   dropped: it is a default for another question
    only(..., Force.REFUSE)       an error    dropped
    only(..., Force.FORBID)       an error    an error
    rivals(...)                   an error    dropped if its rival was typed, or else an error
    config_only_if(...)           used        dropped

When the config also asks the question, as under `run`, an option that `only` drops gets a warning.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from enum import IntEnum
from types import SimpleNamespace
from typing import Any, NamedTuple

from termtool.base.errors import UsageError, warn

Test = Callable[[Any], object]
Reason = str | Callable[[Any], str]  # it follows the option's flag, and ends with the remedy


class Force(IntEnum):
    YIELD = 0
    WARN = 1
    REFUSE = 2
    FORBID = 3


class Condition(NamedTuple):
    names: tuple[str, ...]
    holds: Test
    reason: Reason
    force: Force
    rivals: frozenset[str] = frozenset()


def only(names: str, holds: Test, reason: Reason, force: Force = Force.WARN) -> list[Condition]:
    """The options with these names, as in "k1 b", apply only if the test holds."""
    return [Condition(tuple(names.split()), holds, reason, force)]


def config_only_if(names: str, holds: Test) -> list[Condition]:
    """These options always apply when typed, but a config's values suit only some questions."""
    return only(names, holds, "", Force.YIELD)


def rivals(*alternatives: str) -> list[Condition]:
    """Only one alternative can be chosen, and each may have several options: "count by", "plot"."""
    every = frozenset(" ".join(alternatives).split())

    def excluding(own: list[str]) -> Condition:
        def chosen(o: Any) -> list[str]:
            return sorted(name for name in every.difference(own) if is_given(getattr(o, name)))

        return Condition(
            tuple(own),
            lambda o: not chosen(o) or not any(is_given(getattr(o, name)) for name in own),
            lambda o: f"and {flag(chosen(o)[0])} do not go together; keep one",
            Force.FORBID,
            every.difference(own),
        )

    return [excluding(sorted(names.split())) for names in sorted(alternatives)]


def is_given(value: object) -> bool:
    """Whether an option that is empty by default has a value; 0 is one."""
    return value is not False and value not in (None, ())


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def idle_options(
    conditions: Iterable[Condition],
    values: Mapping[str, Any],
    defaults: Mapping[str, Any],
    typed: Set[str],
    configured: Set[str] = frozenset(),
    *,
    demanded: Set[str] = frozenset(),
    spelling: Callable[[str], str] = flag,
) -> set[str]:
    """The options that do not apply, and so go back to their defaults. It warns and refuses.

    `demanded` names those of the `configured` options that came with the config's own question.
    """
    o, idle = SimpleNamespace(**values, typed=typed), set()
    conditions = list(conditions)
    configured = {name for name in configured if values[name] != defaults[name]}

    def message(name: str, each: Condition) -> str:
        return f"{spelling(name)} {each.reason if isinstance(each.reason, str) else each.reason(o)}"

    def drop(name: str) -> None:
        setattr(o, name, defaults[name])
        idle.add(name)

    # The config gives way first, so that what it loses cannot count against a typed option.
    for each in conditions:
        names = [name for name in each.names if name in configured and name not in idle]
        if names and (each.force < Force.FORBID or each.rivals & typed) and not each.holds(o):
            for name in names:
                if name in demanded and each.force in (Force.WARN, Force.REFUSE):
                    warn(f"the config's {message(name, each)}")
                drop(name)
    for each in conditions:
        names = [name for name in each.names if name in {*typed, *configured} - idle]
        if names and each.force > Force.YIELD and not each.holds(o):
            for name in names:
                if each.force > Force.WARN and (name in typed or each.force is Force.FORBID):
                    raise UsageError(message(name, each))
                if name in typed:
                    warn(message(name, each))
                drop(name)
    return idle
