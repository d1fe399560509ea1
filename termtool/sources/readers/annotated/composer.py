"""Running text out of a file that lists its tokens, so that passages read as prose."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.sources.readers.annotated.outline import Section
from termtool.sources.readers.document import NO_HEAD, Annotation, Document, LabelColumn

# What stands before a word. Where a file asks for several of these, the last in this order wins.
# USUAL is a space, but none before a comma or the like. A SHARED word has no letters of its own,
# and stands on those of the word before it, as le does in the French du, which is de and le.
SHARED, USUAL, JOINED, SPACE, LINE, PARAGRAPH = range(6)
_GAPS = np.array(["", " ", "", " ", "\n", "\n\n"], object)
_GAP_SIZES = np.array(list(map(len, _GAPS)))
_CLOSES = re.compile(r"[.,;:!?…%)\]}”]+|(?i:n['’]t|['’](?:s|d|m|ll|re|ve))")
_OPENS = frozenset("([{“")


class Words(NamedTuple):
    """The words of some lines, punctuation included. Each member but `sentences` goes by word."""

    lines: Array  # of the file, ascending
    written: LabelColumn
    gaps: Array
    layers: Mapping[str, LabelColumn]
    sentences: Array  # the lines that open one, ascending; they need not be the lines of words
    heads: Array | None = None  # numbers among these words, or NO_HEAD


def compose(words: Words, sections: Sequence[Section], unfinished: bool = False) -> list[Document]:
    """A document for each section that has words, or that is `unfinished` and may yet have some."""
    section_lines = [section.line for section in sections]
    firsts = np.append(np.searchsorted(words.lines, section_lines), len(words.lines))
    text, spans = _running_text(words, firsts[:-1], sections[0].continues)
    text_starts = np.append(0, spans[:, 1])[firsts]
    sizes = np.diff(firsts)
    spans -= np.repeat(text_starts[:-1], sizes)[:, None]
    marks = np.stack([spans[:, 0], words.lines], 1)
    first_sentences = np.append(words.sentences.searchsorted(section_lines), len(words.sentences))
    sentences = words.lines.searchsorted(words.sentences)
    sentences -= np.repeat(firsts[:-1], np.diff(first_sentences))
    heads = None
    if words.heads is not None and (linked := words.heads != NO_HEAD).any():
        heads = words.heads - np.repeat(firsts[:-1], sizes) * linked
    layers = {name: column for name, column in words.layers.items() if any(column.labels)}

    documents = []
    bounds = pairwise(np.stack([firsts, text_starts, first_sentences], 1).tolist())
    for section, (starts, ends) in zip(sections, bounds, strict=True):
        own, characters, own_sentences = map(slice, starts, ends)
        if section.name and (own.start < own.stop or (unfinished and section is sections[-1])):
            annotation = Annotation(
                spans[own],
                {name: column.take(own) for name, column in layers.items()},
                sentences[own_sentences],
                None if heads is None else heads[own],
            )
            documents.append(
                Document(
                    section.name,
                    text[characters],
                    fields=section.fields,
                    line_marks=marks[own],
                    annotation=annotation,
                    continues=section.continues,
                )
            )
    return documents


def _running_text(words: Words, firsts: Array, continues: bool) -> tuple[str, Array]:
    """The documents' texts end to end, and each word's span. `firsts` open the documents."""
    written, gaps = words.written, words.gaps.copy()
    if (usual := gaps == USUAL).any():
        hugs = written.each(_CLOSES.fullmatch)
        hugs[1:] |= written.each(_OPENS.__contains__)[:-1]
        gaps[usual & hugs] = JOINED
    gaps[firsts[firsts < len(gaps)]] = JOINED
    if continues and PARAGRAPH in words.gaps[:1]:
        gaps[0] = LINE  # the stretch before has ended its own line
    parts = np.stack([_GAPS[gaps], np.array(written.labels, object)[written.codes]], 1)
    parts[gaps == SHARED, 1] = ""
    lengths = written.each(len, int)
    ends = np.cumsum(_GAP_SIZES[gaps] + lengths * (gaps != SHARED))
    return "".join(parts.ravel().tolist()), np.stack([ends - lengths, ends], 1)
