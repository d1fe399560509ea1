"""The options that decide what a token is, and which term it stands for."""

from dataclasses import dataclass

from termtool.errors import UsageError
from termtool.options import Options, option
from termtool.tokens.regexes import checked_pattern
from termtool.tokens.stemming import checked_language

BOUNDARIES = ("document", "paragraph", "line", "sentence")


@dataclass(frozen=True, kw_only=True)
class TokenOptions(Options):
    """An index records these, and its queries, stop lists and erasers follow them too."""

    tokenizer: str = option(
        "words",
        "whitespace is for text that is already segmented.",
        choices=("words", "whitespace"),
    )
    token_pattern: str | None = option(
        None, "Each match is a token.", "REGEX", parse=checked_pattern
    )
    keep_case: bool = option(False, "Keep King and king apart.")
    stem: str | None = option(
        None, "Stem words with Snowball, as in english.", "LANGUAGE", parse=checked_language
    )

    def check(self) -> None:
        super().check()
        if self.token_pattern and self.tokenizer != "words":
            raise UsageError("--token-pattern replaces --tokenizer; give only one")
