"""--fold: one term for the spellings that differ only in accents, vowel marks or case."""

import re
import unicodedata

# These are matched in decomposed text, where é is e and an accent. Marks that spell are not
# here: those of Devanagari and kana, the breve of Cyrillic й, and the Arabic hamza and madda.
_LATIN_OR_GREEK = "A-Za-z\xc0-\u02af\u0370-\u03ff\u1e00-\u1fff"
_ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
_ARABIC = "\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06e4\u06e7-\u06ed"
_HEBREW = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
_OPTIONAL_MARKS = f"(?<=[{_LATIN_OR_GREEK}])[{_ACCENTS}]+|[{_ARABIC}{_HEBREW}]+"
# Unicode does not decompose a letter with a stroke, the dotless i, or the alef with a wasla.
_BASE_LETTERS = str.maketrans("øØłŁđĐħĦŧŦıٱ", "oOlLdDhHtTiا")


def folded(term: str, keep_case: bool = False) -> str:
    """'łódź' gives 'lodz', and 'straße' gives 'strasse'. The term has been normalised."""
    if term.isascii():
        return term
    bare = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFD", term)).translate(_BASE_LETTERS)
    return unicodedata.normalize("NFC", bare if keep_case else bare.casefold())
