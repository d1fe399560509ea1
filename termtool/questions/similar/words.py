"""Nearest words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

from termtool.base.errors import DataError, UsageError
from termtool.base.messages import warn
from termtool.questions.question import Answer
from termtool.questions.similar.ranking import ranked
from termtool.questions.similar.similar import Similar
from termtool.vectors.model import Model


@dataclass(frozen=True)
class WordNeighbour:
    query: str
    rank: int
    term: str
    score: float
    count: float
    docs: int | None


@dataclass(frozen=True)
class AdjustedNeighbour(WordNeighbour):
    """From an adjusted file, where the score is not the plain cosine."""

    cosine: float


def nearest_words(model: Model, question: Similar) -> Answer:
    """The words nearest to each of the question's, by cosine or by the file's adjusted score."""
    queries = _usable_rows(model, question.words)
    target = None if question.other is None else _usable_rows(model, [question.other])[0]
    factors = model.adjustment.factors if model.adjustment else None

    def neighbour(query: int, rank: int, row: int, score: float) -> WordNeighbour:
        cells = model.terms[query], rank, model.terms[row], score, *model.frequency(row)
        if factors:
            return AdjustedNeighbour(*cells, score / float(factors(query, row)))
        return WordNeighbour(*cells)

    found = ranked(model.words, model.terms, queries, question.top, target, factors)
    row_type = AdjustedNeighbour if factors else WordNeighbour
    return Answer(row_type, starmap(neighbour, found), ("term", "query"), ranked_by="score")


def _usable_rows(model: Model, words: Sequence[str]) -> list[int]:
    """Among several words, one that has no vector only gets a warning."""
    rows, norms = [], model.words.norms
    for word in words:
        try:
            row = model.find(word)
            if not norms[row]:
                raise DataError(_zero_vector(model, word))
            rows.append(row)
        except (DataError, UsageError) as error:
            if len(words) == 1:
                raise
            warn(str(error))
    if not rows:
        raise DataError("none of the words has a vector")
    return rows


def _zero_vector(model: Model, word: str) -> str:
    if model.kind == "tfidf":
        return (
            f"{word} is in every document, so its idf is 0 and so is its tf-idf vector; "
            "use PPMI, with --model ppmi"
        )
    if model.kind == "svd":
        return f"{word} has no weight in the dimensions kept; raise --dims, or use --model ppmi"
    return f"{word} has no context with a weight above 0; widen --window, or lower --shift"
