"""The public functions of `keywords`, `contrast`, `duplicates` and `compare-erasers`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from termtool.api.asking import rows_of
from termtool.erasers.algebra import Eraser
from termtool.erasers.compare.comparison import Comparison, DocumentComparison
from termtool.erasers.compare.violations import Breach
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.questions.compare.contrast import Contrast, ContrastOptions
from termtool.questions.compare.duplicates import DuplicateOptions, Duplicates
from termtool.questions.compare.erasers import CompareErasers
from termtool.questions.compare.key_terms import KeyTerm
from termtool.questions.compare.keywords import KeywordOptions, Keywords
from termtool.questions.compare.meaning_change import ChangedWord
from termtool.questions.compare.shared_wording import Duplicate, SharedPassage
from termtool.questions.compare.word_contrast import Associate

Filters = str | Sequence[str]
Erasers = Iterable[Eraser | str]
Names = Mapping[str, str] | None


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


def compare_erasers(
    index: Index,
    erasers: Erasers,
    *,
    names: Names = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> list[Comparison]:
    """A row for each pair. `names` are the named erasers that the texts may use."""
    return list(_pairs(index, erasers, names, boundary=boundary, hits=hits))


def compare_by_document(
    index: Index,
    erasers: Erasers,
    *,
    names: Names = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> Iterator[DocumentComparison]:
    """A row for each pair in each document."""
    return _pairs(index, erasers, names, per_doc=True, boundary=boundary, hits=hits)


def explain_erasers(
    index: Index,
    erasers: Erasers,
    *,
    top: int = 5,
    names: Names = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> Iterator[Breach]:
    """The first `top` (0 is all) passages that break each claim about each pair.

    A claim that holds here, but not in every document, gets a made-up counter-example.
    """
    return _pairs(index, erasers, names, why=True, top=top, boundary=boundary, hits=hits)


def _pairs(index: Index, erasers: Erasers, names: Names, **options: Any) -> Iterator[Any]:
    texts = [erasers] if isinstance(erasers, str) else list(map(str, erasers))
    return rows_of(CompareErasers(expressions=texts, **options), index, names)
