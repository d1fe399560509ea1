"""The question `evaluate`: how well a model's cosines agree with people's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.options import argument, option
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, Question


@dataclass(frozen=True, kw_only=True)
class Evaluate(Question):
    """Score word vectors against people's ratings.

    PAIRS are files of word, word and rating.
    """

    command = "evaluate"

    pairs: Sequence[str | Path] = argument("Files of word, word and rating.")
    model: str | None = option(
        None, "The vectors to use.  [default: ppmi]", choices=("ppmi", "tfidf", "svd")
    )
    rating_field: str | None = option(
        None, "The column of ratings.  [default: the first numbers after the words]", "NAME|N"
    )
    why: bool = option(False, "Show each pair with its rating and its cosine.")

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.similar.correlation import Evaluation, ScoredPair, scored, summary

        sets = scored(corpus.model(self.model), list(map(Path, self.pairs)), self.rating_field)
        if self.why:
            return Answer(ScoredPair, [pair for _, pairs in sets for pair in pairs])
        return Answer(Evaluation, [summary(name, pairs) for name, pairs in sets], ("dataset",))
