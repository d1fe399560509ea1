"""What a token is, and which term it stands for."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from termtool.errors import UsageError, did_you_mean
from termtool.tokens.regexes import compiled, match_spans

_ALONE = r"[[\p{Han}\p{Hiragana}]&&[\p{L}\p{N}]]"
_START = r"[[\p{L}\p{N}]--[\p{Han}\p{Hiragana}]]"
_INSIDE = rf"[{_START}\p{{M}}]"
_BRIDGE = rf"\xad*['’]\xad*(?={_START})|[\xad\u200c\u200d]+"
_WORD = rf"(?V1)({_ALONE}\p{{M}}*|{_START}{_INSIDE}*(?:(?:{_BRIDGE}){_INSIDE}+)*)"
_ASCII_WORD = r"([A-Za-z0-9]+(?:'[A-Za-z0-9]+)*)"  # the same rule, without importing `regex`


def normalize(token: str, keep_case: bool = False) -> str:
    """NFKC and lower case, with one kind of apostrophe and no soft hyphens."""
    if token.isascii():
        return token if keep_case else token.lower()
    token = unicodedata.normalize("NFKC", token.replace("\xad", "")).replace("’", "'")
    if keep_case:
        return token
    return unicodedata.normalize("NFKC", token.replace("İ", "i").lower())


@lru_cache
def _stemmer(language: str) -> Any:
    import Stemmer

    try:
        return Stemmer.Stemmer(language.lower(), 0)
    except (KeyError, ValueError):
        known = Stemmer.algorithms()
        hint = did_you_mean(language, known) or f"; choose from {', '.join(known)}"
        raise UsageError(f"there is no stemmer for {language}{hint}") from None


def stemmer_version() -> str:
    """Snowball's rules change from one release to the next."""
    import Stemmer

    return str(Stemmer.version())


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """An index's own rule, which its queries, stop lists and erasers pass through too."""

    tokenizer: str = "words"
    token_pattern: str | None = None
    keep_case: bool = False
    stem: str | None = None

    def check(self) -> None:
        if self.tokenizer not in ("words", "whitespace"):
            raise UsageError(f"the tokenizer is words or whitespace, not {self.tokenizer}")
        if self.token_pattern:
            compiled(self.token_pattern)
            if self.tokenizer != "words":
                raise UsageError("--token-pattern replaces --tokenizer; give only one")
        if self.stem:
            _stemmer(self.stem)

    def rule(self, text: str) -> Any:
        """The built-in pattern that finds the tokens of this text, as its one group."""
        if self.tokenizer == "whitespace":
            return _SPACED
        return _ASCII if text.isascii() else compiled(_WORD)

    def terms_of(self, tokens: list[str]) -> list[str]:
        terms = [normalize(token, self.keep_case) or token for token in tokens]
        if self.stem:
            stems = _stemmer(self.stem).stemWords(terms)
            return [stem or term for stem, term in zip(stems, terms, strict=True)]
        return terms

    def terms(self, text: str) -> list[str]:
        """'Well-met, fool!' gives ['well', 'met', 'fool']."""
        data = text.encode(errors="replace")
        text = data.decode()
        if self.token_pattern:
            spans = match_spans(self.token_pattern, text, "the query").tolist()
            return self.terms_of([data[start:end].decode() for start, end in spans])
        return self.terms_of(self.rule(text).findall(text))


_ASCII = re.compile(_ASCII_WORD)
_SPACED = re.compile(r"(\S+)")
