"""The question `keywords`. key_terms.py has its formulas."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Union

from termtool.base.common_options import BOUNDARIES, unit_field
from termtool.base.conditions import only, rivals
from termtool.base.limits import MAX_NGRAM
from termtool.base.options import option
from termtool.questions.compare.options import ComparedOptions, SidesQuestion
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer

if TYPE_CHECKING:
    from termtool.index.index import Index


@dataclass(frozen=True, kw_only=True)
class KeywordOptions(ComparedOptions):
    """The options of `termtool keywords`, under the same names."""

    measure: str = option("score", "The column to rank by.", choices=("score", "ll", "log_ratio"))
    unit: str | None = unit_field()
    ngram: int = option(1, "Compare runs of N terms.", least=1, limit=MAX_NGRAM)
    boundary: str = option("sentence", "What no n-gram crosses.", choices=BOUNDARIES, rare=True)
    min_count: int | None = option(1, "The least count on side a.", least=1)

    conditions = only("boundary", lambda o: o.ngram > 1, "stops n-grams; add --ngram 2, or drop it")


@dataclass(frozen=True, kw_only=True)
class Keywords(SidesQuestion, KeywordOptions):
    """List the words that set some documents apart.

    It lists what is commoner in --a than in --b, the rest or a --reference. ll is the usual
    log-likelihood, G². The score and p discount it for a word that comes in bursts, by how much its
    rate varies from one document, or --unit, to the next.
    """

    command = "keywords"

    reference: Union[Path, str, "Index", None] = option(
        None, "Compare with another index, or with a table of words and counts.", "FILE"
    )
    why: bool = option(False, "Show a line from the document that uses each term most.")

    conditions = rivals("b", "reference")

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.compare.key_terms import key_terms
        from termtool.questions.evidence import cited

        answer = key_terms(self.selection(corpus), self, corpus)
        return cited(answer) if self.why else answer
