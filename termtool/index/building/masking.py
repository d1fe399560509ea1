"""What the scanner is shown of each text, and the account of what --exclude and --clean take."""

from termtool.index.options import IndexOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips
from termtool.tokens.cleaning import (
    BLANKING_STEPS,
    STEPS,
    with_soft_hyphens_joined,
    without_matches,
)
from termtool.tokens.counting import tokens_lost


class Masker:
    """A token that several rules would take counts for the first: --exclude, and then --clean."""

    def __init__(self, options: IndexOptions, skips: Skips) -> None:
        self._patterns = list(dict.fromkeys(options.exclude))
        self._steps = [name for name in STEPS if name in options.clean]
        self._skips, self._tokenizer = skips, skips.tokenizer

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
        self._skips.taken[rule] += tokens_lost(before, after, self._tokenizer)
        return after
