"""A map of the words round a centre, on which each lies further out than the one ranked before it.

No flat picture can hold all the distances between twenty words. This one is exact about rank, and
uses only the direction to bring together the words that resemble one another.
"""

from dataclasses import dataclass

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import cell_width
from termtool.base.errors import plural
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.linalg.top import top_k
from termtool.questions.corpus import Corpus
from termtool.questions.question import ask
from termtool.questions.similar.similar import Similar
from termtool.report.templating import shortened
from termtool.stats.association import log_likelihoods
from termtool.vectors.model import Matrix

_MAPPED = 20  # words
_LONGEST_LABEL = 32
# In the units of the picture, where the text is 14 high:
_HALF_SIDE = 195
_RADII = (42, 180)  # of the first word, and of the twentieth
_CHARACTER = np.array([8.6, 20])
_TURNS = np.radians(sorted(range(-180, 180, 2), key=abs))  # from a word's own direction


@dataclass(frozen=True)
class MappedWord:
    term: str
    label: str
    score: float
    x: float
    y: float


@dataclass(frozen=True)
class WordMap:
    centre: str
    words: list[MappedWord]  # by rank
    rings: list[float]  # the radius of every fifth word
    half_side: float


def map_of_neighbours(index: Index, ppmi: Matrix, word: str) -> WordMap | str:
    """The map, or the reason why there is none."""
    term = index.find_term(word)
    count, least = int(index.term_counts[term]), ppmi.options["min_count"]
    if count < least:
        return f"it occurs {plural(count, 'time')}, and a word needs {least:,} to have neighbours"
    if (row := ppmi.terms.find(index.terms[term])) is None:
        return "it is one of the stop words that ppmi.npz leaves out"
    if not ppmi.words.norms[row]:
        return "no word stands near it more often than chance would have it"
    nearest = ask(Similar(words=[word], top=_MAPPED), Corpus.of(ppmi))
    scores = {each.term: each.score for each in nearest.rows}
    return _mapped(ppmi, index.terms[term], scores) if scores else "no word shares its contexts"


def map_of_keywords(index: Index, ppmi: Matrix, spans: Spans) -> WordMap | str:
    """The same for the words that are more frequent in these spans than outside."""
    inside = np.bincount(index.tokens[spans.positions()], minlength=len(index.terms))
    terms = np.flatnonzero(index.term_counts)
    observed = np.stack([inside, index.term_counts - inside])[:, terms]
    if not observed[1].any():
        return "it keeps every token, so no word is more frequent inside it than outside"
    likelihoods, side = log_likelihoods(observed)
    scores: dict[str, float] = {}
    for n in top_k(index.terms, likelihoods * (side == 0), 0, terms):
        row = ppmi.terms.find(term := index.terms[terms[n]])
        if row is not None and ppmi.words.norms[row]:
            scores[term] = float(likelihoods[n])
            if len(scores) == _MAPPED:
                break
    return _mapped(ppmi, "●", scores) if scores else "the words that it keeps are too rare"


def _mapped(ppmi: Matrix, centre: str, scores: dict[str, float]) -> WordMap:
    rows = np.array([ppmi.terms.find(term) for term in scores])
    vectors, norms = ppmi.cells().take(rows).to_scipy(), ppmi.words.norms[rows]
    return laid_out(centre, scores, (vectors @ vectors.T).toarray() / np.outer(norms, norms))


def laid_out(centre: str, scores: dict[str, float], cosines: Array) -> WordMap:
    """`scores` are in order of rank, and `cosines` are those of the same words with each other."""
    labels = [shortened(term, _LONGEST_LABEL) for term in (centre, *scores)]
    sizes = np.array([[cell_width(label) + 1, 1] for label in labels]) * _CHARACTER
    sizes[0] *= 1.25  # the centre is larger, and bold
    radii, directions, scale = np.linspace(*_RADII, _MAPPED)[: len(scores)], _around(cosines), 1.0
    while (points := _placed(scale * radii, directions, sizes, scale * _HALF_SIDE)) is None:
        scale *= 1.08  # long words need a larger map
    words = [
        MappedWord(term, label, score, *point)
        for (term, score), label, point in zip(scores.items(), labels[1:], points, strict=True)
    ]
    return WordMap(labels[0], words, (scale * radii[4::5]).tolist(), scale * _HALF_SIDE)


def _around(cosines: Array) -> Array:
    """Evenly spaced angles, in the order in which classical scaling sets the words round a ring."""
    count = len(cosines)
    if count < 3:
        return np.arange(count) * np.pi
    centring = np.eye(count) - 1 / count
    axes = np.linalg.eigh(centring @ cosines @ centring)[1][:, -2:]
    axes *= np.where(axes[0] < 0, -1, 1)  # an eigenvector's sign is arbitrary
    order = np.argsort(np.arctan2(*axes.T), kind="stable")
    return np.asarray(np.argsort(order) * 2 * np.pi / count)


def _placed(
    radii: Array, directions: Array, sizes: Array, half_side: float
) -> list[list[float]] | None:
    """The middle of each label, turned along its own circle until it is clear of the others.

    The first of the `sizes` is the centre's. None means that some label has no room.
    """
    placed = np.zeros((1, 2))
    for radius, direction, size in zip(radii, directions, sizes[1:], strict=True):
        angles = direction + _TURNS
        spots = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        reach = (size + sizes[: len(placed)]) / 2
        clashes = (np.abs(spots[:, None] - placed) < reach).all(axis=2).any(axis=1)
        free = ~clashes & (np.abs(spots) + size / 2 <= half_side).all(axis=1)
        if not free.any():
            return None
        placed = np.vstack([placed, spots[free.argmax()]])
    points: list[list[float]] = placed[1:].tolist()
    return points
