"""A comparison of erasers in words and strips, for a terminal."""

from collections.abc import Iterator

from termtool.base.errors import plural
from termtool.base.marked import Marked
from termtool.cli.render.fitting import cut, narrowed
from termtool.cli.render.table import lines, shown, width_of
from termtool.erasers.compare.comparison import OUTCOMES, Comparison, Measured, Pair, pairs
from termtool.erasers.compare.hasse import Diagram, diagram_of
from termtool.erasers.compare.pictures import picture
from termtool.erasers.compare.violations import Breach, breaches, claims
from termtool.erasers.proof.prover import Verdict, includes
from termtool.index.index import Index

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


def in_words(index: Index, erasers: list[Measured], why: int | None, header: bool) -> Iterator[str]:
    """Two erasers in full, or more in brief; with `why`, so many passages against each claim."""
    found = pairs(index, erasers)
    if why is not None:
        for number, pair in enumerate(found):
            yield from [""] * bool(number)
            yield from _reasons(pair, why)
    elif len(erasers) == 2:
        yield from _explanation(next(found))
    else:
        yield from lines(narrowed(Comparison, _BRIEF), map(Pair.summary, found), header)
        yield from _outline(diagram_of(erasers))


def _explanation(pair: Pair) -> Iterator[str]:
    row = pair.summary()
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
    for claim in claims(pair):
        name, tokens = _CLAIMS[claim.name]
        if size := claim.broken.size:
            yield f"{name} fails for {plural(size, 'token')} {tokens}:"
        else:
            yield f"{name} {_standing(claim.decide())}"
        rows = list(breaches(pair, claim, top))
        yield from map(_cited, rows)
        if size and (more := len(claim.broken.cut(pair.index.doc_starts)[0]) - len(rows)):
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
