"""Nearest words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from termtool.base.errors import DataError, UsageError
from termtool.base.messages import warn
from termtool.questions.similar.ranking import ranked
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
    """From a file made with --adjust, where the score is not the plain cosine."""

    cosine: float


def similar_words(
    model: Model, words: str | Iterable[str], *, top: int = 10, other: str | None = None
) -> Iterator[WordNeighbour]:
    """The `top` (0 is all) words nearest to each word by cosine, or its cosine with `other`.

    A file made with `adjust` ranks by its adjusted score, and its rows have a `cosine` too.
    Among several words, one that has no vector gets a warning, and the rest their answers.
    """
    queries = usable_rows(model, [words] if isinstance(words, str) else list(words))
    target = None if other is None else usable_rows(model, [other])[0]
    factors = model.adjustment.factors if model.adjustment else None
    for query, rank, row, score in ranked(model.words, model.terms, queries, top, target, factors):
        cells = model.terms[query], rank, model.terms[row], score, *model.frequency(row)
        if factors:
            yield AdjustedNeighbour(*cells, score / float(factors(query, row)))
        else:
            yield WordNeighbour(*cells)


def usable_rows(model: Model, words: Sequence[str]) -> list[int]:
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
        raise DataError("none of the words has a vector" if words else "no words were given")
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
