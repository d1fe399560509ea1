"""What is alike: nearest words, documents and styles, and clusters of documents or senses."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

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
from termtool.questions.similar.correlation import Evaluation
from termtool.questions.similar.delta import DeltaReason, DocumentDistance, GroupDistance
from termtool.questions.similar.documents import DocumentNeighbour
from termtool.questions.similar.evaluate import Evaluate
from termtool.questions.similar.reasons import DocumentReason, WordReason
from termtool.questions.similar.similar import DeltaOptions, Similar
from termtool.questions.similar.words import WordNeighbour
from termtool.vectors.model import Model

Names = str | Iterable[str]
Paths = str | Path | Iterable[str | Path]


def similar_words(
    model: Model, words: Names, *, top: int = 10, other: str | None = None
) -> Iterator[WordNeighbour]:
    """The `top` (0 is all) words nearest to each word by cosine, or its cosine with `other`.

    A file made with `adjust` ranks by its adjusted score, and its rows have a `cosine` too.
    Among several words, one that has no vector gets a warning, and the rest their answers.
    """
    return rows_of(Similar.of(None, words=words, top=top, other=other), model)


def explain_words(
    model: Model, words: Names, *, top: int = 10, other: str | None = None
) -> Iterator[WordReason]:
    """The `top` contexts behind the score with `other`, or three for each of `top` neighbours."""
    return rows_of(Similar.of(None, words=words, top=top, other=other, why=True), model)


def similar_documents(
    model: Model,
    documents: Names = (),
    *,
    top: int = 10,
    other: str | None = None,
    method: str = "cosine",
    files: Paths = (),
    where: Names = (),
) -> Iterator[DocumentNeighbour]:
    """The documents nearest to each document, or its cosine with `other`.

    A document is named by its id; '*' is every one, and a filter is all that pass it. `files` are
    queries from outside the index, and `where` narrows the candidates. The `method` is the cosine
    of tf-idf columns, or the centroid of the words' vectors.
    """
    if method == "delta":
        raise UsageError("Delta reads the index; call similar_styles(index, documents)")
    question = Similar.of(
        None, doc=documents, file=files, top=top, other=other, where=where, method=method
    )
    return rows_of(question, model)


def explain_documents(
    model: Model,
    documents: Names = (),
    *,
    top: int = 10,
    other: str | None = None,
    files: Paths = (),
    where: Names = (),
) -> Iterator[DocumentReason]:
    """The terms behind the tf-idf cosines of documents, as `explain_words` gives contexts."""
    question = Similar.of(
        None, doc=documents, file=files, top=top, other=other, where=where, why=True
    )
    return rows_of(question, model)


def similar_styles(
    index: Index,
    documents: Names = (),
    options: DeltaOptions | None = None,
    *,
    top: int = 10,
    other: str | None = None,
    files: Paths = (),
    why: bool = False,
) -> Iterator[DocumentDistance | GroupDistance | DeltaReason]:
    """The selected documents, or the groups of `by`, that are nearest in style to each query.

    Queries are named as for `similar_documents`, and may lie outside the selection. `why` gives
    three terms for each candidate, or the `top` terms for `other`.
    """
    question = Similar.of(
        options, doc=documents, file=files, top=top, other=other, why=why, method="delta"
    )
    return rows_of(question, index)


def evaluate(model: Model, files: Paths, *, rating_field: str | None = None) -> list[Evaluation]:
    """Spearman's correlation of cosine with rating, for each file of word pairs."""
    return list(rows_of(Evaluate.of(None, pairs=files, rating_field=rating_field), model))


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
