import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import applies, input_option, options_of, rows_options
from termtool.cli.piped import piped_queries
from termtool.cli.session import Session
from termtool.questions.question import Answer
from termtool.questions.search.search import Hit, PassageShare, Search

_RELATIVES = re.compile(r"\|\S+?(?= |,\d+\)$)")  # in E(watch|watches|witch,4)


@command(
    "termtool search 'the quality of mercy' --why",
    "termtool search 'the old king' --where folder=war",
    "termtool search watch --require 'gold watch' --feedback",
    "termtool search --queries queries.tsv --top 1000 --format trec > bm25.run",
    needs=("query", "queries"),
)
@options_of(Search, "question")
@applies(
    only(
        "why context fields",
        lambda o: o.format != "trec",
        "has no place in a TREC run; drop it, or choose another --format",
    )
)
@input_option
@rows_options("trec")
def search(session: Session, question: Search) -> None:
    question = replace(question, batch=_batch(session, question))
    if session.row_format == "trec":
        from termtool.questions.search.trec import run_tag, trec_run

        answer = session.ask(replace(question, by_document=True, snippets=False))
        session.emit_lines(trec_run(answer.rows, run_tag(question)))
    elif question.why and session.row_format == "table":
        from termtool.questions.columns import fielded

        shares = session.ask(replace(question, fields=()))
        passages = Answer(ExplainedHit, _by_passage(shares))
        session.show(fielded(passages, question.selection(session.corpus), question.fields))
    else:
        session.show(session.ask(question))


def _batch(session: Session, question: Search) -> Mapping[str, str] | None:
    """The queries by their ids, if they come from stdin or if a TREC run needs them numbered."""
    if str(question.queries) == "-" and not question.query:
        from termtool.questions.search.query_files import parse_queries
        from termtool.sources.decoding import read_lines

        return parse_queries(read_lines(sys.stdin.buffer, "stdin"), "stdin")
    if question.queries or not question.query:
        return None
    text = " ".join(question.query)
    texts = piped_queries([text], question.selection(session.corpus)) if text == "-" else [text]
    if session.row_format == "trec":
        return {str(number): text for number, text in enumerate(texts, 1)}
    return {text: text for text in texts}


@dataclass(frozen=True)
class ExplainedHit(Hit):
    """A table has each passage once, with the parts of its score under it."""

    shares: str = field(metadata={"own_line": True})


def _by_passage(answer: Answer) -> Iterator[ExplainedHit]:
    def passage(row: PassageShare) -> tuple[str, int, str, float, int, str]:
        return row.query, row.rank, row.doc, row.score, row.line, row.snippet

    for cells, parts in groupby(answer.rows, passage):
        yield ExplainedHit(*cells, ", ".join(map(_share, parts)))


def _share(part: PassageShare) -> str:
    """A family is cut short, and any other form that matched is named: E(watch|…,4) as witch 9%."""
    eraser = _RELATIVES.sub("|…", part.eraser)
    is_plain = eraser == part.eraser or eraser.replace("|…", "").startswith(f"E({part.forms},")
    forms = "" if is_plain else f" as {part.forms}".replace(", ", "/")
    return f"{eraser}{forms} {part.share:.0%}"
