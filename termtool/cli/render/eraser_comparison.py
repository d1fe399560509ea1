"""A comparison of erasers in words and strips, for a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

from termtool.base.errors import plural
from termtool.base.marked import Marked
from termtool.cli.render.table import Layout, lines
from termtool.cli.render.text import cut, shown, width_of
from termtool.erasers.compare.comparison import OUTCOMES, Comparison, Pair, tracked
from termtool.erasers.compare.hasse import Diagram, diagram_of
from termtool.erasers.compare.pictures import picture
from termtool.erasers.compare.violations import Breach, claims_of
from termtool.erasers.proof.prover import Verdict, includes
from termtool.questions.compare.erasers import CompareErasers

_RELATIONS = {
    "equal": "A = B: they keep the same tokens.",
    "a>=b": "A >= B: A keeps all that B keeps.",
    "a<=b": "B >= A: B keeps all that A keeps.",
    "incompatible": "A and B are incompatible: each keeps tokens that the other erases.",
}
_BASES = {
    True: "  This is logical: it holds in every possible document.",
    False: "  This is contingent: it holds here, but not in every possible document.",
    None: "  Whether it holds in every possible document is undecided.",
}
_CLAIMS = {
    "a>=b": ("A >= B", "that B keeps and A erases"),
    "a<=b": ("B >= A", "that A keeps and B erases"),
    "commute": ("A >> B = B >> A", "that only one order keeps"),
}
_BRIEF = ("a", "b", "relation", "logical", "commute", "kept_a", "kept_b", "meet")
_LONGEST = 60  # cells of a passage that breaks a claim


def in_words(question: CompareErasers, pairs: Sequence[Pair], header: bool) -> Iterator[str]:
    """Two erasers in full, or more in brief; with --why, the passages against each claim."""
    if question.why:
        for pair in tracked(pairs):
            if pair is not pairs[0]:
                yield ""
            yield from _reasons(pair, question.top)
    elif len(pairs) == 1:
        yield from _explanation(pairs[0])
    else:
        layout = Layout(hidden=tuple(f.name for f in fields(Comparison) if f.name not in _BRIEF))
        yield from lines(Comparison, (pair.summary for pair in tracked(pairs)), header, layout)
        yield from _outline(diagram_of(pairs))


def _explanation(pair: Pair) -> Iterator[str]:
    row = pair.summary
    yield from _heading(pair)
    yield from _order(pair, row)
    if row.commute:
        yield "They commute: A >> B keeps the same tokens as B >> A."
        yield _BASES[row.logical_commute]
    else:
        yield "They do not commute: A >> B and B >> A keep different tokens."
    yield from _strips(pair, row.total)
    yield ""
    yield f"P(A implies B) = |A >> B| / |A| = {shown(row.p_a_implies_b)}"
    yield f"P(B implies A) = |B >> A| / |B| = {shown(row.p_b_implies_a)}"
    yield ""
    yield "        documents: holds    fails  vacuous  equation 1"
    for name, column in ("A >= B", "a_ge_b"), ("B >= A", "b_ge_a"):
        counts = "".join(f"{getattr(row, f'{column}_{outcome}'):9,}" for outcome in OUTCOMES)
        yield f"{name:15}{counts}  {'holds' if getattr(row, f'eq1_{column}') else 'fails'}"


def _heading(pair: Pair) -> list[str]:
    return [f"A = {pair.a.label}", f"B = {pair.b.label}", ""]


def _order(pair: Pair, row: Comparison) -> Iterator[str]:
    if row.relation == "vacuous":
        empty = "B keeps" if row.kept_a else "A keeps" if row.kept_b else "A and B keep"
        yield f"{empty} nothing, so any order between them is vacuous."
        return
    yield _RELATIONS[row.relation]
    a, b = pair.a.bound, pair.b.bound
    directions = {"a>=b": [(a, b)], "a<=b": [(b, a)], "equal": [(a, b), (b, a)]}
    if verdicts := {includes(*each).holds for each in directions.get(row.relation, [])}:
        yield _BASES[next(verdict for verdict in (False, None, True) if verdict in verdicts)]


def _strips(pair: Pair, total: int) -> Iterator[str]:
    drawn = picture(pair)
    if not drawn.bands:
        return
    whole = len(drawn.words) == total  # the close-up then shows everything
    cells, digits = [max(width_of(word), 1) for word in drawn.words], max(len(f"{total:,}"), 6)
    words = " ".join(map(shown, drawn.words))
    under = [
        " ".join("·█"[kept] * n for kept, n in zip(band.close_up, cells, strict=True))
        for band in drawn.bands
    ]
    yield ""
    title = words if whole else f"across all {total:,} tokens"
    yield f"{'':6}  {'tokens':>{digits}}  {'P':>7}  {title}"
    for band, line in zip(drawn.bands, under, strict=True):
        figures = f"{band.kept:{digits},}  {shown(band.kept / total):>7}"
        yield f"{band.name:6}  {figures}  {line if whole else band.strip}"
    if not whole and any(band.kept for band in drawn.bands):
        yield from ("", f"Close up, at {shown(drawn.place)}", f"{'':6}  {words}")
        for band, line in zip(drawn.bands, under, strict=True):
            yield f"{band.name:6}  {line}"


def _reasons(pair: Pair, top: int) -> Iterator[str]:
    yield from _heading(pair)
    for claim in claims_of(pair, top):
        name, tokens = _CLAIMS[claim.name]
        if claim.verdict:
            yield f"{name} {_standing(claim.verdict)}"
        else:
            yield f"{name} fails for {plural(claim.tokens, 'token')} {tokens}:"
        yield from map(_cited, claim.breaches)
        if (more := claim.passages - len(claim.breaches)) > 0:
            yield f"  and {plural(more, 'more passage')}; --top 0 shows all"


def _standing(verdict: Verdict) -> str:
    if verdict.holds:
        return "holds in every possible document."
    if verdict.holds is None:
        return "never fails here; whether it could is undecided."
    if verdict.counter_example:
        return "never fails here, but it does in this made-up text:"
    return "never fails here, but it does in a text that is too long to show."


def _cited(row: Breach) -> str:
    if row.made_up:
        return f"  {row.text}"
    text = cut(row.text, _LONGEST)
    before = f"  {shown(row.doc)}:{row.line}: {row.left} ".rstrip()
    after = f" {row.right}" if row.right and row.right[0].isalnum() else row.right or ""
    return Marked.joined([before, " [", Marked(text, [(0, len(text))]), "]", after])


def _outline(diagram: Diagram) -> Iterator[str]:
    """Each eraser, with those that lie directly below it."""
    yield from ("", "Hasse diagram (--format dot draws it):")
    for number, node in enumerate(diagram.nodes):
        yield f"{node.label}: {plural(node.kept, 'token')}"
        for edge in diagram.edges:
            if edge.greater == number:
                yield f"  >= {diagram.nodes[edge.lesser].label} ({edge.basis})"
