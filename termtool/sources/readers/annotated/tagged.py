"""Text in which each word carries its tag, as word/TAG in the Brown corpus, or as word_TAG."""

import re

import numpy as np

from termtool.sources.options import SourceOptions
from termtool.sources.readers.annotated.composer import LINE, PARAGRAPH, USUAL, Words, compose
from termtool.sources.readers.annotated.outline import Section
from termtool.sources.readers.document import Annotation, Document, LabelColumn
from termtool.sources.readers.plain import text_of
from termtool.sources.skips import UNTAGGED, Skips, Unusable

_TAGGED = re.compile(r".+([/_])[^\d/_][^/_]{0,19}")


def tag_separator(text: str) -> str | None:
    """The mark that parts most of the text's first words from a tag, if there is one."""
    words = text[:4_000].split()
    marks = [tagged[1] for word in words if (tagged := _TAGGED.fullmatch(word))]
    return max("/_", key=marks.count) if 3 * len(marks) > 2 * len(words) else None


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    text = text_of(data, name, options.encoding)
    skips.meet("--columns")
    separator, first_words = tag_separator(text) or "/", text[:4_000].split()
    if not tag_separator(text) and first_words:
        raise Unusable(UNTAGGED)
    has_lemmas = 2 * sum(word.count(separator) > 1 for word in first_words) > len(first_words)
    layers = options.columns or ["word", "pos", "lemma"][: 2 + has_lemmas]
    layers_kept = {layer: number for number, layer in enumerate(layers) if layer != "_"}
    rows, lines, gaps, gap = [], [], [], USUAL
    for number, line in enumerate(text.split("\n"), 1):
        gap = max(gap, LINE if line.strip() else PARAGRAPH)
        for token in line.split():
            cells = token.rsplit(separator, len(layers) - 1) + [""] * len(layers)
            if cells[layers_kept["word"]]:
                rows.append(cells)
                lines.append(number)
                gaps.append(gap)
                gap = USUAL
    columns = {layer: LabelColumn.of([row[n] for row in rows]) for layer, n in layers_kept.items()}
    words = Words(np.array(lines, int), columns["word"], np.array(gaps, int), columns, np.arange(0))
    return compose(words, [Section(1, name)]) or [Document(name, "", annotation=Annotation([], {}))]
