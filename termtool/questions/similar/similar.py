"""The question `similar`: nearest words, documents or styles, and the reasons for their scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.base.common_options import fields_field, top_field
from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.options import Options, argument, option
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer, CountedRows, SelectionQuestion


@dataclass(frozen=True, kw_only=True)
class DeltaOptions(Options):
    """The options of `termtool similar --method delta`, under the same names."""

    by: str | None = option(None, "With delta, compare with the mean of each group.", "FIELD")
    features: int = option(
        100, "With delta, how many of the commonest terms count.", least=1, rare=True
    )


@dataclass(frozen=True, kw_only=True)
class Similar(DeltaOptions, CountedRows, SelectionQuestion):
    """List the nearest words or documents.

    A - reads words from stdin.
    """

    command = "similar"

    words: Sequence[str] = argument("The words to find neighbours for.", default=())
    doc: Sequence[str] = option(
        (), "Compare documents; '*' is all, and FIELD=VALUE all such. Repeatable.", "ID"
    )
    file: Sequence[str | Path] = option(
        (), "Compare a file that is not in the index; - is stdin. Repeatable."
    )
    other: str | None = option(None, "Score this one pair.", "WORD|ID", spelling="--with")
    why: bool = option(False, "Show the contexts and source lines behind each score.")
    model: str | None = option(
        None,
        "The vectors to use.  [default: ppmi; with --doc, tfidf]",
        choices=("ppmi", "tfidf", "svd"),
    )
    method: str = option(
        "cosine",
        "A document is its tf-idf column, the mean of its words' vectors, or its style.",
        choices=("cosine", "centroid", "delta"),
    )
    top: int = top_field(10, "Neighbours for each query")
    fields: Sequence[str] = fields_field()

    conditions = (
        *only(
            "fields",
            lambda o: not (o.words or o.by or o.lines or (o.why and o.method == "delta")),
            "adds columns to rows that name a doc; drop it here",
        ),
        *only(
            "method",
            lambda o: not o.words or o.method == "cosine",
            lambda o: f"{o.method} compares documents; give --doc or --file, not words",
        ),
        *only(
            "where",
            lambda o: not o.words,
            "narrows documents; for words, give it to `termtool ppmi`",
        ),
        *only(
            "why",
            lambda o: o.method != "centroid",
            "does not go with --method centroid; leave one of them out",
        ),
        *only(
            "lines",
            lambda o: o.why and o.method == "cosine",
            "opens one of the contexts that --why lists for a cosine; add --why, or drop it",
        ),
        *only("by features", lambda o: o.method == "delta", "goes with --method delta"),
        *only(
            "model",
            lambda o: o.method != "delta",
            "does not go with --method delta, which reads the index",
        ),
        *only(
            "top",
            lambda o: o.other is None or o.why,
            "does nothing, since --with scores one pair; add --why for its contexts, or drop it",
        ),
    )

    def check(self) -> None:
        if bool(self.words) == bool(self.doc or self.file):
            raise UsageError("give either words, or --doc or --file, as in: termtool similar fool")

    @property
    def reasons_shown(self) -> int:
        """How many rows --why gives for one pair; 0 is all."""
        return 3 if self.other is None else self.top

    def uncut(self) -> "Similar":
        """--lines chooses among the contexts of the same neighbours."""
        return self

    def answer(self, corpus: Corpus) -> Answer:
        if self.words:
            return self._of_words(corpus)
        from termtool.questions.columns import fielded

        if self.method == "delta":
            from termtool.questions.similar.delta import nearest_styles

            index = self.selection(corpus)
            return fielded(nearest_styles(index, self), index, self.fields)
        model = corpus.model(self.model, "tfidf")
        if self.why:
            from termtool.questions.similar.reasons import document_reasons

            answer = document_reasons(model, self)
        else:
            from termtool.questions.similar.documents import nearest_documents

            answer = nearest_documents(model, self)
        # A matrix that was made from a table of counts has no index to open.
        return fielded(answer, model.index, self.fields) if self.fields else answer

    def _of_words(self, corpus: Corpus) -> Answer:
        model = corpus.model(self.model, "ppmi")
        if self.why:
            from termtool.questions.similar.reasons import word_reasons

            return word_reasons(model, self)
        from termtool.questions.similar.words import nearest_words

        return nearest_words(model, self)
