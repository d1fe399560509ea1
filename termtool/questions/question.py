"""What a question is, and how it is asked. Every view calls `ask`.

A question is a frozen dataclass of one command's argument and options. Its module imports no numpy,
so that help and configs stay quick, and its `answer` imports the code that does the work.
The flags are made from the fields' types, so such a module must not postpone its annotations.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import Context, copy_context
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from termtool.base import messages
from termtool.base.common_options import layer_field, where_field
from termtool.base.messages import Listener, Message
from termtool.base.options import Options, option
from termtool.index.metadata.access import filters_open_files
from termtool.questions.corpus import Corpus

if TYPE_CHECKING:
    from termtool.base.arrays import Array
    from termtool.index.index import Index
    from termtool.questions.evidence import Evidence
    from termtool.questions.lines.hit_set import HitSet

Kind = TypeVar("Kind", bound="Question")


@dataclass(eq=False, repr=False)
class Answer:
    """Rows, which may be worked out as they are read, and the messages that they came with."""

    row_type: type  # a frozen dataclass, whose fields are the columns
    rows: Iterable[Any]
    keys: tuple[str, ...] = ()  # the columns that tell one row from another, as ("term",)
    # For each column that counts tokens, the spans that a row counted. The main one comes first.
    evidence: Mapping[str, Callable[[Any], "Evidence"]] = field(default_factory=dict)
    ranked_by: str | None = None  # the column by which the rows descend, if there is one
    messages: list[Message] = field(default_factory=list)  # whole once the rows have been read
    main_count: Callable[[Any], str] | None = None  # if the main evidence differs from row to row

    def evidence_of(self, row: Any, column: str | None = None) -> "Evidence":
        """What a row counted in this column, or else in its main one."""
        if column is None:
            column = self.main_count(row) if self.main_count else next(iter(self.evidence))
        return self.evidence[column](row)

    def lines_for(self, row: Any, column: str) -> tuple[str, ...]:
        """The values of --lines that open one count of a row."""
        cells = (getattr(row, key) for key in self.keys)
        values = tuple("" if cell is None else str(cell) for cell in cells)
        return (*values, column) if len(self.evidence) > 1 else values


class Question(Options):
    """A subclass declares its options as fields, and its docstring is the command's help."""

    command: ClassVar[str]

    def answer(self, corpus: Corpus) -> Answer:
        """Do the work. Only `ask` and other questions call this."""
        raise NotImplementedError

    @classmethod
    def of(cls: type[Kind], options: Options | None, **others: Any) -> Kind:
        """The question with the fields of one of the API's options classes, and these others."""
        return cls(**(vars(options) if options else {}) | others)


@dataclass(frozen=True, kw_only=True)
class SelectionQuestion(Question):
    """A question about the documents that --where selects."""

    where: Sequence[str] = where_field()

    def selection(self, corpus: Corpus) -> "Index":
        return corpus.index.where(*self.where)


@dataclass(frozen=True, kw_only=True)
class LayerQuestion(SelectionQuestion):
    """A question about the terms of one layer of those documents."""

    layer: str | None = layer_field()

    def selection(self, corpus: Corpus) -> "Index":
        index = super().selection(corpus)
        return index.on_layer(self.layer or index.layer)


@dataclass(frozen=True, kw_only=True)
class HitsQuestion(LayerQuestion):
    """A question that can take a set of hits in place of a pattern."""

    from_file: Path | None = option(
        None,
        "Take the hits from this table of doc, start and end, as `kwic` writes it; - is stdin. "
        "Its other columns are fields of each hit.",
        "FILE",
        spelling="--from",
    )
    piped_hits: bytes | None = field(default=None, repr=False)  # the table, if it is in no file

    def hit_set(self, corpus: Corpus) -> "HitSet":
        """The hits that --where selects. It may name their own fields, unlike in `selection`."""
        from termtool.questions.lines.coded import read_hits

        assert self.from_file is not None
        index = corpus.index.on_layer(self.layer or corpus.index.layer)
        return read_hits(index, self.from_file, self.piped_hits).where(*self.where)


@dataclass(frozen=True, kw_only=True)
class CountedRows(Question):
    """A question whose rows count tokens. With --lines, `ask` gives one row's evidence instead."""

    lines: Sequence[str] = option(
        (),
        "In place of the rows, the lines that the row with this term, query, group or document "
        "counted. Repeat it to choose by a second column, or to name another count.",
        "VALUE",
    )

    def uncut(self: Kind) -> Kind:
        """The question that has every row, and cites none. --lines chooses among its rows."""
        whole = copy(self)
        for name, value in ("top", 0), ("why", False):
            if hasattr(self, name):
                object.__setattr__(whole, name, value)
        return whole

    def chosen_terms(self, index: "Index") -> "Array | None":
        """The terms that --lines may name, so that `answer` need make no row for any other."""
        if not self.lines:
            return None
        from termtool.questions.evidence import named_terms

        return named_terms(index, self.lines)


class CountingQuestion(CountedRows, LayerQuestion):
    """The same, about the terms of one layer of a selection."""


def ask(
    question: Question,
    corpus: Corpus,
    listener: Listener | None = None,
    *,
    opens_files: bool = False,
) -> Answer:
    """The answer, which keeps its own messages. A `listener` also hears each as it comes.

    Only with `opens_files` can a filter such as doc=@hits.tsv read the file that it names.
    """
    told: list[Message] = []

    def keep(message: Message) -> None:
        if message not in told:
            told.append(message)
            if listener:
                listener(message)

    context = copy_context()
    context.run(messages.listener.set, keep)
    context.run(filters_open_files.set, opens_files)
    answer = context.run(_answered, question, corpus)
    answer.messages = told
    if not isinstance(answer.rows, Sequence):
        answer.rows = _read_in(context, iter(answer.rows))
    return answer


def _answered(question: Question, corpus: Corpus) -> Answer:
    if not (isinstance(question, CountedRows) and question.lines):
        return question.answer(corpus)
    from termtool.questions.evidence import opened

    return opened(question.uncut().answer(corpus), question.lines, corpus)


def _read_in(context: Context, rows: Iterator[Any]) -> Iterator[Any]:
    """Rows that are worked out late still give their messages to their own answer."""
    while (row := context.run(next, rows, None)) is not None:
        yield row
