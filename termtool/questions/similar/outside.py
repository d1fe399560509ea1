"""Files from outside an index, read as that index read its own, to be compared with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError
from termtool.base.messages import Message, held_messages, warn
from termtool.index.index import Index
from termtool.indexing.options import IndexOptions
from termtool.store.labels import Labels
from termtool.store.scratch import temporary_folder

# These options of an index find and describe its sources, and say nothing of how a text is read.
_OF_THE_COLLECTION = "glob", "metadata", "name_fields", "date_format", "strict", "compact"
_OWNER = "a --file is read with the options that `termtool index` was given"


@dataclass(frozen=True)
class OutsideDocument:
    """A document of a file, held in a small index of its own."""

    index: Index
    number: int
    terms: Array  # its terms' numbers in the vocabulary that it is compared in; -1 if not there

    @property
    def name(self) -> str:
        return self.index.documents[self.number]

    @property
    def length(self) -> int:
        return int(self.index.doc_lengths[self.number])

    def counts(self, size: int) -> Array:
        """How often it has each term of that vocabulary, which has `size` of them."""
        start, end = self.index.doc_starts[self.number : self.number + 2]
        found = self.terms[self.index.tokens[start:end]]
        return np.bincount(found[found >= 0], minlength=size)

    def positions(self, term: int) -> Array:
        """Where, in its own index, it has a term of that vocabulary."""
        postings = self.index.postings(int(np.argmax(self.terms == term)))
        return np.asarray(postings[self.index.document_of(postings) == self.number])


def outside_documents(
    like: Index, files: Sequence[str | Path], vocabulary: Labels
) -> Iterator[OutsideDocument]:
    """Read files ('-' is stdin) as that index read its own. Each record of a table is one."""
    numbers = {term: number for number, term in enumerate(vocabulary)}
    for path in files:
        own = _indexed(Path(path), like)
        terms = np.array([numbers.get(term, -1) for term in own.terms])
        yield from (OutsideDocument(own, number, terms) for number in range(len(own.documents)))


@dataclass(frozen=True, kw_only=True)
class _RecordedOptions(IndexOptions):
    """An index's options, with the version of the token rule that it was made by."""

    token_rule: int = 1  # an index that names none has the first

    def record(self) -> dict[str, Any]:
        return {**super().record(), "token_rule": self.token_rule}


def _warnings(told: list[Message]) -> list[Message]:
    """An option that suits the corpus may well find nothing to do in one file."""
    from termtool.indexing.messages.account import IdleOption

    return [each for each in told if each.kind == "warning" and not isinstance(each, IdleOption)]


def _indexed(path: Path, like: Index) -> Index:
    from termtool.indexing.stage import build_index  # --why does without it

    options = _options_of(like)
    # The index is mapped, so it outlives its file. Its cache goes with the folder.
    with temporary_folder() as folder, held_messages() as told:
        try:
            own = build_index(path, Path(folder, "index.npz"), options)
        except DataError as error:  # the reason for a skip comes as a warning
            raise DataError(f"{'; '.join(_warnings(told)) or error} ({_OWNER})") from None
    for each in _warnings(told):
        warn(f"{each} ({_OWNER})")
    if like.layer not in own.layers:
        raise UsageError(f"{path} has no layer {like.layer}; give a file that is annotated with it")
    return own.on_layer(like.layer)


def _options_of(index: Index) -> IndexOptions:
    """The options that read a file as the index read its own, but leave it whole."""
    record = index.archive.meta["options"]
    options = _RecordedOptions.from_record(
        {name: value for name, value in record.items() if name not in _OF_THE_COLLECTION}
    )
    if options.tag:
        _check_tagger(options.tag, record["tagger_digest"])
    headings = [options.split_pattern] if options.split_pattern else []  # they are no text
    return replace(options, split="file", exclude=[*options.exclude, *headings])


def _check_tagger(name: str, digest: str) -> None:
    """An index records its pipeline's name, and not the folder from which it may have come."""
    from termtool.indexing.tagging.pipelines import find_pipeline

    try:
        pipeline = find_pipeline(name)
    except UsageError as error:
        raise UsageError(
            f"a --file is tagged as the index was, by {name}: {error}. If that pipeline is a "
            f"folder of your own, copy it to the current folder as {name}"
        ) from None
    if pipeline.digest != digest:
        raise DataError(f"{name} has changed since it tagged the index; index again, for --file")
