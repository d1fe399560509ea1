"""The order relations around a word, and groups of documents: senses, classes and themes."""

from collections.abc import Iterable, Iterator, Mapping

from termtool.api.asking import rows_of
from termtool.base.errors import UsageError
from termtool.erasers.algebra import Eraser
from termtool.index.index import Index
from termtool.questions.clusters.classes import ClassMember
from termtool.questions.clusters.cluster import Cluster
from termtool.questions.clusters.relations import Relations
from termtool.questions.clusters.senses import SenseHit, SenseMember
from termtool.questions.clusters.support import Relation
from termtool.questions.clusters.themes import ThemeMember, ThemeSummary


def find_relations(
    index: Index, word: str, *, top: int = 20, passages: bool | None = None
) -> list[Relation]:
    """The `top` (0 is all) terms that best cover a word, each at its best width.

    With `passages`, which is the default on long documents, a relation is tested around each use
    of the word, and not on whole documents.
    """
    return list(rows_of(Relations(word=word, top=top, passages=passages), index))


def cluster_senses(
    index: Index, word: str, *, k: int = 2, seed: int = 0, passages: bool | None = None
) -> list[SenseMember] | list[SenseHit]:
    """The documents that hold a word, cluster by cluster, the most typical first.

    With `passages`, which is the default on long documents, there is a row for each use of the
    word, with its line and its text.
    """
    return list(rows_of(Cluster(word=word, k=k, seed=seed, passages=passages), index))


def cluster_by_relations(
    index: Index,
    relations: str | Iterable[str | tuple[Eraser, Eraser]],
    *,
    names: Mapping[str, str] | None = None,
    boundary: str | None = None,
) -> Iterator[ClassMember]:
    """Every document, class by class. A relation is 'A >= B', which may use `names`, or (A, B)."""
    given = [relations] if isinstance(relations, str) else relations
    texts = [each if isinstance(each, str) else f"{each[0]} >= {each[1]}" for each in given]
    if not texts:
        raise UsageError("give a relation, as in 'E(george,1) >= E(bush,0)'")
    return rows_of(Cluster(relation=texts, boundary=boundary), index, names)


def cluster_themes(index: Index, k: int, *, seed: int = 0) -> Iterator[ThemeMember]:
    """Every document, theme by theme, the most typical first."""
    return rows_of(Cluster(k=k, seed=seed), index)


def summarize_themes(index: Index, k: int, *, seed: int = 0) -> list[ThemeSummary]:
    """Each theme's size, its most typical document, and the terms that set it apart."""
    return list(rows_of(Cluster(k=k, seed=seed, summary=True), index))
