"""The Hasse diagram of erasers: their order in a corpus, without what transitivity implies."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

from termtool.base.progress import track
from termtool.erasers.compare.comparison import Erasers, Measured, Names, measured
from termtool.erasers.proof.prover import includes
from termtool.index.index import Index

_STYLES = {"logical": "solid", "contingent": "dashed", "undecided": "dotted"}


@dataclass(frozen=True)
class Node:
    label: str  # erasers that keep the same tokens share a node: A = B
    kept: int


@dataclass(frozen=True)
class Edge:
    greater: int  # places among the nodes
    lesser: int
    basis: str  # logical, contingent or undecided


@dataclass(frozen=True)
class Diagram:
    nodes: list[Node]  # the largest first
    edges: list[Edge]

    def dot(self) -> Iterator[str]:
        """The lines of a Graphviz file."""
        yield "digraph erasers {"
        yield "  node [shape=box];"
        for number, node in enumerate(self.nodes):
            label = node.label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
            yield f'  n{number} [label="{label}\\n{node.kept:,} kept"];'
        for edge in self.edges:
            yield f"  n{edge.greater} -> n{edge.lesser} [style={_STYLES[edge.basis]}];"
        yield "}"


def hasse_diagram(
    index: Index, erasers: Erasers, *, names: Names = None, boundary: str = "document"
) -> Diagram:
    """How these erasers are ordered by inclusion in the corpus."""
    return diagram_of(measured(index, erasers, names, boundary))


def diagram_of(erasers: list[Measured]) -> Diagram:
    """An eraser that keeps nothing is below the rest only vacuously, so it stands apart."""
    groups: list[list[Measured]] = []
    for eraser in sorted(erasers, key=lambda eraser: (-eraser.spans.size, eraser.label)):
        same = [group for group in groups if eraser.spans.size and group[0].spans == eraser.spans]
        if same:
            same[0].append(eraser)
        else:
            groups.append([eraser])
    sets = [group[0].spans for group in groups]
    above = {
        (a, b)
        for a, b in permutations(range(len(sets)), 2)
        if sets[a].size > sets[b].size > 0 and sets[a] & sets[b] == sets[b]
    }
    return Diagram(
        [Node(" = ".join(each.label for each in group), group[0].spans.size) for group in groups],
        [
            Edge(a, b, _basis(groups[a], groups[b]))
            for a, b in track(sorted(above), "Ordering", len(above))
            if not any((a, c) in above and (c, b) in above for c in range(len(sets)))
        ],
    )


def _basis(greater: list[Measured], lesser: list[Measured]) -> str:
    """An edge is logical if it is so for every eraser at either end."""
    verdicts = {includes(a.bound, b.bound).holds for a, b in product(greater, lesser)}
    return "contingent" if False in verdicts else "undecided" if None in verdicts else "logical"
