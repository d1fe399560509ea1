"""The options that choose terms and windows, which stages and look-ups share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.common_options import boundary_field
from termtool.base.limits import MAX_WINDOW
from termtool.base.options import Options, option
from termtool.tokens.stop_lists import language_name

RECIPE = "--window 5 --decay harmonic --boundary sentence --direction split --discount 1 --adjust"


def _stop_language(name: str) -> str:
    """`none` lets a command line switch off the list of a config."""
    return "none" if name.lower() == "none" else language_name(name)


@dataclass(frozen=True, kw_only=True)
class TermOptions(Options):
    """Which terms a matrix keeps. The others leave gaps, so distances never change."""

    min_count: int | None = option(
        None, "Drop rarer terms.  [default: 5; with --counts, 1]", least=0
    )
    stop_words: Sequence[str] = option((), "Words to drop, comma-separated.", "WORDS")
    stop_file: str | Path | None = option(None, "A file of words to drop; # starts a comment.")
    stop_list: Sequence[str] = option(
        (),
        "Drop the function words of a language, as in english; none is no list.",
        "LANGUAGE",
        parse=_stop_language,
        commas=True,
    )

    def check(self) -> None:
        super().check()
        object.__setattr__(self, "stop_list", tuple(n for n in self.stop_list if n != "none"))


@dataclass(frozen=True, kw_only=True)
class WindowOptions(Options):
    """Which pairs of positions count, and for how much."""

    window: int = option(4, "How far apart a pair may be.", least=1, limit=MAX_WINDOW)
    decay: str = option(
        "flat", "How a pair's weight falls with distance.", choices=("flat", "linear", "harmonic")
    )
    direction: str = option(
        "both",
        "The side on which contexts lie; split keeps the two sides apart.",
        choices=("both", "left", "right", "split"),
    )
    boundary: str = boundary_field()

    @property
    def offsets(self) -> range:
        """From the leftmost context to the rightmost, through the word itself at 0."""
        left = 0 if self.direction == "right" else -self.window
        return range(left, 1 if self.direction == "left" else self.window + 1)

    @property
    def sides(self) -> int:
        """How many columns a context has. If two, all the left ones come first."""
        return 2 if self.direction == "split" else 1
