"""Clear signs that a text needs a step of --clean."""

import re

from termtool.tokens.cleaning import ENTITY, character_of

_COMMON_TAG = (
    r"<(?:/?(?:a|b|i|p|br|div|em|li|span|strong|td)|(?:a|div|img|p|span) [^<>]*=[^<>]*) ?/?>"
)
# For each sign: its patterns, and the most characters that the text may have for each match. A
# stray address or French phrase is no sign. Each pattern opens with a literal, which is quick.
_SIGNS = {
    "hyphens": ([r"-(?<=[^\W\d_]{2}-)[ \t]*\n[ \t]*[a-zß-ÿа-я]{2}", r"¬[ \t]*\n"], 3_000),
    "urls": ([r"://(?:(?<=http://)|(?<=https://))\w", r"www\.(?<!/www\.)\w"], 3_000),
    "html": ([ENTITY, _COMMON_TAG], 5_000),
}


def frequent_signs(text: str) -> dict[str, str]:
    """The steps that this text plainly needs, each with a word or two that show it."""
    text, found = text.replace("’", "'"), {}
    for sign, (patterns, spacing) in _SIGNS.items():
        offsets = [
            match.start()
            for pattern in patterns
            for match in re.finditer(pattern, text)
            if pattern != ENTITY or character_of(match[1])
        ]
        if offsets and len(offsets) * spacing >= len(text):
            at = offsets[len(offsets) // 2]
            start = max(text.rfind(" ", 0, at) + 1, text.rfind("\n", 0, at) + 1, at - 20)
            found[sign] = " ".join(text[start : at + 40].split()[: 1 if sign == "urls" else 2])
    return found
