"""How a public function asks its question."""

from collections.abc import Iterator, Mapping
from typing import Any

from termtool.base.messages import listener
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.questions.corpus import Corpus
from termtool.questions.question import Question, ask
from termtool.vectors.model import Model


def rows_of(
    question: Question,
    source: Index | Model,
    erasers: Mapping[str, str] | None = None,
    runtime: Runtime | None = None,
) -> Iterator[Any]:
    """The answer's rows. Its warnings reach the caller as TermtoolWarning."""
    corpus = Corpus.of(source, erasers, runtime)
    return iter(ask(question, corpus, listener.get(), opens_files=True).rows)
