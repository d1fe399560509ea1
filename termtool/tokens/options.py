"""The options that decide what a token is, and which term it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.regexes import checked_pattern
from termtool.tokens.stemming import checked_language

CLEANING_STEPS = ("gutenberg", "hyphens", "urls", "html")
# The version of the token rule. Raise it when a text would give other tokens, terms or sentences.
TOKEN_RULE = 3


@dataclass(frozen=True, kw_only=True)
class TokenOptions(Options):
    """An index records these, and its queries, stop lists and erasers follow them too."""

    tokenizer: str = option(
        "words",
        "elision cuts l'homme in two; whitespace is for text that is already segmented.",
        choices=("words", "elision", "whitespace"),
    )
    token_pattern: str | None = option(
        None, "Each match is a token.", "REGEX", parse=checked_pattern
    )
    keep_case: bool = option(False, "Keep King and king apart.")
    stem: str | None = option(
        None, "Stem words with Snowball, as in english.", "LANGUAGE", parse=checked_language
    )
    fold: bool = option(False, "Ignore accents and optional vowel marks.")
    clean: Sequence[str] = option(
        (),
        "Remove licence text, hyphens at line ends, addresses, or tags. Repeatable.",
        choices=CLEANING_STEPS,
        commas=True,
    )

    def check(self) -> None:
        super().check()
        if self.token_pattern and self.tokenizer != "words":
            raise UsageError("--token-pattern replaces --tokenizer; give only one")
        # In whatever order the steps were given, they run and are recorded in one way.
        steps = tuple(step for step in CLEANING_STEPS if step in self.clean)
        object.__setattr__(self, "clean", steps)

    def record(self) -> dict[str, Any]:
        return {**super().record(), "token_rule": TOKEN_RULE}
