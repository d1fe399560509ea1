"""What a token is, and which term it stands for."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from termtool.tokens.options import TokenOptions
from termtool.tokens.regexes import compiled, match_spans
from termtool.tokens.stemming import stemmer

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


@dataclass(frozen=True, kw_only=True)
class Tokenizer(TokenOptions):
    """An index's own rule."""

    def rule(self, text: str) -> Any:
        """The built-in pattern that finds the tokens of this text, as its one group."""
        if self.tokenizer == "whitespace":
            return _SPACED
        return _ASCII if text.isascii() else compiled(_WORD)

    def terms_of(self, tokens: list[str]) -> list[str]:
        terms = [normalize(token, self.keep_case) or token for token in tokens]
        if self.stem:
            stems = stemmer(self.stem).stemWords(terms)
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
