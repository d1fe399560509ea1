"""What --exclude and --clean leave of each text, and the account of what they take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from termtool.indexing.options import IndexOptions
from termtool.sources.readers.document import Document, has_letter_or_digit
from termtool.sources.skips import Skips
from termtool.tokens.cleaning import (
    JOINING_STEPS,
    LICENCE_SIGNS,
    REMOVING_STEPS,
    Step,
    with_soft_hyphens_joined,
    without_matches,
)
from termtool.tokens.counting import tokens_lost
from termtool.tokens.options import DEFAULT_STEPS
from termtool.tokens.regexes import in_bytes


class Texts(NamedTuple):
    """Three versions of some UTF-8, in which every offset is the same."""

    source: bytes
    stored: bytes  # what the index keeps: spaces stand for all that is left out
    masked: bytes  # what the scanner sees: also with cut words joined, and entities read

    def between(self, start: int, end: int | None = None) -> "Texts":
        return Texts(*(version[start:end] for version in self))

    @classmethod
    def joined(cls, texts: Sequence["Texts"]) -> "Texts":
        """Each with a newline after it."""
        return cls(*(b"\n".join([*version, b""]) for version in zip(*texts, strict=True)))


class Masker:
    """A token that several rules would take counts for the first: --exclude, and then --clean."""

    def __init__(self, options: IndexOptions, skips: Skips) -> None:
        self._patterns = list(dict.fromkeys(options.exclude))
        self._removing = {n: step for n, step in REMOVING_STEPS.items() if n in options.clean}
        self._joining = {n: step for n, step in JOINING_STEPS.items() if n in options.clean}
        self._has_defaults_only = not self._patterns and {*options.clean} <= {*DEFAULT_STEPS}
        self._skips, self._tokenizer = skips, skips.tokenizer

    def joined(self, documents: list[Document]) -> tuple[Texts, list[int]]:
        """The texts of these documents end to end, and the bytes of each.

        Most need no work, and that is seen at once.
        """
        encoded = [document.text.encode("utf-8", "replace") for document in documents]
        sizes = list(map(len, encoded))
        source = b"\n".join([*encoded, b""])
        if self._has_defaults_only and not (
            any(sign.encode() in source for sign in LICENCE_SIGNS)
            or any("\xad" in document.text for document in documents)
        ):
            return Texts(source, source, source), sizes
        return Texts.joined(list(map(self.texts, documents, encoded))), sizes

    def texts(self, document: Document, encoded: bytes | None = None) -> Texts:
        data = source = encoded or document.text.encode(errors="replace")
        for pattern in self._patterns:
            if after := without_matches(data, document.text, pattern, document.name):
                data = self._counted(f"--exclude {pattern}", document, data, after)
        text = document.text if data is source else data.decode()
        # An annotated file has said where its words start and end, and what they are.
        if document.annotation:
            steps = {name: step for name, step in self._removing.items() if name != "html"}
            _, stored = self._cleaned(steps, document, text, data)
            return Texts(source, stored, stored)
        text, stored = self._cleaned(self._removing, document, text, data)
        text, masked = self._cleaned(self._joining, document, text, stored)
        if "\xad" in text and self._tokenizer.finds_words:
            masked = with_soft_hyphens_joined(text).encode(errors="replace")
        return Texts(source, stored, masked)

    def _cleaned(
        self, steps: dict[str, Step], document: Document, text: str, data: bytes
    ) -> tuple[str, bytes]:
        """The text and its UTF-8, after these steps."""
        for name, step in steps.items():
            before, text = text, step(text)
            if text != before:
                after = text.encode(errors="replace")
                data = self._counted(f"--clean {name}", document, data, after)
        return text, data

    def _counted(self, rule: str, document: Document, before: bytes, after: bytes) -> bytes:
        marked, rest = _marked_tokens_lost(document, before, after)
        self._skips.taken[rule] += marked + tokens_lost(rest, after, self._tokenizer)
        return after


def _marked_tokens_lost(document: Document, before: bytes, after: bytes) -> tuple[int, bytes]:
    """How many of the words that a file marks are touched; and `before` without those.

    The token rule then reads what is left of such a word.
    """
    if not document.annotation:
        return 0, before
    spans = in_bytes(np.array(document.annotation.spans, np.int64).reshape(-1, 2), document.text)
    old, new = np.frombuffer(before, np.uint8).copy(), np.frombuffer(after, np.uint8)
    changes = np.flatnonzero(old != new).searchsorted(spans)
    lost = 0
    for start, end in spans[changes[:, 0] < changes[:, 1]].tolist():
        old[start:end] = ord(" ")
        lost += has_letter_or_digit(before[start:end].decode())
    return lost, old.tobytes()
