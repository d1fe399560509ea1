"""What the tokenizer is shown of a text: --clean and --exclude.

An index stores the text and the byte offsets of its tokens. So every step here replaces a stretch
of text by another of the same length in UTF-8. What is to go turns into spaces, in the stored text
too. What is to vanish from inside a word turns into padding, for the tokenizer alone: invisible
marks, which a token runs through and a term leaves out. With ~ for a byte of padding:

    source    The coun-⏎cil's caf&eacute; <br>
    cleaned   The coun~~cil's café~~~~~~
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import lru_cache

from termtool.tokens.regexes import matches

PADDING = "\u034f\ufe00"  # combining marks of two bytes and of three
Step = Callable[[str], str]

_BLANKS = bytes(10 if byte == 10 else 32 for byte in range(256))
_LETTER = r"[^\W\d_]"

# Patterns are compiled when they are first used, so that a look-up does not wait for them.
_GUTENBERG_START = r"\*\*\* ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_GUTENBERG_END = (
    r"(?:\*\*\* ?|^[ \t]*(?-i:(?=E)))END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
)
LICENCE_SIGNS = ("PROJECT GUTENBERG", "roject Gutenberg", "THE SMALL PRINT")  # far quicker to seek
_GUTENBERG_LINE = (
    rf"(?im)(?P<start>{_GUTENBERG_START}(?:[^*]{{0,300}}\*\*\*|.*))"  # a title may take two lines
    rf"|(?P<small_print>^\*END\*? ?THE SMALL PRINT.*)|{_GUTENBERG_END}"
)
_LONGEST_HEADER = 30_000  # characters; the "small print" of the 1990s may also close a file
_LONGEST_FOOTER = 50_000  # more text than this after an END line is another book

ENTITY = r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
_IN_TAG = r"(?:(?!\n[ \t]*\n)[^<>])*"  # no tag holds a blank line
# Several words with no = among them are prose, as in "if a<b and then c>d".
_ATTRIBUTES = rf"(?:(?=\s[^<>=]*=|\s+(?:[^\s<>]+\s*)?/?>){_IN_TAG}|/)?>"
_TAG = rf"</?[A-Za-z][A-Za-z0-9:-]*{_ATTRIBUTES}|<[!?][A-Za-z]{_IN_TAG}>"
_HIDDEN = {
    "<!--": "-->",
    **{f"<{tag}{_ATTRIBUTES}": rf"</{tag}\s*>" for tag in ("script", "style")},
}
_TAGS_IN_WORD = rf"(?<=\w)(?:</?(?:b|i|u|em|strong|span|font|mark|wbr){_ATTRIBUTES})+(?=\w)"

# An address may hold a pair of brackets, and does not take in the punctuation that follows it.
_IN_URL = r"[^\s<>\"“”«»()\[\]\u3000-\u303f\uff00-\uffef]"
_URL = rf"(?i)\b(?:(?:https?|ftp)://|www\.|mailto:)(?:{_IN_URL}|\({_IN_URL}*\))+(?<![.,;:!?'’])"
_EMAIL = r"(?a)(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b"
_LINK_TARGET = r"(?<=\])\((?:[^\s()]|\([^\s()]*\)){1,2000}(?: \"[^\"\n]*\")?\)"

_LINE_END = r"[ \t]*\n[ \t\n\f]{0,200}"  # a page may end there too
_CUT_WORD = rf"(?<!{_LETTER})({_LETTER}+)([-‐¬⸗]{_LINE_END})(?=({_LETTER}+))"
_AFTER_OPEN_COMPOUND = ("and", "und", "oder")  # as in "pre- and post-war"


def without_matches(data: bytes, original: str, pattern: str, name: str) -> bytes | None:
    """UTF-8 with spaces wherever the pattern matches the `original` text; None if it never does."""
    spans = [match.span() for match in matches(pattern, original, name) if match[0]]
    if not spans:
        return None
    masked, done, last = bytearray(data), 0, 0
    for start, end in sorted(spans):  # in characters, as `done` is; `first` and `last` are bytes
        start, end = max(start, done), max(end, done)  # with \K, matches may overlap
        first = last + len(original[done:start].encode(errors="replace"))
        last, done = first + len(original[start:end].encode(errors="replace")), end
        masked[first:last] = data[first:last].translate(_BLANKS)
    return bytes(masked)


def cleaned(text: str, steps: Collection[str]) -> str:
    """The text after these steps of --clean."""
    for name, step in [*REMOVING_STEPS.items(), *JOINING_STEPS.items()]:
        if name in steps:
            text = step(text)
    return text


def with_soft_hyphens_joined(text: str) -> str:
    """A soft hyphen at a line end is never the end of a word."""
    if "\xad" not in text:
        return text
    return re.sub(rf"\xad(?<=\S\xad){_LINE_END}(?=\w)", lambda match: _padding(match[0]), text)


def without_padding(token: str) -> str:
    return token.replace(PADDING[0], "").replace(PADDING[1], "")


def _blank(text: str) -> str:
    return text.encode(errors="replace").translate(_BLANKS).decode()


def _blanked(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda match: _blank(match[0]), text)


def _padding(replaced: str, kept: str = "") -> str:
    """What makes `kept` as long as `replaced`. A single byte cannot be padded, and is a space."""
    size = len(replaced.encode(errors="replace")) - len(kept.encode())
    two, three = PADDING[0], PADDING[1]
    if size == 1:
        return " "
    return two * (size // 2) if size % 2 == 0 else three + two * ((size - 3) // 2)


def _without_licence(text: str) -> str:
    """What stands between Project Gutenberg's START and END lines. Either may be missing."""
    if not any(sign in text for sign in LICENCE_SIGNS):
        return text
    parts: list[str] = []
    done, in_book = 0, True
    for line in re.finditer(_GUTENBERG_LINE, text):
        if line["start"] or (line["small_print"] and line.start() < _LONGEST_HEADER):
            # What is too long for a header is kept: it may be a book that lacks its END line.
            is_text = in_book and line.start() - done > _LONGEST_HEADER
            header = line.start() if is_text else done
            parts += [text[done:header], _blank(text[header : line.end()])]
            done, in_book = line.end(), True
        elif in_book and not line["small_print"]:
            parts.append(text[done : line.start()])
            done, in_book = line.start(), False
    is_footer = not in_book and len(text) - done <= _LONGEST_FOOTER
    return "".join([*parts, _blank(text[done:]) if is_footer else text[done:]])


def _without_tags(text: str) -> str:
    """A tag inside a word loses only its attributes, since a space there would cut the word."""
    if "<" not in text:
        return text
    for opening, closing in _HIDDEN.items():
        # What is never closed stays. It is matched all the same, so that it is scanned once.
        pattern = rf"(?is){opening}.*?({closing}|\Z)"
        text = re.sub(pattern, lambda match: _blank(match[0]) if match[1] else match[0], text)
    return re.sub(
        f"(?i)({_TAGS_IN_WORD})|{_TAG}",
        lambda match: _blanked(r"\s[^<>]*", match[0]) if match[1] else _blank(match[0]),
        text,
    )


def _with_html_read(text: str) -> str:
    if "<" in text:
        text = re.sub(f"(?i){_TAGS_IN_WORD}", lambda match: _padding(match[0]), text)
    return re.sub(ENTITY, _decoded, text)


def _decoded(entity: re.Match[str]) -> str:
    """The character that an entity stands for, as long as the entity."""
    character = character_of(entity[1])
    if character is None:  # as in "R&D;", which may itself be written "R&amp;D;"
        return entity[0].replace("&amp;", "&    ")
    if character.isspace() or len(character.encode()) > len(entity[0]):
        return _blank(entity[0])
    return character + _padding(entity[0], character)


@lru_cache(maxsize=1024)
def character_of(name: str) -> str | None:
    """'eacute' and '#233' give 'é'. A name that HTML does not know gives None."""
    import html.entities

    if name.startswith("#"):
        return html.unescape(f"&{name};") or " "
    return html.entities.html5.get(f"{name};")


def _without_urls(text: str) -> str:
    if "](" in text:
        text = _blanked(_LINK_TARGET, text)
    text = _blanked(_URL, text)
    return _blanked(_EMAIL, text) if "@" in text else text


def _with_hyphens_joined(text: str) -> str:
    """Join each word that is cut at a line end, unless the text shows that the hyphen is its own.

    "well-⏎known" stays two words if "well-known" is commoner in this text than "wellknown".
    """
    if not re.search(rf"[-‐¬⸗]{_LINE_END}", text):
        return text
    lower = text.lower().replace("‐", "-")
    words = Counter(re.findall(f"{_LETTER}+", lower))
    compounds = Counter(re.findall(rf"(?<!{_LETTER})({_LETTER}+)-(?=({_LETTER}+))", lower))

    def joined(match: re.Match[str]) -> str:
        left, cut, right = match.groups()
        whole, halves = words[(left + right).lower()], (left.lower(), right.lower())
        is_name = right[0].isupper() and not (left + right).isupper()  # Anglo-⏎Saxon
        is_open = right in _AFTER_OPEN_COMPOUND
        if compounds[halves] > whole or ((is_name or is_open) and not whole):
            return match[0]
        return left + _padding(cut)

    return re.sub(_CUT_WORD, joined, text)


# In the order in which they run. Addresses go before entities, since &amp; would cut one in two.
REMOVING_STEPS: dict[str, Step] = {
    "gutenberg": _without_licence,
    "urls": _without_urls,
    "html": _without_tags,
}
JOINING_STEPS: dict[str, Step] = {"html": _with_html_read, "hyphens": _with_hyphens_joined}
