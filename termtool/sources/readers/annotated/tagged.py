"""Text in which each word carries its tag, as word/TAG in the Brown corpus, or as word_TAG."""

import re

from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.composer import Composer
from termtool.sources.readers.document import Document
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import Skips, Unusable

UNTAGGED = "most words have no /TAG; index such files without --tagged"
_TAGGED = re.compile(r".+([/_])[^\d/_][^/_]{0,19}")


def tag_separator(text: str) -> str | None:
    """The mark that parts most of the text's first words from a tag, if there is one."""
    words = text[:4_000].split()
    marks = [tagged[1] for word in words if (tagged := _TAGGED.fullmatch(word))]
    return max("/_", key=marks.count) if 3 * len(marks) > 2 * len(words) else None


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    text = text_of(data, name, options, skips)
    separator, composer = tag_separator(text), Composer(name, ["word", "pos"])
    if not separator and text.strip():
        raise Unusable(UNTAGGED)
    for number, line in enumerate(text.split("\n"), 1):
        composer.part("\n" if line.strip() else "\n\n")
        for token in line.split():
            word, _, tag = token.rpartition(separator or "/")
            composer.add(word or token, number, (word or token, tag if word else ""))
    return [composer.document()]
