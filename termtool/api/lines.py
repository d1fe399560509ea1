"""Concordances, searches, texts, and what an eraser keeps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from termtool.api.asking import rows_of
from termtool.erasers.algebra import Eraser
from termtool.index.index import Index
from termtool.questions.lines.concordance import KwicLine
from termtool.questions.lines.erase import Erase
from termtool.questions.lines.excerpts import Passage
from termtool.questions.lines.kept_counts import DocumentCount, GroupCount, TotalCount
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.options import KwicOptions
from termtool.questions.lines.reading import TextLine
from termtool.questions.lines.show import Show, is_expression
from termtool.questions.search.search import Hit, PassageShare, Search, SearchOptions


def kwic(
    index: Index, eraser: Eraser | str, options: KwicOptions | None = None
) -> Iterator[KwicLine]:
    """A line for each centre that survives. Its context is its window, up to an erased token.

    Text with no E(...) in it is a pattern, which gets 7 tokens on each side.
    """
    if isinstance(eraser, str) and not is_expression(eraser):
        return rows_of(Kwic.of(options, pattern=eraser), index)
    return rows_of(Erase.of(options, expression=str(eraser), kwic=True), index)


def show(
    index: Index,
    doc: str,
    *,
    line: int | None = None,
    at: int | None = None,
    context: int = 0,
    mark: Eraser | str | None = None,
) -> Iterator[TextLine]:
    """The lines of a document, or of the paragraph at a `line` or `at` a token."""
    marked = None if mark is None else str(mark)
    return rows_of(Show(doc=doc, line=line, at=at, context=context, mark=marked), index)


def erase(
    index: Index,
    eraser: Eraser | str,
    *,
    sample: int | None = None,
    seed: int = 0,
    boundary: str | None = None,
    fields: str | Sequence[str] = (),
    hits: str | None = None,
) -> Iterator[Passage]:
    """Each run of tokens that the eraser keeps, or a random `sample` of them. Centres are marked.

    >>> [p.text for p in erase(index_text("to be or not to be, that is it"), "E(is,2)")]
    ['be, that is it']
    """
    return _erased(
        index, eraser, sample=sample, seed=seed, boundary=boundary, fields=fields, hits=hits
    )


def count_kept(
    index: Index, eraser: Eraser | str, *, boundary: str | None = None, hits: str | None = None
) -> Iterator[DocumentCount]:
    """How many tokens the eraser keeps of each document."""
    return _erased(index, eraser, count=True, boundary=boundary, hits=hits)


def count_total(
    index: Index, eraser: Eraser | str, *, boundary: str | None = None, hits: str | None = None
) -> TotalCount:
    """The same for the documents' tokens, pooled."""
    row: TotalCount = next(_erased(index, eraser, total=True, boundary=boundary, hits=hits))
    return row


def count_by(
    index: Index,
    eraser: Eraser | str,
    field: str,
    *,
    boundary: str | None = None,
    hits: str | None = None,
) -> list[GroupCount]:
    """The same for each value of a metadata field, in natural order: 9 comes before 10."""
    return list(_erased(index, eraser, by=field, boundary=boundary, hits=hits))


def _erased(index: Index, eraser: Eraser | str, **options: Any) -> Iterator[Any]:
    return rows_of(Erase(expression=str(eraser), **options), index)


def search(
    index: Index,
    queries: str | Mapping[str, str],
    options: SearchOptions | None = None,
    *,
    snippets: bool = True,
    on_feedback: Callable[[str, list[str]], None] | None = None,
    by_document: bool = False,
) -> Iterator[Hit]:
    """The best documents or passages for a query, or for each of several queries by their ids.

    Among several queries, one that cannot be ranked gets a warning, and the rest their answers.
    `on_feedback` is called with each query's id and the terms that feedback has added to it.
    With `by_document`, documents are ranked: by their best passages, if the options ask for those.
    """
    question = Search.of(
        options,
        batch=_by_id(queries),
        snippets=snippets,
        on_feedback=on_feedback,
        by_document=by_document,
    )
    return rows_of(question, index)


def explain_passages(
    index: Index, queries: str | Mapping[str, str], options: SearchOptions | None = None
) -> Iterator[PassageShare]:
    """The best passages, with a row for each part of a passage's score, the largest first."""
    return rows_of(Search.of(options, batch=_by_id(queries), passages=True, why=True), index)


def _by_id(queries: str | Mapping[str, str]) -> Mapping[str, str]:
    return {queries: queries} if isinstance(queries, str) else queries
