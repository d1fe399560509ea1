"""What the scanner is shown of each text, and the account of what --exclude and --clean take."""

import numpy as np

from termtool.indexing.options import IndexOptions
from termtool.sources.readers.document import Document, has_letter_or_digit
from termtool.sources.skips import Skips
from termtool.tokens.cleaning import (
    BLANKING_STEPS,
    LICENCE_SIGNS,
    STEPS,
    with_soft_hyphens_joined,
    without_matches,
)
from termtool.tokens.counting import tokens_lost
from termtool.tokens.regexes import in_bytes


class Masker:
    """A token that several rules would take counts for the first: --exclude, and then --clean."""

    def __init__(self, options: IndexOptions, skips: Skips) -> None:
        self._patterns = list(dict.fromkeys(options.exclude))
        self._steps = [name for name in STEPS if name in options.clean]
        self._skips, self._tokenizer = skips, skips.tokenizer

    def may_change(self, text: bytes) -> bool:
        """A quick test of the UTF-8 of many documents at once."""
        if self._patterns or set(self._steps) - {"gutenberg"}:
            return True
        return any(sign.encode() in text for sign in ("\xad", *LICENCE_SIGNS))

    def masked(self, document: Document, data: bytes) -> bytes:
        """`data` is the document's UTF-8. Every offset stays as it was."""
        text, original = document.text, data
        for pattern in self._patterns:
            if after := without_matches(data, document.text, pattern, document.name):
                data = self._counted(f"--exclude {pattern}", document, data, after)
        if data is not original:
            text = data.decode()
        for name in self._steps:
            # An annotated file has said where its words start and end, so none may be joined.
            if not document.annotation or name in BLANKING_STEPS:
                before, text = text, STEPS[name](text)
                if text != before:
                    after = text.encode(errors="replace")
                    data = self._counted(f"--clean {name}", document, data, after)
        if "\xad" in text and self._tokenizer.finds_words and not document.annotation:
            return with_soft_hyphens_joined(text).encode(errors="replace")
        return data

    def _counted(self, rule: str, document: Document, before: bytes, after: bytes) -> bytes:
        marked, rest = _marked_tokens_lost(document, before, after)
        self._skips.taken[rule] += marked + tokens_lost(before, rest, self._tokenizer)
        return after


def _marked_tokens_lost(document: Document, before: bytes, after: bytes) -> tuple[int, bytes]:
    """How many of the words that a file marks are gone whole; and `after` with all put back."""
    if not document.annotation:
        return 0, after
    spans = in_bytes(np.array(document.annotation.spans, np.int64).reshape(-1, 2), document.text)
    old, new = np.frombuffer(before, np.uint8), np.frombuffer(after, np.uint8).copy()
    changes = np.flatnonzero(old != new).searchsorted(spans)
    touched = spans[changes[:, 0] < changes[:, 1]].tolist()
    lost = 0
    for start, end in touched:
        new[start:end] = old[start:end]
        lost += after[start:end].isspace() and has_letter_or_digit(before[start:end].decode())
    return lost, new.tobytes()
