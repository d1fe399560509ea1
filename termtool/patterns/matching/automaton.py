"""A bound pattern as states, and the states that may follow each (Glushkov's construction).

A state is a slot with the number of tokens in a row that it takes, so `[]{0,1000}` and
`[pos=ADJ]+` are one state each. Only a repeated group is written out, and only an open repeat of a
group leads back to an earlier state. A mark or an edge is a state that takes no token.

    a (b ","?)+ c       START > a > b > c > END, and also b > b, b > "," > b and "," > c
"""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple

from termtool.patterns.matching.slots import Slot, any_of
from termtool.patterns.syntax import UnitEdge


class Mark(NamedTuple):
    """Characters between two tokens. With no text, whatever stands there."""

    text: str
    touches: Literal["", "left", "right"] = ""  # the token on that side, as ++ does in C++


class Either(NamedTuple):
    sequences: Sequence[Sequence["Node"]]


class Repeated(NamedTuple):
    node: "Node"
    least: int
    most: float  # inf if the repeat is open


class MarkedPart(NamedTuple):
    node: "Node"


Node = Slot | Mark | UnitEdge | Either | Repeated | MarkedPart
START, END = -1, -2  # they stand where a state's number does


def either(sequences: Sequence[Sequence[Node]]) -> Node:
    """A choice among single tokens is one slot, which is quicker to match and to repeat."""
    if len(sequences) == 1 and len(sequences[0]) == 1:
        return sequences[0][0]
    slots = [nodes[0] for nodes in sequences if len(nodes) == 1 and isinstance(nodes[0], Slot)]
    return any_of(slots) if len(slots) == len(sequences) else Either(sequences)


def repeated(node: Node, least: int, most: float) -> Repeated:
    """A repeat of a slot's repeat is one, unless it skips some lengths: ([]?){3} is []{0,3}."""
    match node:
        case Repeated(Slot() as slot, fewest, longest) if fewest <= 1 or least == most:
            return Repeated(slot, fewest * least, longest * most)
    return Repeated(node, least, most)


class State(NamedTuple):
    slot: Slot
    least: int  # at least 1: a slot that may be absent is passed over
    most: float
    is_marked: bool


class Anchor(NamedTuple):
    """A slot whose tokens lead to matches, which end from `least` to `most` tokens after them."""

    slot: Slot
    least: int
    most: float


class _Part(NamedTuple):
    """What the construction knows of a part of the pattern."""

    firsts: list[int]  # the states that it may start with
    lasts: list[int]
    is_optional: bool  # whether it can be passed with no state at all
    least: int  # tokens
    most: float
    anchors: list[Anchor]  # every match has a token of one of them; none if `least` is 0


_NOTHING = _Part([], [], True, 0, 0, [])


class Automaton:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.states: dict[int, State] = {}
        self.between: dict[int, Mark | UnitEdge] = {}  # the states that take no token
        self.follows: dict[int, set[int]] = {}
        self.loops: set[int] = set()  # the states that an open repeat of a group leads back to
        whole = self._sequence(nodes, False)
        self.follows[START] = set(whole.firsts)
        self._link(whole.lasts, [END])
        self.least, self.most, self.anchors = whole.least, whole.most, whole.anchors
        self.is_marked = any(state.is_marked for state in self.states.values())

    @property
    def ends_open(self) -> bool:
        """Whether the pattern ends in an open repeat, as `the [pos=ADJ]+` does."""
        repeats = self.loops | {n for n, state in self.states.items() if state.most == inf}
        return any(END in self.follows[number] for number in repeats)

    @cached_property
    def precedes(self) -> dict[int, list[int]]:
        """The slots, or START, that may come before each slot or END, if only past marks."""
        found: dict[int, list[int]] = {number: [] for number in (*self.states, END)}
        for source in START, *self.states:
            for target in (self.follows[source] - self.between.keys()) | self.past_marks(source):
                found[target].append(source)
        return found

    @cached_property
    def fixed_tail(self) -> dict[int, int]:
        """The single tokens that stand at one distance from the end of every match, with that.

        For `not []{0,3} but a`, they are the states of a and but, at 1 and 2.
        """
        distances, number, distance = {}, END, 0
        while len(sources := self.precedes[number]) == 1 and (number := sources[0]) != START:
            state = self.states[number]
            if state.least != state.most or number in self.loops:
                break
            distance += state.least
            if state.most == 1 and not state.slot.is_any:
                distances[number] = distance
        return distances

    def past_marks(self, source: int) -> set[int]:
        """The slots, or END, that a state leads to by way of marks or edges."""
        seen: set[int] = set()
        waiting = self.follows[source] & self.between.keys()
        while waiting:
            following = self.follows[waiting.pop()] - seen
            seen |= following
            waiting |= following & self.between.keys()
        return seen - self.between.keys()

    def _link(self, sources: list[int], targets: list[int]) -> None:
        for source in sources:
            self.follows[source].update(targets)

    def _part(self, node: Node, is_marked: bool) -> _Part:
        number = len(self.follows)
        match node:
            case MarkedPart():
                return self._part(node.node, True)
            case Either():
                return _alternatives([self._sequence(each, is_marked) for each in node.sequences])
            case Mark() | UnitEdge():
                self.between[number], self.follows[number] = node, set()
                return _Part([number], [number], False, 0, 0, [])
            case Slot():
                return self._part(Repeated(node, 1, 1), is_marked)
        if not isinstance(node.node, Slot):
            return self._written_out(node, is_marked)
        self.states[number] = State(node.node, max(node.least, 1), node.most, is_marked)
        self.follows[number] = set()
        anchors = [Anchor(node.node, 0, 0)] if node.least else []  # the last token of the run
        return _Part([number], [number], not node.least, node.least, node.most, anchors)

    def _sequence(self, nodes: Sequence[Node], is_marked: bool) -> _Part:
        whole = _NOTHING
        for node in _with_gaps_joined(nodes):
            whole = self._joined(whole, self._part(node, is_marked))
        return whole

    def _written_out(self, repeat: Repeated, is_marked: bool) -> _Part:
        """X{2,4} is X X (X X?)?, and X{2,} is X X with a way back over the last."""
        count = max(repeat.least, 1) if repeat.most == inf else int(repeat.most)
        copies = [self._part(repeat.node, is_marked) for _ in range(count)]
        if repeat.most == inf:
            last = copies[-1]
            self._link(last.lasts, last.firsts)
            self.loops.update(range(min(last.firsts), len(self.follows)))
            copies[-1] = last._replace(most=inf if last.most else 0)
        whole = _NOTHING
        for place in reversed(range(count)):
            whole = self._joined(copies[place], whole)
            if place >= repeat.least:
                whole = _alternatives([whole, _NOTHING])
        return whole

    def _joined(self, left: _Part, right: _Part) -> _Part:
        self._link(left.lasts, right.firsts)
        earlier = [Anchor(a.slot, a.least + right.least, a.most + right.most) for a in left.anchors]
        return _Part(
            left.firsts + right.firsts if left.is_optional else left.firsts,
            right.lasts + left.lasts if right.is_optional else right.lasts,
            left.is_optional and right.is_optional,
            left.least + right.least,
            left.most + right.most,
            min(filter(None, (right.anchors, earlier)), key=tokens_of, default=[]),
        )


def tokens_of(anchors: list[Anchor]) -> int:
    return sum(anchor.slot.count for anchor in anchors)


def _alternatives(parts: list[_Part]) -> _Part:
    least = min(part.least for part in parts)
    return _Part(
        [state for part in parts for state in part.firsts],
        [state for part in parts for state in part.lasts],
        any(part.is_optional for part in parts),
        least,
        max(part.most for part in parts),
        [anchor for part in parts for anchor in part.anchors] if least else [],
    )


def _with_gaps_joined(nodes: Sequence[Node]) -> list[Node]:
    """`[] []{0,2}` is `[]{1,3}`."""

    def as_gap(node: Node) -> Repeated | None:
        run = node if isinstance(node, Repeated) else Repeated(node, 1, 1)
        return run if isinstance(run.node, Slot) and run.node.is_any else None

    joined: list[Node] = []
    for node in nodes:
        if joined and (gap := as_gap(node)) and (last := as_gap(joined[-1])):
            joined[-1] = Repeated(gap.node, last.least + gap.least, last.most + gap.most)
        else:
            joined.append(node)
    return joined
