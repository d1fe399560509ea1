"""What the rows of `density` mean, in plain words."""

import textwrap
from collections import Counter
from collections.abc import Iterable

from termtool.erasers.density.operators import Fit

_WIDTH = 80
_SENTENCES = {
    "ordinary": "ordinary probabilities explain what the erasers keep: their order makes no "
    "difference, so density operators add nothing.",
    "exact": "ordinary probabilities miss the counts by {miss}, as they do when the order of the "
    "erasers matters. Density operators fit them exactly, though that predicts no other count.",
    "near": "neither ordinary probabilities nor these density operators give the counts. The "
    "operators miss by {miss}, and no pair of erasers rules out a better fit.",
    "impossible": "no density operator can give the counts, as when one eraser removes the word "
    "that another looks for. The nearest one found misses by {miss}.",
    "empty": "there are no tokens, so there is nothing to fit.",
}


def verdict(fits: Iterable[Fit]) -> str:
    """A sentence or two for each kind of row that there is."""
    rows, worst = Counter[str](), dict.fromkeys(_SENTENCES, 0.0)
    for kind, miss in map(_judged, fits):
        rows[kind] += 1
        worst[kind] = max(worst[kind], miss)
    paragraphs = []
    for kind in filter(rows.__contains__, _SENTENCES):
        where = f"In {rows[kind]:,} of {rows.total():,} rows," if rows.total() > 1 else "Here"
        amount = f"{'up to ' if rows[kind] > 1 else ''}{float(f'{100 * worst[kind]:.2g}'):g}%"
        sentences = f"{where} {_SENTENCES[kind].format(miss=amount)}"
        paragraphs.append(textwrap.fill(sentences, _WIDTH, subsequent_indent="  "))
    return "\n".join(paragraphs)


def _judged(fit: Fit) -> tuple[str, float]:
    """The kind of a row, and the residual that its sentence quotes."""
    if fit.residual is None or fit.commuting_residual is None:
        return "empty", 0.0
    if fit.residual:
        return "near" if fit.feasible else "impossible", fit.residual
    return "exact" if fit.commuting_residual else "ordinary", fit.commuting_residual
