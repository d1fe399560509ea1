"""The question `cluster`: themes, the senses of a word, or classes by order relations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.common_options import fields_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.limits import MAX_CLUSTERS, MAX_RELATIONS
from termtool.base.options import argument, option
from termtool.patterns.options import match_boundary_field
from termtool.questions.clusters.relations import passages_field
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, SelectionQuestion

NEEDS_WORD = "needs a WORD, whose uses are the passages; give one, or index with --split"


@dataclass(frozen=True, kw_only=True)
class Cluster(SelectionQuestion):
    """Group documents by theme, or by the sense of a word.

    WORD may have a wildcard. With --relation, it groups them by the order relations that hold.
    """

    command = "cluster"

    word: str | None = argument("The word whose senses are wanted.", default=None)
    k: int | None = option(
        None,
        "How many senses WORD has or, with no WORD, how many themes to find.  "
        "[default: 2 senses, or 5 themes]",
        least=1,
        limit=MAX_CLUSTERS,
    )
    summary: bool = option(False, "A row for each cluster, to say what it is about.")
    passages: bool | None = passages_field()
    relation: Sequence[str] = option(
        (), "Group documents by which of these hold. Repeatable.", "'A >= B'"
    )
    boundary: str | None = match_boundary_field()
    seed: int = option(0, "For the random choices of --k.", least=0, rare=True)
    fields: Sequence[str] = fields_field()

    conditions = (
        *only(
            "fields",
            lambda o: not (o.summary and (o.word or o.relation)),
            "adds columns to rows that name a doc; drop it, or drop --summary",
        ),
        *only(  # A config may hold `passages: true` in a section that asks nothing.
            "passages",
            lambda o: o.word is not None or not (o.passages and (o.k or o.relation)),
            NEEDS_WORD,
        ),
        *only(
            "relation",
            lambda o: o.word is None,
            "does not go with a WORD; give either a WORD or --relation",
        ),
        *only(
            "boundary",
            lambda o: o.relation,
            "goes with --relation; drop it, or index with --split",
        ),
        *only(
            "k seed",
            lambda o: not o.relation,
            "does not go with --relation, where the relations decide",
        ),
    )

    def check(self) -> None:
        if self.word and re.search(r"\)\s*([<>]=|[≥≤])", self.word):
            raise UsageError("that is a relation, not a WORD; put --relation before it")
        if len(self.relation) > MAX_RELATIONS:
            raise UsageError(f"give 1 to {MAX_RELATIONS} relations, not {len(self.relation):,}")

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.questions.columns import fielded

        index = self.selection(corpus)
        index.require_documents()
        if self.relation:
            from termtool.questions.clusters.classes import classes

            answer = classes(index, self, corpus.erasers)
        elif self.word is not None:
            from termtool.questions.clusters.senses import senses

            answer = senses(index, self.word, self)
        else:
            from termtool.questions.clusters.themes import themes

            answer = themes(index, self)
        return fielded(answer, index, self.fields)
