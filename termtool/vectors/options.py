"""The options that choose terms, which stages and look-ups share."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.stop_lists import LANGUAGES, language_name


def _stop_language(name: str) -> str:
    """`none` lets a command line switch off the list of a config."""
    return "none" if name.lower() == "none" else language_name(name)


@dataclass(frozen=True, kw_only=True)
class TermOptions(Options):
    """Which terms a matrix keeps. The others leave gaps, so distances never change."""

    min_count: int | None = option(None, "Drop rarer terms.  [default: 1]", least=0)
    stop_words: Sequence[str] = option((), "Words to drop, comma-separated.", "WORDS", rare=True)
    stop_file: str | Path | None = option(
        None, "A file of words to drop; # starts a comment.", rare=True
    )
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
        if len(self.stop_words) == 1 and (name := self.stop_words[0].lower()) in LANGUAGES:
            raise UsageError(
                f"--stop-words takes words; for that language's function words use --stop-list "
                f"{name}, or end it with a comma to drop the one word {name}"
            )
