"""Why erasers are not ordered, or do not commute: lines of the source, or a text made up for it."""

from dataclasses import dataclass, field
from itertools import chain, count

from termtool.erasers.algebra import Eraser
from termtool.erasers.compare.comparison import Pair
from termtool.erasers.proof.atoms import atoms, implies, windows
from termtool.erasers.proof.prover import Verdict, commutes, includes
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


@dataclass
class Claim:
    """How a claim about a pair fares in the corpus."""

    name: str
    tokens: int = 0  # for which it fails
    passages: int = 0  # that those make
    breaches: list[Breach] = field(default_factory=list)  # the first of them, or a made-up text
    verdict: Verdict | None = None  # for every possible document, if it never fails in this one


def claims_of(pair: Pair, top: int) -> list[Claim]:
    """Both orders and commutation, each with the first `top` passages that break it; 0 is all."""
    index, passages, labels = pair.index, Passages(pair.index), (pair.a.label, pair.b.label)
    claims = [Claim("a>=b"), Claim("a<=b"), Claim("commute")]
    for _, (a, b, _, _, ab, ba) in pair.blocks():
        for claim, broken in zip(claims, [b - a, a - b, (ab - ba) | (ba - ab)], strict=True):
            starts, ends = broken.cut(index.doc_starts)
            claim.tokens += broken.size
            claim.passages += len(starts)
            if top:
                starts, ends = (side[: top - len(claim.breaches)] for side in (starts, ends))
            lines = passages.in_context(starts, ends, *index.widened(starts, ends, _CONTEXT))
            for (doc, file, line, start, end), left, text, right in lines:
                row = Breach(
                    *labels, claim.name, False, doc, file, line, start, end, left, text, right
                )
                claim.breaches.append(row)
    first, second = pair.a.bound, pair.b.bound
    proofs = [(includes, first, second), (includes, second, first), (commutes, first, second)]
    for claim, (prove, *erasers) in zip(claims, proofs, strict=True):
        claim.verdict = None if claim.tokens else prove(*erasers)
        if claim.verdict and (example := claim.verdict.counter_example):
            other = _other_word(first, second)
            text = " ".join(token or other for token in example)
            nowhere = None, None, None, None, None
            claim.breaches.append(Breach(*labels, claim.name, True, *nowhere, None, text, None))
    return claims


def _other_word(*erasers: Eraser) -> str:
    """A word that no eraser is centred on, so that the text can be tried with --text."""
    used = {atom for eraser in erasers for window in windows(eraser) for atom in atoms(window)}
    words = chain("xyz0123456789", map(chr, count(ord("一"))))
    return next(word for word in words if not any(implies((word, False), atom) for atom in used))
