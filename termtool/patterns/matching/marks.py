"""Whether the text between two tokens has the marks and the edges that a pattern asks for.

Marks are found in their order, whatever else stands there. With `--boundary punctuation` they are
treated as CQP treats tokens: none may be passed over, and "." is no part of "...".

With no --boundary, a match goes on into another sentence only by an edge, or by the mark that
ends the sentence. Where no stop does so, as at the end of a paragraph, any mark there will do.

Where a unit ends, the text belongs partly to it and partly to the next. In `so.” “But`, the first
sentence closes after the ” and the second opens before the “.
"""

import re

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import PARAGRAPH_SEPARATOR
from termtool.index.index import Index
from termtool.index.text.spellings import texts_before
from termtool.index.text.units import PUNCTUATION
from termtool.patterns.matching.automaton import END, START, Automaton, Mark
from termtool.patterns.syntax import UNITS, UnitEdge
from termtool.tokens.breaks import FLAGS, SENTENCE
from termtool.tokens.rule import normalize

_EVERY_FLAG = sum(FLAGS.values())
_LINE_ENDS = re.compile(rf"[\n{PARAGRAPH_SEPARATOR}](?:.*[\n{PARAGRAPH_SEPARATOR}])?", re.DOTALL)
_STOP = re.compile(r"[.!?…。！？．।॥؟۔։።]")
_AFTER_STOP = re.compile(r"""[.!?。।॥؟۔։።](?:[])}.!?"'”」』*_]|\s*»)*()""")
# What a mark runs together with, if not with itself. A treebank has ..., ?! and :-) as one token
# each, but )) as two.
_RUNS = dict.fromkeys(".?!", ".?!") | dict.fromkeys(":;", "-()") | dict.fromkeys(",()[]{}\"'“”", "")


class Crossing:
    """The ways from one state to another that lead through marks and edges."""

    def __init__(
        self, automaton: Automaton, source: int, target: int, boundaries: set[str], soft: str | None
    ) -> None:
        self.automaton, self.source, self.target = automaton, source, target
        self.is_strict, self.may_spell_stop = soft == PUNCTUATION, soft == "sentence"
        self.barriers = sum(FLAGS[name] for name in boundaries)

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
        """`opened` has the flags of the token after the text."""
        if opened & self.barriers or not opened & SENTENCE:
            return self._search(text, opened, is_parted=bool(opened & self.barriers))
        if not self.may_spell_stop:
            return self._search(text, opened, is_parted=self.is_strict)
        return self._search(text, opened, is_parted=True) or self._search(
            text, opened, is_parted=False, needs_stop=True
        )

    def _search(self, text: str, opened: int, is_parted: bool, needs_stop: bool = False) -> bool:
        """Try the pairs of a state and an offset in the text, until one leads to the target.

        If a boundary parts the text, all that is spelt must be on the side of the match.
        """
        if is_parted and self.source != START and self.target != END:
            return False
        closing, opening = _parting(text) if opened else (0, 0)
        first = opening if is_parted and self.source == START else 0
        end = closing if is_parted and self.target == END else len(text)
        waiting = [(self.source, first, needs_stop)]
        seen: set[tuple[int, int, bool]] = set()
        while waiting:
            state, offset, needs_stop = waiting.pop()
            may_skip = not self.is_strict or state == START
            arrives = state != self.source and self.target in self.automaton.follows[state]
            is_through = may_skip or self.target == END or not text[offset:].strip()
            if arrives and is_through and not needs_stop:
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
                still_needs = needs_stop and not _spells_stop(node, text)
                new = {(following, after, still_needs) for after in offsets} - seen
                seen |= new
                waiting += new
        return False

    def _ends_of(self, mark: Mark, text: str, offset: int, may_skip: bool) -> list[int]:
        """Where a mark may end, if it is the next thing after the offset or `may_skip` to it."""
        if not mark.text:
            return [len(text)]
        regex = r"\s*".join(map(re.escape, mark.text.split()))
        if mark.touches == "left":
            regex = rf"\A{regex}(?!{_run_of(mark.text[-1])})"
        elif mark.touches == "right":
            regex = rf"(?<!{_run_of(mark.text[0])}){regex}\Z"
        if not self.is_strict:
            return [match.end()] if (match := re.compile(regex).search(text, offset)) else []
        before = _run_of(mark.text[0]) if mark.text[0] not in ":;" else "(?!)"
        regex = f"(?<!{before}){regex}(?!{_run_of(mark.text[-1])})"
        if may_skip:
            return [match.end() for match in re.compile(regex).finditer(text, offset)]
        return [match.end()] if (match := re.compile(rf"\s*{regex}").match(text, offset)) else []


def _spells_stop(node: Mark | UnitEdge, text: str) -> bool:
    """Whether this spells the end of a sentence that ends in the text."""
    if isinstance(node, UnitEdge):
        return True
    return bool(_STOP.search(node.text) if _STOP.search(text) else node.text)


def _run_of(character: str) -> str:
    """A regular expression for the characters that would make this one a part of a longer mark."""
    return "|".join(map(re.escape, _RUNS.get(character, character))) or "(?!)"


def _parting(text: str) -> tuple[int, int]:
    """Where a unit closes in the text between it and the next, and where that one opens."""
    if lines := _LINE_ENDS.search(text):
        return lines.span()
    return stop.span(1) if (stop := _AFTER_STOP.search(text)) else (0, 0)
