"""The public functions of `termtool compare-erasers`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from termtool.api.asking import rows_of
from termtool.erasers.algebra import Eraser
from termtool.erasers.compare.comparison import Comparison, DocumentComparison
from termtool.erasers.compare.violations import Breach
from termtool.index.index import Index
from termtool.questions.compare.erasers import CompareErasers

Erasers = Iterable[Eraser | str]
Names = Mapping[str, str] | None


def compare_erasers(
    index: Index,
    erasers: Erasers,
    *,
    names: Names = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> list[Comparison]:
    """A row for each pair. `names` are the named erasers that the texts may use."""
    return list(_rows(index, erasers, names, boundary=boundary, hits=hits))


def compare_by_document(
    index: Index,
    erasers: Erasers,
    *,
    names: Names = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> Iterator[DocumentComparison]:
    """A row for each pair in each document."""
    return _rows(index, erasers, names, per_doc=True, boundary=boundary, hits=hits)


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
    return _rows(index, erasers, names, why=True, top=top, boundary=boundary, hits=hits)


def _rows(index: Index, erasers: Erasers, names: Names, **options: Any) -> Iterator[Any]:
    texts = [erasers] if isinstance(erasers, str) else list(map(str, erasers))
    return rows_of(CompareErasers(expressions=texts, **options), index, names)
