"""The public functions of `search`."""

from collections.abc import Callable, Iterator, Mapping

from termtool.api.asking import rows_of
from termtool.index.index import Index
from termtool.questions.search.search import Hit, PassageShare, Search, SearchOptions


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
