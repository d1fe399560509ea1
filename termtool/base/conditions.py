"""When an option applies. One that is given where it does not apply is an error.

    only("seed", lambda o: o.sample, "does nothing without --sample; add that, or drop --seed")

`o` has every option's value as an attribute.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

Test = Callable[[Any], object]
Reason = str | Callable[[Any], str]  # it follows the option's flag, and ends with the remedy


class Condition(NamedTuple):
    names: tuple[str, ...]
    holds: Test
    reason: Reason


def only(names: str, holds: Test, reason: Reason) -> list[Condition]:
    """The options with these names, as in "k1 b", apply only if the test holds."""
    return [Condition(tuple(names.split()), holds, reason)]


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
        )

    return [excluding(sorted(names.split())) for names in sorted(alternatives)]


def is_given(value: object) -> bool:
    """Whether an option that is empty by default has a value; 0 is one."""
    return value is not False and value not in (None, ())


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def idle_options(
    conditions: Iterable[Condition], values: Mapping[str, Any], given: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The name of each of the given options that does not apply, and the reason."""
    o = SimpleNamespace(**values)
    for each in conditions:
        names = [name for name in each.names if name in given]
        if names and not each.holds(o):
            reason = each.reason if isinstance(each.reason, str) else each.reason(o)
            yield from ((name, reason) for name in names)
