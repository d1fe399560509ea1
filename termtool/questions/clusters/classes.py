"""The paper's classes of documents: those in which the same order relations hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import kept
from termtool.erasers.parser import parse_relation
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages
from termtool.patterns.options import MatchOptions
from termtool.questions.clusters.cluster import Cluster
from termtool.questions.clusters.support import as_argument
from termtool.questions.question import Answer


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

    def summary(self, index: Index) -> ClassSummary:
        line = None if self.witness is None else Passages(index).citation([self.witness])
        return ClassSummary(self.name, len(self.documents), self.relations, line)


def classes(index: Index, question: Cluster, names: Mapping[str, str]) -> Answer:
    """Every document, class by class, or each class with a line that shows why it is one."""
    pairs = [parse_relation(text, names) for text in question.relation]
    found = _classes(index, pairs, MatchOptions(boundary=question.boundary))
    if question.summary:
        return Answer(ClassSummary, [each.summary(index) for each in found], ("cluster",))
    labels = list(index.documents)
    members = (
        ClassMember(labels[document], each.name, each.relations)
        for each in found
        for document in each.documents.tolist()
    )
    return Answer(ClassMember, members, ("doc",))


def _classes(
    index: Index, pairs: list[tuple[Eraser, Eraser]], matching: MatchOptions
) -> list[_Class]:
    # Relations × documents. A relation is tested wherever its lesser side keeps something.
    tested = np.zeros((len(pairs), len(index.selected)), bool)
    holds, witnesses = tested.copy(), []
    for number, (greater, lesser) in enumerate(track(pairs, "Testing relations", len(pairs))):
        a, b = kept(index, greater, matching), kept(index, lesser, matching)
        broken = b - a
        tested[number] = b.by_document(index.doc_starts) > 0
        holds[number] = tested[number] & (broken.by_document(index.doc_starts) == 0)
        witnesses.append((b, broken))
    applies, satisfied = tested.any(axis=0), holds.any(axis=0)
    if not satisfied.any():
        warn(
            "no relation holds throughout any document; `termtool compare-erasers A B --why` "
            "shows why, and `termtool index --split paragraph` makes shorter documents"
        )

    found = []
    for numbers, documents in _by_pattern(holds, np.flatnonzero(satisfied)):
        name = "+".join(str(number + 1) for number in numbers)
        text = "; ".join(as_argument(*pairs[number]) for number in numbers)
        witness = _first_in(index, witnesses[numbers[0]][0], documents[0])
        found.append(_Class(name, text, documents, witness))
    if len(failing := np.flatnonzero(applies & ~satisfied)):
        broken = witnesses[tested[:, failing[0]].argmax()][1]
        found.append(_Class("none", "", failing, _first_in(index, broken, failing[0])))
    if len(vacuous := np.flatnonzero(index.selected & ~applies)):
        found.append(_Class("vacuous", "", vacuous, None))
    return found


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
