"""The question `search`, and its rows. results.py ranks them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from termtool.base.common_options import fields_field, top_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError, quoted
from termtool.base.options import Options, argument, option
from termtool.patterns.options import match_boundary_field
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, LayerQuestion

K1, B = 1.2, 0.75  # BM25's usual constants


@dataclass(frozen=True)
class Hit:
    query: str
    rank: int
    doc: str
    score: float
    line: int | None
    snippet: str | None = field(metadata={"own_line": True})


@dataclass(frozen=True)
class PassageShare:
    """What one unit of the query adds to a passage's score, or what its document adds."""

    query: str
    rank: int
    doc: str
    score: float
    line: int
    eraser: str  # the narrowest of a unit's erasers that keeps the passage's position, or DOCUMENT
    hits: int | None  # n, at that width
    fraction: float | None  # F, at that width
    share: float  # of the score, from this eraser and the unit's wider ones
    snippet: str
    forms: str | None  # the different words that those hits are


DOCUMENT = "document"


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """The options of `termtool search`, under the same names."""

    passages: bool | None = option(
        None,
        "Rank passages, or whole documents.  [default: passages, if the documents are long]",
        negatable=True,
    )
    exact: bool = option(False, "Match only the words as typed, with no other ending or spelling.")
    require: Sequence[str] = option(
        (), "Only documents or passages that hold this phrase or pattern. Repeatable.", "PATTERN"
    )
    feedback: bool = option(False, "Rank documents, add terms from the best, and search again.")
    top: int = top_field(10, "Documents or passages for each query")
    context: int = option(15, "The tokens shown on each side of a passage.", least=0)
    document_weight: float = option(
        2.0, "How many times its document's BM25 a passage gains.", least=0, most=1e3, rare=True
    )
    model: str | None = option(
        None,
        "Rank documents by BM25, the tf-idf cosine, or BM25 over density operators.  "
        "[default: bm25]",
        choices=("bm25", "tfidf", "density"),
        rare=True,
    )
    k1: float | None = option(
        None,
        f"In BM25, how long a word's repeats go on counting.  [default: {K1}]",
        above=0,
        most=1e3,
        rare=True,
    )
    b: float | None = option(
        None, f"In BM25, how much length costs.  [default: {B}]", least=0, most=1, rare=True
    )
    gamma: float = option(
        0.3, "With --model density, the weight of nearness; 0 is BM25.", least=0, most=1, rare=True
    )
    boundary: str | None = match_boundary_field()

    conditions = (
        *only(
            "model k1 b gamma feedback",
            lambda o: not o.passages,
            "is for ranking whole documents; drop it, or drop --passages",
        ),
        *only(
            "context document_weight why",
            lambda o: o.passages is not False,
            "is for passages, and here whole documents are ranked; drop it, or add --passages and "
            "drop any option that is for documents",
        ),
        *only(
            "feedback",
            lambda o: o.model in (None, "bm25"),
            "reweighs BM25's query; drop it, or choose --model bm25",
        ),
        *only(
            "k1 b",
            lambda o: o.model != "tfidf",
            "does nothing with --model tfidf; drop it, or choose --model bm25",
        ),
        *only(
            "gamma",
            lambda o: o.model == "density",
            "does nothing with BM25 or tf-idf; drop it, or choose --model density",
        ),
        *only(
            "boundary",
            lambda o: o.require,
            "does nothing without --require; drop it, or add a pattern",
        ),
    )


@dataclass(frozen=True, kw_only=True)
class Search(SearchOptions, LayerQuestion):
    """Find the passages or the documents that best match a few words.

    A word also finds its other endings and spellings. A QUERY of - reads one query from each line
    of stdin.
    """

    command = "search"

    query: Sequence[str] = argument("The words to look for.", default=())
    queries: Path | None = option(None, "Run each line: id, tab, text. - is stdin.", "TSV")
    why: bool = option(False, "Show the erasers behind each passage's score, and their shares.")
    fields: Sequence[str] = fields_field()

    # These have no flag. They are for programs, and for the command's stdin and TREC runs.
    batch: Mapping[str, str] | None = None  # texts by their ids, in place of `query` or `queries`
    by_document: bool = False  # no document comes twice
    snippets: bool = True
    on_feedback: Callable[[str, list[str]], None] | None = None

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.index.lengths import are_long
        from termtool.questions.columns import fielded
        from termtool.questions.search.results import Results

        batch, index, passages = self._batch(), self.selection(corpus), self.passages
        if passages is None:
            is_for_documents = self.by_document or self.feedback or self.model or self.k1
            is_for_documents = is_for_documents or self.b is not None
            passages = not is_for_documents and are_long(index.doc_lengths[index.selected])
        results = Results(index, replace(self, passages=passages), batch)
        answer = Answer(
            PassageShare if self.why else Hit,
            results.rows(),
            keys=("query", "rank", "eraser" if self.why else "doc"),
            ranked_by="share" if self.why else "score",
            evidence={"snippet": results.evidence} if self.snippets else {},
        )
        return fielded(answer, index, self.fields)

    def _batch(self) -> Mapping[str, str]:
        if self.batch is not None:
            return self.batch
        if bool(self.query) == bool(self.queries):
            if self.require and not self.query:
                example = quoted("termtool", "search", "watch", "--require", "gold watch")
                raise UsageError(f"--require only filters, so give words to rank by too: {example}")
            example = quoted("termtool", "search", "old king")
            raise UsageError(f"give either a query or --queries, as in: {example}")
        if self.queries:
            from termtool.questions.search.query_files import read_queries

            return read_queries(self.queries)
        text = " ".join(self.query)
        return {text: text}
