"""Why erasers are not ordered, or do not commute: lines of the source, or a text made up for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count

from termtool.base.errors import check_top
from termtool.erasers.algebra import Eraser
from termtool.erasers.binding import windows
from termtool.erasers.compare.comparison import Erasers, Names, Pair, measured, pairs
from termtool.erasers.proof.atoms import atoms, implies
from termtool.erasers.proof.prover import Verdict, commutes, includes
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.index.text.passages import Passages

_CONTEXT = 4  # tokens


@dataclass(frozen=True)
class Breach:
    """Tokens for which a claim fails. A made-up text has no place, and no left or right."""

    a: str
    b: str
    claim: str  # a>=b, a<=b or commute
    made_up: bool
    doc: str | None
    file: str | None
    line: int | None
    start: int | None
    end: int | None
    left: str | None
    text: str
    right: str | None


@dataclass(frozen=True)
class Claim:
    name: str
    broken: Spans  # the tokens of the corpus for which it fails
    decide: Callable[[], Verdict]  # for every possible document


def explain_erasers(
    index: Index, erasers: Erasers, *, top: int = 5, names: Names = None, boundary: str = "document"
) -> Iterator[Breach]:
    """The first `top` (0 is all) passages that break each claim about each pair.

    A claim that holds here, but not in every document, gets a made-up counter-example.
    """
    found = pairs(index, measured(index, erasers, names, boundary))
    return (row for pair in found for claim in claims(pair) for row in breaches(pair, claim, top))


def claims(pair: Pair) -> list[Claim]:
    a, b, ab, ba = pair.a, pair.b, pair.a_then_b, pair.b_then_a
    return [
        Claim("a>=b", b.spans - a.spans, lambda: includes(a.bound, b.bound)),
        Claim("a<=b", a.spans - b.spans, lambda: includes(b.bound, a.bound)),
        Claim("commute", (ab - ba) | (ba - ab), lambda: commutes(a.bound, b.bound)),
    ]


def breaches(pair: Pair, claim: Claim, top: int) -> Iterator[Breach]:
    check_top(top)
    index, a, b = pair.index, pair.a.label, pair.b.label
    starts, ends = (side[: top or None] for side in claim.broken.cut(index.doc_starts))
    lines = Passages(index).in_context(starts, ends, *index.widened(starts, ends, _CONTEXT))
    for location, left, text, right in lines:
        yield Breach(a, b, claim.name, False, *location, left, text, right)
    if not len(starts) and (example := claim.decide().counter_example):
        other = _other_word(pair.a.bound, pair.b.bound)
        text = " ".join(token or other for token in example)
        yield Breach(a, b, claim.name, True, None, None, None, None, None, None, text, None)


def _other_word(*erasers: Eraser) -> str:
    """A word that no eraser is centred on, so that the text can be tried with --text."""
    used = {atom for eraser in erasers for window in windows(eraser) for atom in atoms(window)}
    words = chain("xyz0123456789", map(chr, count(ord("一"))))
    return next(word for word in words if not any(implies((word, False), atom) for atom in used))
