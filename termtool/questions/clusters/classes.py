"""The paper's classes of documents: those in which the same order relations hold."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_RELATIONS
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept
from termtool.erasers.parser import parse_relation
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.questions.clusters.covering import warn_if_long
from termtool.questions.clusters.relations import as_argument

Order = str | tuple[Eraser, Eraser]  # 'A >= B', or (A, B)


@dataclass(frozen=True)
class ClassMember:
    doc: str
    cluster: str  # the numbers of the relations that hold, as 1 or 1+2; else none, or vacuous
    relations: str


@dataclass(frozen=True)
class ClassSummary:
    cluster: str
    size: int
    relations: str
    passage: str | None = field(metadata={"own_line": True})  # from the first document


@dataclass(frozen=True)
class _Class:
    name: str
    relations: str
    documents: Array
    witness: int | None  # a position at which a relation holds or, in `none`, fails


def cluster_by_relations(
    index: Index,
    relations: str | Iterable[Order],
    *,
    names: Mapping[str, str] | None = None,
    boundary: str = "document",
) -> Iterator[ClassMember]:
    """Every document, class by class. `names` are the named erasers that the text may use."""
    classes, labels = _classes(index, relations, names, boundary), list(index.documents)
    return (
        ClassMember(labels[document], each.name, each.relations)
        for each in classes
        for document in each.documents.tolist()
    )


def summarize_classes(
    index: Index,
    relations: str | Iterable[Order],
    *,
    names: Mapping[str, str] | None = None,
    boundary: str = "document",
) -> list[ClassSummary]:
    """Each class's size, with a line that shows why its first document is there."""
    passages = Passages(index)
    return [
        ClassSummary(
            each.name,
            len(each.documents),
            each.relations,
            None if each.witness is None else passages.citation([each.witness]),
        )
        for each in _classes(index, relations, names, boundary)
    ]


def _classes(
    index: Index, relations: str | Iterable[Order], names: Mapping[str, str] | None, boundary: str
) -> list[_Class]:
    given = [relations] if isinstance(relations, str) else list(relations)
    if not 1 <= len(given) <= MAX_RELATIONS:
        raise UsageError(f"give from 1 to {MAX_RELATIONS} relations, not {len(given):,}")
    pairs = [parse_relation(each, names) if isinstance(each, str) else each for each in given]
    # Relations × documents. A relation is tested wherever its lesser side keeps something.
    tested = np.zeros((len(pairs), len(index.selected)), bool)
    holds, witnesses = tested.copy(), []
    for number, (greater, lesser) in enumerate(track(pairs, "Testing relations", len(pairs))):
        a, b = kept(index, greater, boundary), kept(index, lesser, boundary)
        broken = b - a
        tested[number] = b.by_document(index.doc_starts) > 0
        holds[number] = tested[number] & (broken.by_document(index.doc_starts) == 0)
        witnesses.append((b, broken))
    applies, satisfied = tested.any(axis=0), holds.any(axis=0)
    remedy = "cut them up with `termtool index --split paragraph` or --split 50"
    warn_if_long(index, np.flatnonzero(applies), remedy)
    if not satisfied.any():
        warn("no relation holds in any document; `termtool compare-erasers A B --why` shows why")

    classes = []
    for numbers, documents in _by_pattern(holds, np.flatnonzero(satisfied)):
        name = "+".join(str(number + 1) for number in numbers)
        text = "; ".join(as_argument(*pairs[number]) for number in numbers)
        witness = _first_in(index, witnesses[numbers[0]][0], documents[0])
        classes.append(_Class(name, text, documents, witness))
    if len(failing := np.flatnonzero(applies & ~satisfied)):
        broken = witnesses[tested[:, failing[0]].argmax()][1]
        classes.append(_Class("none", "", failing, _first_in(index, broken, failing[0])))
    if len(vacuous := np.flatnonzero(index.selected & ~applies)):
        classes.append(_Class("vacuous", "", vacuous, None))
    return classes


def _by_pattern(holds: Array, documents: Array) -> list[tuple[list[int], Array]]:
    """The documents of each set of relations; single relations first, then pairs, and so on."""
    if not len(documents):
        return []
    patterns = np.packbits(holds[:, documents], axis=0)
    order = np.lexsort(patterns)
    cuts = np.flatnonzero(np.diff(patterns[:, order]).any(axis=0)) + 1
    groups = [
        (np.flatnonzero(holds[:, g[0]]).tolist(), g) for g in np.split(documents[order], cuts)
    ]
    return sorted(groups, key=lambda group: (len(group[0]), group[0]))


def _first_in(index: Index, spans: Spans, document: int) -> int:
    start = index.doc_starts[document]
    return int(max(start, spans.starts[np.searchsorted(spans.ends, start, "right")]))
