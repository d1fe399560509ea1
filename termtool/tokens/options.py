"""The options that decide what a token is, and which term it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.regexes import checked_pattern
from termtool.tokens.stemming import checked_language

Kind = TypeVar("Kind", bound="TokenOptions")

CLEANING_STEPS = ("garbled", "gutenberg", "hyphens", "urls", "html")
DEFAULT_STEPS = ("garbled", "gutenberg")
# The version of the token rule. Raise it when a text would give other tokens, terms or sentences.
TOKEN_RULE = 4


@dataclass(frozen=True, kw_only=True)
class TokenOptions(Options):
    """An index records these, and its queries, stop lists and erasers follow them too."""

    tokenizer: str = option(
        "elision",
        "elision cuts l'homme in two, and words does not; whitespace is for segmented text.",
        choices=("words", "elision", "whitespace"),
        rare=True,
    )
    token_pattern: str | None = option(
        None, "Each match is a token.", "REGEX", parse=checked_pattern, rare=True
    )
    keep_case: bool = option(False, "Keep King and king apart.")
    stem: str | None = option(
        None, "Stem words with Snowball, as in english.", "LANGUAGE", parse=checked_language
    )
    fold: bool = option(False, "Ignore accents and optional vowel marks.")
    clean: Sequence[str] = option(
        DEFAULT_STEPS,
        "Also remove hyphens at line ends, addresses, or tags; none drops the default steps. "
        "Repeatable.",
        choices=(*CLEANING_STEPS, "none"),
        commas=True,
    )

    def check(self) -> None:
        super().check()
        if self.token_pattern and self.tokenizer == "whitespace":
            raise UsageError("--token-pattern replaces --tokenizer; give only one")
        # However the steps were given, they have one spelling: urls is (garbled, gutenberg, urls).
        given = self.clean if "none" in self.clean else (*DEFAULT_STEPS, *self.clean)
        steps = tuple(step for step in CLEANING_STEPS if step in given)
        has_defaults = set(DEFAULT_STEPS).issubset(steps)
        object.__setattr__(self, "clean", steps if has_defaults else ("none", *steps))

    @property
    def cleaning_steps(self) -> list[str]:
        return [step for step in self.clean if step != "none"]

    def record(self) -> dict[str, Any]:
        return {**super().record(), "clean": self.cleaning_steps, "token_rule": TOKEN_RULE}

    @classmethod
    def from_record(cls: type[Kind], record: Mapping[str, Any]) -> Kind:
        """A record names every step that was run, so no default is added to them."""
        return super().from_record({**record, "clean": ["none", *record.get("clean", ())]})
