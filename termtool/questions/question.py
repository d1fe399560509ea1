"""What a question is, and how it is asked. Every view calls `ask`.

A question is a frozen dataclass of one command's argument and options. Its module imports no numpy,
so that help and configs stay quick, and its `answer` imports the code that does the work.
The flags are made from the fields' types, so such a module must not postpone its annotations.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from termtool.base import messages
from termtool.base.common_options import layer_field, where_field
from termtool.base.errors import quoted
from termtool.base.messages import Listener, Message
from termtool.base.options import Options
from termtool.index.metadata.access import filters_open_files

if TYPE_CHECKING:
    from termtool.index.index import Index
    from termtool.questions.corpus import Corpus
    from termtool.questions.evidence import Evidence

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


class Question(Options):
    """A subclass declares its options as fields, and its docstring is the command's help."""

    command: ClassVar[str]

    def answer(self, corpus: "Corpus") -> Answer:
        """Do the work. Only `ask` and other questions call this."""
        raise NotImplementedError

    @classmethod
    def of(cls: type[Kind], options: Options | None, **others: Any) -> Kind:
        """The question with the fields of one of the API's options classes, and these others."""
        return cls(**(vars(options) if options else {}) | others)

    @property
    def command_line(self) -> str:
        return quoted("termtool", self.command, *self.flags())


@dataclass(frozen=True, kw_only=True)
class SelectionQuestion(Question):
    """A question about the documents that --where selects."""

    where: Sequence[str] = where_field()

    def selection(self, corpus: "Corpus") -> "Index":
        return corpus.index.where(*self.where)


@dataclass(frozen=True, kw_only=True)
class LayerQuestion(SelectionQuestion):
    """A question about the terms of one layer of those documents."""

    layer: str | None = layer_field()

    def selection(self, corpus: "Corpus") -> "Index":
        index = super().selection(corpus)
        return index.on_layer(self.layer or index.layer)


class CountingQuestion(LayerQuestion):
    """A question whose rows count tokens, so that its answer has evidence."""


def ask(
    question: Question,
    corpus: "Corpus",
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
    answer = context.run(question.answer, corpus)
    answer.messages = told
    if not isinstance(answer.rows, Sequence):
        answer.rows = _read_in(context, iter(answer.rows))
    return answer


def _read_in(context: Context, rows: Iterator[Any]) -> Iterator[Any]:
    """Rows that are worked out late still give their messages to their own answer."""
    while (row := context.run(next, rows, None)) is not None:
        yield row
