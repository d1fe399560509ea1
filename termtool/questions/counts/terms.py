"""The question `terms`: the commonest terms or n-grams, or those that a matrix weights highest."""

from dataclasses import dataclass

from termtool.base.common_options import no_names_field, no_numbers_field, top_field
from termtool.base.conditions import only, rivals
from termtool.base.errors import quoted
from termtool.base.limits import MAX_NGRAM
from termtool.base.options import option
from termtool.patterns.options import MatchOptions
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, CountingQuestion
from termtool.vectors.options import TermOptions


@dataclass(frozen=True, kw_only=True)
class TermListOptions(TermOptions, MatchOptions):
    """The options of `termtool terms` that say what is counted and listed, under the same names."""

    min_count: int | None = option(None, "Drop rows with a lower count.  [default: 1]", least=0)
    min_docs: int = option(1, "Drop rows with fewer documents.", least=0)
    no_numbers: bool = no_numbers_field()
    numbers: bool = option(False, "With --doc, list numbers too.", rare=True)
    ngram: int = option(
        1, "Count runs of N terms inside a sentence, or the --boundary.", least=1, limit=MAX_NGRAM
    )


@dataclass(frozen=True, kw_only=True)
class Terms(TermListOptions, CountingQuestion):
    """List common terms or n-grams, or a document's telling ones.

    It has no --by: --where FIELD=VALUE lists one group's terms, and `termtool keywords --a
    FIELD=VALUE` those that set it apart.
    """

    command = "terms"

    doc: str | None = option(None, "This document's telling words, by tf-idf.", "ID")
    near: str | None = option(None, "This word's contexts, by PPMI.", "WORD")
    within: str | None = option(
        None, "Count only what this eraser keeps.", "ERASER", spelling="--in"
    )
    no_names: bool = no_names_field()
    top: int = top_field(20)

    conditions = (
        *only(
            "near within ngram",
            lambda o: o.doc is None,
            "does not go with --doc, which reads tfidf.npz; --where doc=ID counts in one document",
        ),
        *only("within", lambda o: o.near is None, "does not go with --near; keep one"),
        *only(
            "ngram",
            lambda o: o.near is None,
            f"does not go with --near; for the n-grams near a word, use --in {quoted('E(WORD,5)')}",
        ),
        *only(
            "where",
            lambda o: o.doc is None,
            "does not go with --doc, which reads tfidf.npz; give it to `termtool tfidf`",
        ),
        *only(
            "where boundary",
            lambda o: o.near is None,
            "does not go with --near, which reads ppmi.npz; give it to `termtool ppmi`, or use "
            "`termtool collocates`",
        ),
        *only("numbers", lambda o: o.doc is not None, "is for --doc, as other lists have them"),
        *rivals("numbers", "no_numbers"),
        *only(
            "boundary",
            lambda o: o.within is not None or o.ngram > 1,
            "stops windows and n-grams; add --in or --ngram, or drop it",
        ),
        *only(
            "hits",
            lambda o: o.within is not None,
            "chooses among the matches of a pattern; add --in, or drop it",
        ),
    )

    def answer(self, corpus: Corpus) -> Answer:
        if self.doc is None and self.near is None:
            from termtool.questions.counts.frequency_list import frequency_list

            return frequency_list(self, corpus)
        from termtool.questions.counts.weighted_terms import contexts_of_word, terms_of_document

        if self.doc is not None:
            return terms_of_document(self, corpus.model("tfidf"), self.doc)
        return contexts_of_word(self, corpus.model("ppmi"), self.near or "")
