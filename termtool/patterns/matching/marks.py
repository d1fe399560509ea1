"""Whether the text between two tokens has the marks and the edges that a pattern asks for.

Marks are found in their order, whatever else stands there. With `--boundary punctuation` they are
treated as CQP treats tokens: none may be passed over, and "." is no part of "...".

Where a unit ends, the text belongs partly to it and partly to the next. In `so.” “But`, the first
sentence closes after the ” and the second opens before the “.
"""

import re

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.index.index import Index
from termtool.index.text.spellings import texts_before
from termtool.patterns.matching.automaton import END, START, Automaton, Mark
from termtool.patterns.syntax import UNITS, UnitEdge
from termtool.tokens.breaks import FLAGS
from termtool.tokens.rule import normalize

_EVERY_FLAG = sum(FLAGS.values())
_LINE_ENDS = re.compile(rf"[\n{PARAGRAPH_SEPARATOR}](?:.*[\n{PARAGRAPH_SEPARATOR}])?", re.DOTALL)
_AFTER_STOP = re.compile(r"""[.!?。।॥؟۔։።](?:[])}.!?"'”」』*_]|\s*»)*()""")
# What a mark runs together with, if not with itself. A treebank has ..., ?! and :-) as one token
# each, but )) as two.
_RUNS = dict.fromkeys(".?!", ".?!") | dict.fromkeys(":;", "-()") | dict.fromkeys(",()[]{}\"'“”", "")


class Crossing:
    """The ways from one state to another that lead through marks and edges."""

    def __init__(
        self, automaton: Automaton, source: int, target: int, boundaries: set[str], is_strict: bool
    ) -> None:
        self.automaton, self.source, self.target = automaton, source, target
        self.is_strict = is_strict
        self.barriers = sum(FLAGS[name] for name in {*boundaries, *["sentence"] * is_strict})

    def passes(self, index: Index, positions: Array) -> Array:
        """For the text before each of these tokens. Each different text is tried once."""
        flags = index.breaks.take(positions, mode="clip") & _EVERY_FLAG
        flags[positions == index.doc_starts[-1]] = _EVERY_FLAG
        if self.is_strict or any(isinstance(n, Mark) for n in self.automaton.between.values()):
            texts, which = texts_before(index, positions)
        else:  # edges alone need only the flags
            texts, which = ["\n"], np.zeros(len(positions), np.int64)
        if len(positions) and not positions[0]:  # nothing closes before the first token
            texts, which[0] = [*texts, f"\n{texts[which[0]]}"], len(texts)
        kinds = which * (_EVERY_FLAG + 1) + flags
        passed = np.zeros(len(texts) * (_EVERY_FLAG + 1), bool)
        passed[kinds] = True
        for kind in np.flatnonzero(passed).tolist():
            text, opened = divmod(kind, _EVERY_FLAG + 1)
            passed[kind] = self._crosses(normalize(texts[text]), opened)
        return np.asarray(passed[kinds])

    def _crosses(self, text: str, opened: int) -> bool:
        """Search the pairs of a state and an offset in the text. `opened` has the next's flags."""
        closing, opening = _parting(text) if opened else (0, 0)
        is_parted = bool(opened & self.barriers)  # so all must be on the side of the match
        if is_parted and self.source != START and self.target != END:
            return False
        first = opening if is_parted and self.source == START else 0
        end = closing if is_parted and self.target == END else len(text)
        waiting = [(self.source, first)]
        seen: set[tuple[int, int]] = set()
        while waiting:
            state, offset = waiting.pop()
            may_skip = not self.is_strict or state == START
            arrives = state != self.source and self.target in self.automaton.follows[state]
            if arrives and (may_skip or self.target == END or not text[offset:].strip()):
                return True
            for following in self.automaton.follows[state] & self.automaton.between.keys():
                node = self.automaton.between[following]
                if isinstance(node, UnitEdge):
                    place = closing if node.closes else opening
                    is_there = opened & FLAGS[UNITS[node.name]] and offset <= place <= end
                    is_next = may_skip or not text[offset:place].strip()
                    offsets = [place] if is_there and is_next else []
                else:
                    offsets = self._ends_of(node, text[:end], offset, may_skip)
                new = {(following, after) for after in offsets} - seen
                seen |= new
                waiting += new
        return False

    def _ends_of(self, mark: Mark, text: str, offset: int, may_skip: bool) -> list[int]:
        """Where a mark may end, if it is the next thing after the offset or `may_skip` to it."""
        if not mark.text:
            return [len(text)]
        regex = r"\s*".join(map(re.escape, mark.text.split()))
        if not self.is_strict:
            return [match.end()] if (match := re.compile(regex).search(text, offset)) else []
        before = _run_of(mark.text[0]) if mark.text[0] not in ":;" else "(?!)"
        regex = f"(?<!{before}){regex}(?!{_run_of(mark.text[-1])})"
        if may_skip:
            return [match.end() for match in re.compile(regex).finditer(text, offset)]
        return [match.end()] if (match := re.compile(rf"\s*{regex}").match(text, offset)) else []


def _run_of(character: str) -> str:
    """A regular expression for the characters that would make this one a part of a longer mark."""
    return "|".join(map(re.escape, _RUNS.get(character, character))) or "(?!)"


def _parting(text: str) -> tuple[int, int]:
    """Where a unit closes in the text between it and the next, and where that one opens."""
    if lines := _LINE_ENDS.search(text):
        return lines.span()
    return stop.span(1) if (stop := _AFTER_STOP.search(text)) else (0, 0)
