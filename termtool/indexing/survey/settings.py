"""What the survey yields: the lines of a config, and the words of their comments."""

from typing import NamedTuple

_EXAMPLE_CHARACTERS = 40


class Setting(NamedTuple):
    """One line of a config. Settings with the same key, each in a list, are joined."""

    section: str
    key: str
    value: str | int | bool | list[str]
    reason: str


class Offer(Setting):
    """A line that is written as a comment, since only the user can tell whether it is right."""


class Omission(Offer):
    """A rule that would leave text out. It holds only with `init --accept`."""


def example(text: str) -> str:
    """The start of a text, on one line and in quotes."""
    line = " ".join(text[: 10 * _EXAMPLE_CHARACTERS].split()).strip('"')
    if len(line) > _EXAMPLE_CHARACTERS:
        line = line[:_EXAMPLE_CHARACTERS].rsplit(" ", 1)[0] + "..."
    return f'"{line}"'
