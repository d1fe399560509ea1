"""An index of one text that is not a file, for trying things out."""

from pathlib import Path

from termtool.base.errors import DataError, UsageError
from termtool.base.messages import held_messages, tell
from termtool.index.index import Index
from termtool.indexing.messages.advice import Advice
from termtool.indexing.options import IndexOptions
from termtool.indexing.stage import build_index
from termtool.sources.decoding import decode
from termtool.sources.memory import HOW_TO_PASS_TEXTS
from termtool.store.scratch import temporary_folder
from termtool.tokens.rule import Tokenizer


def index_text(text: str | bytes) -> Index:
    """One document, with the id `text`. Bytes are decoded as a file's are."""
    if not isinstance(text, str | bytes):
        raise UsageError(
            f"index_text takes one string, not a value of type {type(text).__name__}; "
            f"{HOW_TO_PASS_TEXTS}"
        )
    if isinstance(text, bytes):
        text = decode(text)
    if "\0" in text or text.startswith("%PDF-"):
        raise DataError("the text is a binary file; convert it to plain text first")
    if not Tokenizer().rule(text).search(text):
        raise DataError("the text has no tokens; give --text some words")
    # The index is mapped, so it outlives its file.
    with temporary_folder() as folder, held_messages() as told:
        source = Path(folder, "text", "text")
        source.parent.mkdir()
        source.write_bytes(text.encode(errors="replace"))
        index = build_index(source, Path(folder, "index.npz"), IndexOptions(read_as="txt"))
    for each in told:
        if not isinstance(each, Advice):  # no option can be given here
            tell(each)
    return index
