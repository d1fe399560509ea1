"""What a token is, and which term it stands for."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from termtool.base.errors import DataError
from termtool.tokens.cleaning import PADDING, cleaned, with_soft_hyphens_joined, without_padding
from termtool.tokens.folding import folded
from termtool.tokens.languages import name_of
from termtool.tokens.options import TOKEN_RULE, TokenOptions
from termtool.tokens.regexes import compiled, match_spans
from termtool.tokens.stemming import stemmer

Kind = TypeVar("Kind", bound="Tokenizer")

# Unicode has these two apostrophes as letters. From version 3 on, U+02BC is read as ’ is, and the
# ʻokina is spelt as ‘ is inside a word. At either end of a word it stays a letter.
_LETTER_APOSTROPHE, _INNER_OKINA = "\u02bc", r"(?<=.)\u02bb(?=.)"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"  # marks of footnotes, mostly
_UNIT = r"(?:[kcdm]?m|ft|mi)[²³]"
_ARMENIAN_TONES = "\u055b\u055c\u055e"  # a question mark, for one, stands inside its word
# The word joiner, and the marks of writing direction.
_INVISIBLE = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
# The marks that Unicode's word breaks (UAX 29) allow between two letters, but for . and :
_BETWEEN_LETTERS = f"·\u0387‧‘＇\u055a\u055f\u058a\u05f3\u05f4{_ARMENIAN_TONES}"
_LETTER = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]"
_HEBREW = r"\p{WB=Hebrew_Letter}"
# The words that lose their vowel before another, in French, Catalan and Italian.
_ELIDED = """c ç d j l m n s t v qu jusqu lorsqu puisqu quoiqu un all coll dall dell nell sull
    quell quest nessun ciascun anch com cos dov quand quant senz tutt sant mezz""".split()
_VOWELS_AND_H = "aeiouyhàáâäæèéêëìíîïòóôöœùúûü"
# Pictures count as emoji as they are. Signs such as © and ↔ count only with the emoji selector.
_PICTURE = r"[\p{Emoji_Presentation}[\p{Emoji}&&[\u2600-\u27bf\U0001f000-\U0001ffff]]]"
_SELECTORS = "\ufe0e\ufe0f"
_MODIFIERS = rf"[\p{{Emoji_Modifier}}{_SELECTORS}{PADDING}\U000e0020-\U000e007f]*"
_EMOJI = (
    rf"(?:\p{{RI}}[{PADDING}]*\p{{RI}}|{_PICTURE}|\p{{Extended_Pictographic}}\ufe0f){_MODIFIERS}"
    rf"(?:\u200d[{PADDING}]*\p{{Extended_Pictographic}}{_MODIFIERS})*"
)
_MOST_BRIDGES = 99  # in one token, so that a long row of figures such as 1,2,3,... is several

# One spelling for each mark inside a word, and none for those that are no part of it.
_RESPELT = str.maketrans("‘\u055a\u05f3\u05f4", "'''\"", f"{PADDING}{_INVISIBLE}{_ARMENIAN_TONES}‧")


def _apostrophe(version: int) -> str:
    return f"['’{_LETTER_APOSTROPHE}]" if version > 2 else "['’]"


def _dotted(letter: str, inside: str) -> str:
    """Single letters with full stops between them, as in U.S. The last stop may be missing."""
    return rf"{letter}(?:\.{letter}){{1,{_MOST_BRIDGES}}}(?:\.|(?!{inside}))"


def _word_pattern(version: int) -> str:
    """A token is a Han or Hiragana character, or runs of letters and digits with bridges between.

    Earlier versions are kept for the queries of the indexes that they made.
    """
    alone = r"[[\p{Han}\p{Hiragana}]&&[\p{L}\p{N}]]"
    no_letters = {1: "", 2: _SUPERSCRIPTS}.get(version, _SUPERSCRIPTS + _LETTER_APOSTROPHE)
    others = rf"[[\p{{L}}\p{{N}}]--[\p{{Han}}\p{{Hiragana}}{no_letters}]]"
    start = f"[a-zA-Z{others}]"  # trying ASCII first halves the time
    inside = rf"[{start}\p{{M}}]"
    if version == 1:
        bridge = rf"\xad*['’]\xad*(?={start})|[\xad\u200c\u200d]+"
        return rf"{alone}\p{{M}}*|{start}{inside}*(?:(?:{bridge}){inside}+)*"
    bridges = [
        rf"\xad*{_apostrophe(version)}[\xad{PADDING}]*(?={start})",  # won't
        rf"[\xad\u180e\u200c\u200d{_INVISIBLE}]+",  # soft hyphens and joiners
        rf"[{_BETWEEN_LETTERS}](?<={_LETTER}\p{{M}}*.)(?=[{PADDING}]*{_LETTER})",  # col·lecció
        rf"\"(?<={_HEBREW}\p{{M}}*.)(?=[{PADDING}]*{_HEBREW})",  # צה"ל
    ]
    word = rf"{alone}\p{{M}}*|{_UNIT}|{start}{inside}*(?:(?!\n)(?:{'|'.join(bridges)}"
    if version < 4:
        return f"{word}){inside}+)*"
    dotted = _dotted(r"[[\p{Lu}\p{Ll}]&&[A-\u1fff]]\p{M}*", inside)
    return rf"{dotted}|{word}|[.,](?<=\d.)(?=\d)){inside}+){{0,{_MOST_BRIDGES}}}|{_EMOJI}"


def _ascii_word_pattern(version: int) -> str:
    """The same rule for ASCII, which spares a look-up the import of `regex`."""
    inside = "[A-Za-z0-9]"
    if version < 4:
        return f"{inside}+(?:'{inside}+)*"
    word = rf"{inside}+(?:(?:'|[.,](?<=\d.)(?=\d)){inside}+){{0,{_MOST_BRIDGES}}}"
    return f"{_dotted('[A-Za-z]', inside)}|{word}"


def _elision_pattern(version: int, is_query: bool) -> str:
    """An elided word with its apostrophe. A query may name one alone, as a list of terms does."""
    mark = f"[{PADDING}]*{_apostrophe(version)}"
    # Looking for the apostrophe first spares most words the list, and halves the rule's time.
    word = f"(?=[A-Za-zÀ-ſ]{{1,7}}{mark})(?i:{'|'.join(_ELIDED)}){mark}[{PADDING}]*"
    if version < 4:
        return word
    in_text = f"{word}(?=[{_VOWELS_AND_H}{_VOWELS_AND_H.upper()}])"
    return rf"{in_text}|(?<!\S){word}(?!\S)" if is_query else in_text


@cache
def _rule(tokenizer: str, version: int, is_ascii: bool, is_query: bool) -> Any:
    if tokenizer == "whitespace":
        return re.compile(r"(\S+)")
    elision = f"{_elision_pattern(version, is_query)}|" if tokenizer == "elision" else ""
    if is_ascii:
        return re.compile(f"({elision}{_ascii_word_pattern(version)})")
    import regex

    return regex.compile(f"(?V1)({elision}{_word_pattern(version)})")


def _emoji_term(token: str) -> str | None:
    """An emoji is one term with its selector or without. Any other token gives None."""
    if token[:1].isalnum() or not (emoji := compiled(f"(?V1){_EMOJI}")).fullmatch(token):
        return None
    spelt = without_padding(token)
    bare = re.sub(f"[{_SELECTORS}]", "", spelt)
    return bare if emoji.fullmatch(bare) else spelt


def _with_last_stop(term: str) -> str:
    """'u.s' gives 'u.s.'."""
    return f"{term}." if re.fullmatch(r"(?:[^\W\d_]\.)+[^\W\d_]", term) else term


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

    version: int = TOKEN_RULE
    is_turkish: bool = False  # then I is the capital of ı, and İ that of i

    @classmethod
    def from_record(cls: type[Kind], record: Mapping[str, Any]) -> Kind:
        """The rule that a file was made with. A file that names no version has version 1."""
        version = record.get("token_rule", 1)
        if version > TOKEN_RULE:
            raise DataError(
                f"the file was made with token rule {version}, newer than this termtool knows "
                f"({TOKEN_RULE}); upgrade termtool, or rebuild the index"
            )
        lemma = record.get("lemma") if version > 3 else None
        is_turkish = version > 1 and name_of(record.get("stem") or lemma or "") == "turkish"
        return super().from_record({"is_turkish": is_turkish, **record, "version": version})

    def record(self) -> dict[str, Any]:
        record = {**super().record(), "token_rule": self.version}
        return record | {"is_turkish": True} if self.is_turkish else record

    @property
    def finds_words(self) -> bool:
        """Whether tokens are words, and not what spaces or a user's pattern make them."""
        return self.tokenizer != "whitespace" and not self.token_pattern

    def prepared(self, text: str) -> str:
        """The text in which tokens are sought. Its UTF-8 is as long as the source's."""
        text = cleaned(text, self.clean)
        return with_soft_hyphens_joined(text) if self.version > 1 and self.finds_words else text

    def rule(self, text: str, is_query: bool = False) -> Any:
        """The built-in pattern that finds the tokens of this text, as its one group."""
        return _rule(self.tokenizer, self.version, text.isascii(), is_query)

    def terms_of(self, tokens: list[str]) -> list[str]:
        if self.is_turkish and not self.keep_case:
            tokens = [unicodedata.normalize("NFC", token).replace("I", "ı") for token in tokens]
        cased = str if self.keep_case else str.lower
        terms = [cased(token) if token.isascii() else self._normalized(token) for token in tokens]
        if self.version > 3 and self.finds_words:
            terms = [_with_last_stop(term) if "." in term else term for term in terms]
        if self.fold:
            terms = [folded(term, self.keep_case) or term for term in terms]
        if self.stem:
            stems = stemmer(self.stem).stemWords(terms)
            return [stem or term for stem, term in zip(stems, terms, strict=True)]
        return terms

    def _normalized(self, token: str) -> str:
        if self.version > 3 and (emoji := _emoji_term(token)):
            return emoji
        if self.version > 1 and self.finds_words:
            spelt = token.translate(_RESPELT)
        else:
            spelt = without_padding(token) if self.cleaning_steps else token
        if self.version > 2:
            spelt = spelt.replace(_LETTER_APOSTROPHE, "'")
            spelt = re.sub(_INNER_OKINA, "'", spelt) if "\u02bb" in spelt else spelt
        return normalize(spelt, self.keep_case) or token

    def terms(self, text: str) -> list[str]:
        """'Well-met, fool!' gives ['well', 'met', 'fool']."""
        text = self.prepared(text.encode(errors="replace").decode())
        if self.token_pattern:
            data, spans = text.encode(), match_spans(self.token_pattern, text, "the query").tolist()
            return self.terms_of([data[start:end].decode() for start, end in spans])
        return self.terms_of(self.rule(text, is_query=True).findall(text))
