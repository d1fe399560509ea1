"""--clean garbled: UTF-8 that was read in another encoding, and a terminal's colour codes.

"TÃ¼r" becomes "Tür". ftfy does the mending, but at 4 MB a second, so it is given only text that
holds a sign of the fault. Unlike the other steps, this one changes the text that is stored.
"""

import re

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)"
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # the bytes that continue a character
# By a character that is rare in sound text: the pattern that it opens in garbled text. These are
# UTF-8 read as Windows-1252, but for the last three: Windows-1251 twice, and Mac Roman.
_SIGNS = {
    "Ã": f"Ã(?:{_TAIL}|(?<![A-ZÇ]Ã) )",  # the no-break space of à often turns into a plain one
    "×": f"×{_TAIL}×",
    **{first: first + _TAIL for first in "ÂÄÅÎÐÑØÙ"},
    **{second: f"{second}(?<=[à-ð].){_TAIL}" for second in "€Ÿ¤¸"},
    "Ђ": "Ђ(?<=вЂ)",
    "ѕ": "ѕ(?<=Рѕ)",
    "√": "√[©®†°≠≥∫º∂§ü]",
}
# English with curly quotes and one stray byte is detected as code page 866, which ftfy lacks.
_DOS_SIGN = "тА[РУФШЩЬЭж]"  # a dash, a quote or an ellipsis
_DOS_RUN = f"[{bytes(range(128, 256)).decode('cp866')}]+"


def is_suspect(text: str) -> bool:
    """Whether `mended` may change the text."""
    return "\x1b" in text or _has_signs(text) or _is_read_as_dos(text)


def mended(text: str) -> str:
    if _is_read_as_dos(text):
        text = re.sub(_DOS_RUN, lambda run: run[0].encode("cp866").decode(errors="replace"), text)
    return _decoded_again(re.sub(_ESCAPE, "", text))


def _is_read_as_dos(text: str) -> bool:
    return "т" in text and bool(re.search(_DOS_SIGN, text))


def _has_signs(text: str) -> bool:
    if text.isascii():
        return False
    return any(first in text and re.search(sign, text) for first, sign in _SIGNS.items())


def _decoded_again(text: str) -> str:
    """ftfy is surest of a text that is garbled throughout, so any other is taken in halves."""
    if not _has_signs(text):
        return text
    from ftfy import fix_encoding

    middle = len(text) // 2
    cut = text.find("\n", middle, -1) + 1 or text.rfind("\n", 0, middle) + 1
    if not cut:
        return fix_encoding(text)
    whole = fix_encoding(text, decode_inconsistent_utf8=False, fix_c1_controls=False)
    if whole != text and not _has_signs(whole):
        return whole
    return _decoded_again(text[:cut]) + _decoded_again(text[cut:])
