"""The Hasse diagram of erasers: their order in a corpus, without what transitivity implies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

from termtool.base.progress import track
from termtool.erasers.compare.comparison import Operand, Pair, tracked
from termtool.erasers.proof.prover import includes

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


def diagram_of(pairs: Sequence[Pair]) -> Diagram:
    """An eraser that keeps nothing is below the rest only vacuously, so it stands apart."""
    sizes: dict[Operand, int] = {}
    meets: dict[tuple[Operand, Operand], int] = {}
    for pair in tracked(pairs):
        sizes[pair.a], sizes[pair.b] = pair.summary.kept_a, pair.summary.kept_b
        meets[pair.a, pair.b] = meets[pair.b, pair.a] = pair.summary.meet
    groups: list[list[Operand]] = []
    for eraser in sorted(sizes, key=lambda eraser: (-sizes[eraser], eraser.label)):
        same = [g for g in groups if sizes[g[0]] == meets[g[0], eraser] == sizes[eraser] > 0]
        if same:
            same[0].append(eraser)
        else:
            groups.append([eraser])
    firsts = [group[0] for group in groups]
    above = {
        (a, b)
        for a, b in permutations(range(len(firsts)), 2)
        if meets[firsts[a], firsts[b]] == sizes[firsts[b]] > 0
    }
    return Diagram(
        [Node(" = ".join(each.label for each in group), sizes[group[0]]) for group in groups],
        [
            Edge(a, b, _basis(groups[a], groups[b]))
            for a, b in track(sorted(above), "Ordering", len(above))
            if not any((a, c) in above and (c, b) in above for c in range(len(groups)))
        ],
    )


def _basis(greater: list[Operand], lesser: list[Operand]) -> str:
    """An edge is logical if it is so for every eraser at either end."""
    verdicts = {includes(a.bound, b.bound).holds for a, b in product(greater, lesser)}
    return "contingent" if False in verdicts else "undecided" if None in verdicts else "logical"
