"""Warnings that a fresh index would be better with another option.

They look at the finished index, so they do not depend on how the work was shared out.
"""

import numpy as np

from termtool.base.errors import plural
from termtool.base.messages import Message, tell
from termtool.index import schema
from termtool.index.index import Index
from termtool.indexing.options import IndexOptions
from termtool.tokens.signs import frequent_signs

_UNSPACED = "ก", "ກ", "က", "ក"  # where the letters of Thai, Lao, Myanmar and Khmer begin
_SAMPLES, _SAMPLE_BYTES = 40, 2_400  # so many runs of so many bytes, evenly spread
_ADVICE = {  # for each step of --clean: what is wrong without it, and what it does
    "hyphens": ("words that are cut at a line end count as two", "join them"),
    "urls": ("web addresses count as words", "leave them out"),
    "html": ("HTML tags or entities count as words", "read them as HTML"),
}


class Advice(Message):
    """It names an option of `termtool index`."""


def advise(index: Index, options: IndexOptions, annotated: bool) -> None:
    """`annotated` files mark their own tokens, so the token rule can do nothing for them."""
    if options.token_pattern:
        return
    _warn_if_unspaced(index)
    if options.tokenizer != "whitespace" and not annotated:
        _warn_of_signs(index, options)


def _warn_if_unspaced(index: Index) -> None:
    """Long runs of a script that is written without spaces are phrases, not words."""
    runs = []
    for first in _UNSPACED:
        start = index.terms.with_prefix(first).start
        end = index.terms.with_prefix(chr(ord(first) + 0x7F)).stop
        runs += [n for n in range(start, min(end, start + 1000)) if len(index.terms[n]) > 20]
    if len(runs) >= 3 or (runs and len(index.terms) < 100):
        documents = np.unique(index.document_of(np.concatenate(list(map(index.postings, runs)))))
        where = f"{plural(len(documents), 'document')} (such as {index.documents[documents[0]]})"
        message = (
            f"words are not spaced in {where}, so whole phrases of Thai, Lao, Khmer or Burmese "
            "count as tokens; pass --tokenizer whitespace, after you have segmented the text"
        )
        tell(Advice(message))


def _warn_of_signs(index: Index, options: IndexOptions) -> None:
    stored = index.archive[schema.TEXT]
    starts = range(0, len(stored), max(len(stored) // _SAMPLES, _SAMPLE_BYTES))
    runs = (stored[start : start + _SAMPLE_BYTES].tobytes() for start in starts)
    for step, example in frequent_signs(b"".join(runs).decode(errors="ignore")).items():
        if step not in options.clean:
            fault, effect = _ADVICE[step]
            tell(Advice(f"{fault}, as in {example!r}; pass --clean {step} to {effect}"))
