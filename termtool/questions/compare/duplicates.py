"""The question `duplicates`. shared_wording.py finds its pairs."""

from dataclasses import dataclass

from termtool.base.common_options import top_field
from termtool.base.conditions import only
from termtool.base.limits import MAX_SHINGLE
from termtool.base.options import Options, option
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, SelectionQuestion

# Documents with this many tokens on average, about 10,000 characters, share short runs by chance.
_LONG_DOCUMENT = 1_750


@dataclass(frozen=True, kw_only=True)
class DuplicateOptions(Options):
    """The options of `termtool duplicates`, under the same names."""

    shingle: int | None = option(
        None,
        "Compare shingles, or runs, of N tokens.  [default: 3; in long documents, 8]",
        least=1,
        limit=MAX_SHINGLE,
    )
    threshold: float = option(
        0.1, "The least share of either document that the other must hold.", least=0, most=1
    )
    max_docs: int = option(
        1_000,
        "A shingle in more documents is boilerplate: it counts, but makes no pair by itself.",
        least=2,
        rare=True,
    )
    top: int = top_field(0, "Pairs to show")


@dataclass(frozen=True, kw_only=True)
class Duplicates(DuplicateOptions, SelectionQuestion):
    """List the pairs of documents that share wording."""

    command = "duplicates"

    why: bool = option(False, "Show the shared passages, with their lines.")
    passages: int = option(
        3, "With --why, the longest passages to show for a pair; 0 is all.", least=0
    )

    conditions = only(
        "passages", lambda o: o.why, "does nothing without --why; add that, or drop it"
    )

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.compare import shared_wording as shared
        from termtool.questions.compare.shingles import Shingles

        index = self.selection(corpus)
        row_type = shared.SharedPassage if self.why else shared.Duplicate
        if not index.document_count:
            return Answer(row_type, [])
        are_long = index.token_count >= _LONG_DOCUMENT * index.document_count
        shingles = Shingles(index, self.shingle or (8 if are_long else 3))
        pairs = shared.ranked_pairs(index, shingles, self)
        if self.why:
            return Answer(row_type, shared.longest_passages(index, shingles, pairs, self.passages))
        # No one column has the larger containment, so a chart's bars show the Jaccard.
        rows = (row for _, _, row in pairs)
        return Answer(row_type, rows, ("doc_a", "doc_b"), ranked_by="jaccard")
