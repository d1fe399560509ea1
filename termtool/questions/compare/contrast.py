"""The question `contrast`. meaning_change.py and word_contrast.py do its two kinds of work."""

from dataclasses import dataclass

from termtool.base.common_options import BOUNDARIES, top_field
from termtool.base.conditions import only
from termtool.base.limits import MAX_WINDOW
from termtool.base.options import argument, option
from termtool.questions.compare.options import ComparedOptions, SidesQuestion
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer


@dataclass(frozen=True, kw_only=True)
class ContrastOptions(ComparedOptions):
    """The options of `termtool contrast`, under the same names."""

    window: int = option(4, "Context on each side.", least=1, limit=MAX_WINDOW)
    boundary: str = option("document", "What no window crosses.", choices=BOUNDARIES, rare=True)
    min_count: int | None = option(
        None, "The least count behind a row.  [default: 20; with a WORD, 3]", least=1
    )
    top: int = top_field(20, "Rows to show, with a WORD in each of six lists")


@dataclass(frozen=True, kw_only=True)
class Contrast(SidesQuestion, ContrastOptions):
    """Compare how two parts of a corpus use their words.

    It lists the words whose contexts changed, or the collocates and neighbours of one WORD.
    """

    command = "contrast"

    word: str | None = argument("The word to look at in both parts.", default=None)
    why: bool = option(False, "With a WORD, show a source line from each part.")

    conditions = only(
        "why",
        lambda o: o.word is not None,
        "goes with a WORD; give one from the list to see its lines",
    )

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.compare.meaning_change import changed_words
        from termtool.questions.compare.side_vectors import SideVectors
        from termtool.questions.compare.word_contrast import associates, cited_on_both_sides

        sides = SideVectors(self.selection(corpus), self, corpus.runtime)
        if self.word is None:
            return changed_words(sides)
        answer = associates(sides, self.word)
        return cited_on_both_sides(answer) if self.why else answer
