"""The public functions of `keywords`, `contrast` and `duplicates`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from termtool.api.asking import rows_of
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.contrast import Contrast, ContrastOptions
from termtool.questions.compare.duplicates import DuplicateOptions, Duplicates
from termtool.questions.compare.key_terms import KeyTerm
from termtool.questions.compare.keywords import KeywordOptions, Keywords
from termtool.questions.compare.meaning_change import ChangedWord
from termtool.questions.compare.shared_wording import Duplicate, SharedPassage
from termtool.questions.compare.word_contrast import Associate

Filters = str | Sequence[str]


def find_keywords(
    index: Index,
    a: Filters = (),
    b: Filters = (),
    options: KeywordOptions | None = None,
    *,
    reference: Index | str | Path | None = None,
    why: bool = False,
    runtime: Runtime | None = None,
) -> list[KeyTerm]:
    """What is commoner in `a`, by a score that allows for words coming in bursts.

    With no `b`, the other side is the rest of the index, or the `reference`: another index, or
    the path of one or of a table of words and counts. With a reference, `a` may be left out too.
    `why` cites a line for each.
    """
    question = Keywords.of(options, a=a, b=b, reference=reference, why=why)
    return list(rows_of(question, index, runtime=runtime))


def changed_words(
    index: Index,
    a: Filters,
    b: Filters = (),
    options: ContrastOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> list[ChangedWord]:
    """The words, frequent on both sides, that are less like themselves than their counts imply."""
    return list(rows_of(Contrast.of(options, a=a, b=b), index, runtime=runtime))


def contrast_word(
    index: Index,
    word: str,
    a: Filters,
    b: Filters = (),
    options: ContrastOptions | None = None,
    *,
    why: bool = False,
    runtime: Runtime | None = None,
) -> list[Associate]:
    """The `top` collocates of a, of b and of both, then the neighbours; `why` cites a line each."""
    question = Contrast.of(options, word=word, a=a, b=b, why=why)
    return list(rows_of(question, index, runtime=runtime))


def find_duplicates(index: Index, options: DuplicateOptions | None = None) -> Iterator[Duplicate]:
    """The pairs whose larger containment reaches the threshold, highest first."""
    return rows_of(Duplicates.of(options), index)


def explain_duplicates(
    index: Index, options: DuplicateOptions | None = None, *, passages: int = 3
) -> Iterator[SharedPassage]:
    """The longest `passages` (0 is all) that each of those pairs shares."""
    return rows_of(Duplicates.of(options, why=True, passages=passages), index)
