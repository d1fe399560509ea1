"""Eraser expressions from text.

    sequence = join {(">>" | "then") join}
    join     = meet {("|" | "∨" | "or") meet}
    meet     = operand {("&" | "∧" | "and") operand}
    operand  = {"~" | "¬" | "not"} (plain | "(" sequence ")" | name)
    plain    = "E(" pattern "," width ["," width] ")"

patterns/reading.py has the grammar of a pattern. Within double quotes, a backslash escapes a
quote or itself.
"""

import re
from collections.abc import Mapping

from termtool.base.errors import UsageError, did_you_mean
from termtool.base.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE, MAX_WIDTH_DIGITS
from termtool.erasers.algebra import (
    TOO_DEEP,
    TOO_LARGE,
    TOO_WIDE,
    Complement,
    E,
    Eraser,
    Join,
    Meet,
    Then,
)
from termtool.patterns.cursor import PatternError, clipped, error_at
from termtool.patterns.reading import read_pattern, read_quoted
from termtool.patterns.syntax import BARE_WORD, Pattern

_NOT = ("~", "¬", "not")
_AND = ("&", "∧", "and")
_OR = ("|", "∨", "or")
_THEN = (">>", "then")
_AT_LEAST = (">=", "≥")
_AT_MOST = ("<=", "≤")

_TOKEN = re.compile(rf"\s*({BARE_WORD.pattern}|>>|[<>]=|.|\Z)", re.DOTALL)
_WIDTHS = re.compile(r"\s*,\s*\d+\s*[,)]")


def parse(text: str, names: Mapping[str, str] | None = None) -> Eraser:
    """Read an expression. `names` maps a name to the text of the expression it stands for.

    >>> print(parse("royal and not e(fool, 2)", {"royal": "E(king,5) or E(queen,5)"}))
    (E(king,5) | E(queen,5)) & ~E(fool,2)
    """
    return _Parser(text, names or {}, {}).whole(0)


def parse_relation(text: str, names: Mapping[str, str] | None = None) -> tuple[Eraser, Eraser]:
    """Read `A >= B` or `B <= A` as (A, B)."""
    parser = _Parser(text, names or {}, {})
    left = parser.sequence(0)
    swapped = parser.accept(_AT_MOST)
    if not swapped and not parser.accept(_AT_LEAST):
        raise parser.expected("'>=' or '<=' between two erasers")
    parser.size = 0
    right = parser.whole(0)
    return (right, left) if swapped else (left, right)


class _Parser:
    """Recursive descent over one text: an expression, or the definition of a name that it uses."""

    def __init__(
        self,
        text: str,
        names: Mapping[str, str],
        parsed: dict[str, Eraser],
        trail: tuple[str, ...] = (),
    ) -> None:
        self.text = text
        self.names = names
        self.parsed = parsed  # shared, so that each name is read once however often it is used
        self.trail = trail  # the names being read, outermost first
        self.size = 0
        self.move_to(0)

    def move_to(self, position: int) -> None:
        """Make the next token from `position` current. At the end of the text it is ''."""
        match = _TOKEN.match(self.text, position)
        assert match is not None
        self.token = match[1]
        self.start, self.end = match.span(1)

    def accept(self, spellings: tuple[str, ...]) -> bool:
        found = self.token.lower() in spellings
        if found:
            self.move_to(self.end)
        return found

    def whole(self, nesting: int) -> Eraser:
        eraser = self.sequence(nesting)
        if self.token:
            raise self.expected("'&', '|', '>>' or the end")
        return eraser

    def sequence(self, nesting: int) -> Eraser:
        # All three levels in one loop, so that a bracket costs few stack frames.
        start = self.start
        steps = [[[self.operand(nesting)]]]
        while True:
            if self.accept(_THEN):
                steps.append([[]])
            elif self.accept(_OR):
                steps[-1].append([])
            elif not self.accept(_AND):
                break
            steps[-1][-1].append(self.operand(nesting))
        try:
            return Then.of(Join.of(map(Meet.of, step)) for step in steps)
        except UsageError as error:
            raise self.error(str(error), start) from None

    def operand(self, nesting: int) -> Eraser:
        negations = 0
        while negations <= MAX_EXPRESSION_DEPTH and self.accept(_NOT):
            negations += 1
        start = self.start
        if max(nesting, negations) > MAX_EXPRESSION_DEPTH:
            raise self.error(TOO_DEEP)
        if self.accept(("(",)):
            eraser = self.sequence(nesting + 1)
            if not self.accept((")",)):
                raise self.expected(f"')' to close the '(' at column {start + 1}")
        else:
            eraser = self.plain() if self.at_plain() else self.named(nesting)
            self.size += eraser.size
        if self.size > MAX_EXPRESSION_SIZE:
            raise self.error(TOO_LARGE, start)
        if eraser.depth + negations > MAX_EXPRESSION_DEPTH:
            raise self.error(TOO_DEEP, start)
        for _ in range(negations):
            eraser = Complement(eraser)
        return eraser

    def at_plain(self) -> bool:
        """Whether an E starts here. It can also be the name of an eraser."""
        if self.token not in ("E", "e"):
            return False
        return self.token not in self.names or self.text[self.end :].lstrip().startswith("(")

    def plain(self) -> E:
        self.move_to(self.end)
        if not self.accept(("(",)):
            raise self.expected("'(' after E, as in E(king,5)")
        term = self.term()
        if not self.accept((",",)):
            raise self.expected("',' and a width")
        width = self.width()
        right = self.width() if self.accept((",",)) else None
        if not self.accept((")",)):
            raise self.expected("')' after the width")
        return E(term, width, right)

    def width(self) -> int:
        if not self.token.isdecimal():
            hint = "; text with a comma goes in quotes" if self.token[:1].isalpha() else ""
            raise self.expected("a width: a whole number, 0 or more", hint)
        if re.fullmatch(r"\d,0\d\d", self.text[self.start - 2 : self.end]):
            raise self.error('a number with a comma goes in quotes, as in E("1,000",5)')
        if len(self.token) > MAX_WIDTH_DIGITS:
            raise self.error(TOO_WIDE)
        width = int(self.token)
        self.move_to(self.end)
        return width

    def term(self) -> str | Pattern:
        """A lone word or quotation is taken as it is, whatever signs of a pattern it holds."""
        try:
            found = read_quoted(self.text, self.start, r"\s*,")
            is_word = BARE_WORD.fullmatch(self.token) and not self.token.startswith(("[]", "@[]"))
            if not found and is_word and _WIDTHS.match(self.text, self.end):
                found = self.token, self.end
            term, end = found or read_pattern(self.text, self.start, alone=False)
        except PatternError as error:
            raise self.error(str(error), error.position) from None
        self.move_to(end)
        return term

    def named(self, nesting: int) -> Eraser:
        name = self.token
        if name not in self.names:
            raise self.not_a_name()
        if name in self.trail:
            cycle = " -> ".join([*self.trail[self.trail.index(name) :], name])
            raise self.error(f"the eraser {name} is defined through itself: {cycle}")
        if name not in self.parsed:
            inner = _Parser(self.names[name], self.names, self.parsed, (*self.trail, name))
            self.parsed[name] = inner.whole(nesting + 1)
        self.move_to(self.end)
        return self.parsed[name]

    def not_a_name(self) -> UsageError:
        word = self.token
        if not word[:1].isalnum() or word.lower() in _AND + _OR + _THEN:
            return self.expected("an eraser such as E(king,5)")
        word = clipped(word)
        return self.error(
            f"no eraser is named {word} (for the word itself, write E({word},5))"
            + did_you_mean(word, self.names)
        )

    def expected(self, what: str, hint: str = "") -> UsageError:
        found = f"'{clipped(self.token)}'" if self.token else "the end"
        return self.error(f"expected {what}, found {found}{hint}")

    def error(self, message: str, position: int | None = None) -> UsageError:
        position = self.start if position is None else position
        place = f"the eraser {self.trail[-1]}" if self.trail else "the expression"
        return error_at(self.text, position, place, message)
