"""Eraser expressions as immutable trees. Operators only build nodes; evaluation is elsewhere.

>>> print((E("king", 5) | E("my lord", 2)) & ~E("fool*", 1) >> E("crown", 0))
(E(king,5) | E("my lord",2)) & (~E(fool*,1) >> E(crown,0))

Python binds >> tighter than & and |, whereas in parsed text it binds loosest.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from termtool.errors import UsageError
from termtool.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_SIZE

MAX_WIDTH_DIGITS = 100  # Python refuses to print integers of a few thousand digits
TOO_WIDE = f"a width can have at most {MAX_WIDTH_DIGITS} digits"
TOO_DEEP = f"an expression can nest at most {MAX_EXPRESSION_DEPTH} levels deep"
TOO_LARGE = (
    f"an expression can hold at most {MAX_EXPRESSION_SIZE:,} plain erasers, with names written out"
)

SINGLE_QUOTES = "'‘’"
DOUBLE_QUOTES = '"“”„'
# Operators end a word, or E(king|queen,5) would silently mean the phrase "king queen".
BARE_WORD = re.compile(rf"[^\s,(){DOUBLE_QUOTES}~¬&∧|∨<>=≥≤]+")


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


@dataclass(frozen=True)
class E(Eraser):
    """Keeps the tokens at most `width` from a term as typed: `king`, `king*` or `my good lord`."""

    term: str
    width: int

    def __post_init__(self) -> None:
        if not isinstance(self.term, str) or not self.term.strip():
            raise UsageError("an eraser needs a word, a prefix* or a phrase, as in E(king,5)")
        object.__setattr__(self, "width", _checked_width(self.width))

    def __str__(self) -> str:
        if BARE_WORD.fullmatch(self.term) and self.term[0] not in SINGLE_QUOTES:
            return f"E({self.term},{self.width})"
        escaped = "".join(f"\\{c}" if c in f"\\{DOUBLE_QUOTES}" else c for c in self.term)
        return f'E("{escaped}",{self.width})'


@dataclass(frozen=True)
class Window(Eraser):
    """An E after `bind`: adjacent index terms, of which the last may be a prefix."""

    terms: tuple[str, ...]
    prefix: bool
    width: int
    boundary: str = "document"

    def __post_init__(self) -> None:
        if not self.terms:
            raise UsageError("a window needs at least one term")
        object.__setattr__(self, "width", _checked_width(self.width))

    def __str__(self) -> str:
        return str(E(" ".join(self.terms) + "*" * self.prefix, self.width))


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


def bind(eraser: Eraser, terms: Callable[[str], list[str]], boundary: str = "document") -> Eraser:
    """Turn each E into a Window through an index's tokenizer. Windows stay as they are.

    >>> bind(E("Well-met*", 1), lambda text: text.lower().split("-"))
    Window(terms=('well', 'met'), prefix=True, width=1, boundary='document')
    """
    match eraser:
        case E():
            return _window(eraser, terms, boundary)
        case Complement(operand):
            return Complement(bind(operand, terms, boundary))
        case Chain(operands):
            return type(eraser)(tuple([bind(operand, terms, boundary) for operand in operands]))
    return eraser


def leaves(eraser: Eraser) -> Iterator[E | Window]:
    """The plain erasers of a tree from left to right, repeats included."""
    stack = [eraser]
    while stack:
        match stack.pop():
            case E() | Window() as leaf:
                yield leaf
            case Complement(operand):
                stack.append(operand)
            case Chain(operands):
                stack += reversed(operands)


def windows(bound: Eraser) -> list[Window]:
    """The leaves of a bound tree."""
    found = [leaf for leaf in leaves(bound) if isinstance(leaf, Window)]
    if len(found) < bound.size:
        raise _unbound(bound)
    return found


def radius(bound: Eraser) -> int:
    """A token's fate depends on nothing further away than this."""
    match bound:
        case Window(terms, _, width):
            return width + len(terms) - 1
        case Complement(operand):
            return radius(operand)
        case Then(operands):
            return sum(map(radius, operands))
        case Chain(operands):
            return max(map(radius, operands))
    raise _unbound(bound)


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


def _window(leaf: E, terms: Callable[[str], list[str]], boundary: str) -> Window:
    text = leaf.term.strip()
    prefix = text.endswith("*") and bool(text[-2:-1].strip())
    text = text[:-1] if prefix else text
    found = tuple(terms(text))
    if not found:
        raise UsageError(f"{leaf} holds no word; punctuation is not a token")
    # A tokenizer that drops stars would silently turn k*ng into the phrase "k ng".
    if "*" in text and not any("*" in term for term in found):
        raise UsageError(f"{leaf} has a * out of place; it can only end the last word, as in king*")
    return Window(found, prefix, leaf.width, boundary)


def _unbound(eraser: Eraser) -> UsageError:
    return UsageError(f"{eraser} has not been through a tokenizer; call bind() on it first")
