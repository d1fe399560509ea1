"""Eraser expressions as immutable trees. Operators only build nodes; evaluation is elsewhere.

>>> print((E("king", 5) | E("my lord", 2)) & ~E("fool*", 1) >> E("crown", 0))
(E(king,5) | E("my lord",2)) & (~E(fool*,1) >> E(crown,0))

Python binds >> tighter than & and |, whereas in parsed text it binds loosest.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE, MAX_WIDTH_DIGITS
from termtool.patterns.syntax import Pattern, Quotation, is_bare

if TYPE_CHECKING:
    from termtool.patterns.query import BoundPattern

TOO_WIDE = f"a width can have at most {MAX_WIDTH_DIGITS} digits"
TOO_DEEP = f"an expression can nest at most {MAX_EXPRESSION_DEPTH} levels deep"
TOO_LARGE = (
    f"an expression can hold at most {MAX_EXPRESSION_SIZE:,} plain erasers, with names written out"
)


class Eraser:
    """Combine with ~ (complement), & (meet), | (join) and >> (then)."""

    _binding: ClassVar[int] = 4  # higher binds tighter in text
    size: int = 1  # plain erasers in the tree
    depth: int = 0  # operators above the deepest of them

    def __invert__(self) -> Complement:
        return Complement(self)

    def __and__(self, other: Eraser) -> Meet:
        return Meet((self, other)) if isinstance(other, Eraser) else NotImplemented

    def __or__(self, other: Eraser) -> Join:
        return Join((self, other)) if isinstance(other, Eraser) else NotImplemented

    def __rshift__(self, other: Eraser) -> Then:
        return Then((self, other)) if isinstance(other, Eraser) else NotImplemented

    def _measure(self, size: int, depth: int) -> None:
        """Refuse a tree past the limits as it is built, so that all recursion over one is safe."""
        if depth > MAX_EXPRESSION_DEPTH:
            raise UsageError(TOO_DEEP)
        if size > MAX_EXPRESSION_SIZE:
            raise UsageError(TOO_LARGE)
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "depth", depth)

    def _bracketed(self, operand: Eraser) -> str:
        return f"({operand})" if operand._binding < self._binding else str(operand)


class Plain(Eraser):
    """An eraser with no operands. It keeps its hits, and a window of tokens round each."""

    width: int  # of the window, on each side
    right: int | None  # the width on the right, if that is another

    def __post_init__(self) -> None:
        width = _checked_width(self.width)
        right = width if self.right is None else _checked_width(self.right)
        object.__setattr__(self, "width", width)
        object.__setattr__(self, "right", None if right == width else right)

    @property
    def widths(self) -> tuple[int, int]:
        """On the left and on the right."""
        return self.width, self.width if self.right is None else self.right


@dataclass(frozen=True)
class E(Plain):
    """E(t,w) keeps each hit of t with w tokens on each side, and E(t,l,r) with l and r tokens.

    The term is `king`, `king*`, `*ness` or the literal text `my good lord`. `parse` reads any
    other pattern: parse("E(as * as,5)").
    """

    term: str | Pattern
    width: int
    right: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.term, str | Pattern) or not str(self.term).strip():
            raise UsageError("an eraser needs a word, a prefix* or a phrase, as in E(king,5)")
        super().__post_init__()

    def __str__(self) -> str:
        term = self.term
        written = Quotation(term) if isinstance(term, str) and not is_bare(term) else term
        return f"E({written},{self.width}{'' if self.right is None else f',{self.right}'})"


@dataclass(frozen=True)
class Window(Plain):
    """An E that is bound to adjacent terms of an index, of which the last may be a prefix."""

    terms: tuple[str, ...]
    prefix: bool
    width: int
    right: int | None = None
    boundary: str | None = None  # as in MatchOptions

    def __post_init__(self) -> None:
        if not self.terms:
            raise UsageError("a window needs at least one term")
        super().__post_init__()

    def __str__(self) -> str:
        star = "*" if self.prefix else ""
        return str(E(" ".join(self.terms) + star, self.width, self.right))


@dataclass(frozen=True)
class PatternWindow(Plain):
    """An E whose pattern is bound to one index."""

    pattern: str | Pattern
    query: BoundPattern = field(compare=False, repr=False)
    width: int
    right: int | None = None

    def __str__(self) -> str:
        return str(E(self.pattern, self.width, self.right))


@dataclass(frozen=True)
class Complement(Eraser):
    """Keeps the surviving tokens that its operand erases."""

    operand: Eraser
    _binding: ClassVar[int] = 3

    def __post_init__(self) -> None:
        self._measure(self.operand.size, self.operand.depth + 1)

    def __str__(self) -> str:
        return f"~{self._bracketed(self.operand)}"


@dataclass(frozen=True)
class Chain(Eraser):
    """Two or more operands of one associative operator, kept flat however they were grouped."""

    operands: tuple[Eraser, ...]
    _symbol: ClassVar[str]

    def __post_init__(self) -> None:
        flat: list[Eraser] = []
        size = depth = 0
        for operand in self.operands:
            if isinstance(operand, type(self)):
                flat += operand.operands
                depth = max(depth, operand.depth)
            else:
                flat.append(operand)
                depth = max(depth, operand.depth + 1)
            size += operand.size
        if len(flat) < 2:
            raise UsageError(f"{type(self).__name__} needs at least two erasers")
        self._measure(size, depth)
        object.__setattr__(self, "operands", tuple(flat))

    def __str__(self) -> str:
        return f" {self._symbol} ".join([self._bracketed(operand) for operand in self.operands])

    @classmethod
    def of(cls, operands: Iterable[Eraser]) -> Eraser:
        """The chain of one or more operands; a single operand stands for itself."""
        found = tuple(operands)
        return found[0] if len(found) == 1 else cls(found)


class Meet(Chain):
    """Keeps what every operand keeps, each applied to the same state."""

    _binding = 2
    _symbol = "&"


class Join(Chain):
    """Keeps what any operand keeps, each applied to the same state."""

    _binding = 1
    _symbol = "|"


class Then(Chain):
    """Applies each operand to what the one before it kept."""

    _binding = 0
    _symbol = ">>"


def with_each_leaf(eraser: Eraser, change: Callable[[Plain], Eraser]) -> Eraser:
    """The same tree, with each plain eraser changed."""
    match eraser:
        case Plain():
            return change(eraser)
        case Complement(operand):
            return Complement(with_each_leaf(operand, change))
        case Chain(operands):
            return type(eraser)(tuple([with_each_leaf(operand, change) for operand in operands]))
    return eraser


def leaves(eraser: Eraser) -> Iterator[Plain]:
    """The plain erasers of a tree from left to right, repeats included."""
    stack = [eraser]
    while stack:
        match stack.pop():
            case Plain() as leaf:
                yield leaf
            case Complement(operand):
                stack.append(operand)
            case Chain(operands):
                stack += reversed(operands)


def has_centres(eraser: Eraser) -> bool:
    """Whether it can have hits. A complement keeps what is far from its terms, so it has none."""
    match eraser:
        case Complement(operand):
            return isinstance(operand, Complement) and has_centres(operand.operand)
        case Chain(operands):
            return any(map(has_centres, operands))
    return True


def is_monotone(eraser: Eraser) -> bool:
    """Whether erasing tokens beforehand is sure never to make it keep a new one."""
    match eraser:
        case Complement(Complement(operand)):
            return is_monotone(operand)
        case Complement():
            return False
        case Chain(operands):
            return all(map(is_monotone, operands))
    return True


def is_idempotent(bound: Eraser) -> bool:
    """Whether A >> A is sure to equal A. Never claimed for a meet or a sequence."""
    match bound:
        case Complement(Complement(operand)):
            return is_idempotent(operand)
        case Complement(operand):
            # A monotone operand finds nothing new to erase in what is left.
            return is_monotone(operand)
        case Join(operands):
            return all(map(is_idempotent, operands))
        case Chain():
            return False
    return True  # a window keeps its own centres


def _checked_width(width: int) -> int:
    try:
        width = operator.index(width)
    except TypeError:
        raise UsageError(f"a width must be a whole number of tokens, not {width!r}") from None
    if width < 0:
        raise UsageError("a width cannot be negative; 0 keeps just the term")
    if width >= 10**MAX_WIDTH_DIGITS:
        raise UsageError(TOO_WIDE)
    return width
