import sys
from pathlib import Path

import click

from termtool.base.conditions import only
from termtool.base.errors import UsageError, quoted
from termtool.base.messages import note
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    applies,
    fields_option,
    index_options,
    layer_option,
    options_of,
    rows_options,
)
from termtool.cli.piped import piped_queries
from termtool.cli.session import Session
from termtool.questions.search.options import DOCUMENT_OPTIONS, SearchOptions


@command(
    "termtool search 'keep watch on the wall' --passages --why",
    "termtool search 'the old king' --where folder=war",
    "termtool search watch --require 'gold watch' --feedback",
    "termtool search --queries queries.tsv --top 1000 --format trec > bm25.run",
    needs=("query", "queries"),
)
@click.argument("query", nargs=-1)
@click.option(
    "--queries", type=PATH, metavar="TSV", help="Run each line: id, tab, text. - is stdin."
)
@options_of(SearchOptions)
@click.option(
    "--why",
    is_flag=True,
    help="With --passages, show the erasers behind each score, and their shares.",
)
@fields_option
@applies(
    only("why", lambda o: o.passages, "goes with --passages; add that"),
    only(
        "why context added_fields",
        lambda o: o.format != "trec",
        "has no place in a TREC run; drop it, or choose another --format",
    ),
    only(
        "require",
        lambda o: o.query or o.queries,
        "only filters, so give words to rank by too, as in: "
        + quoted("termtool", "search", "watch", "--require", "gold watch"),
    ),
)
@layer_option
@index_options
@rows_options("trec")
def search(
    session: Session,
    query: tuple[str, ...],
    queries: Path | None,
    why: bool,
    options: SearchOptions,
) -> None:
    """Rank the documents or the passages for a query.

    A QUERY of - reads one query from each line of stdin.
    """
    from termtool.index.lengths import are_long
    from termtool.questions.search.search import Hit, PassageShare, explain_passages, search

    if bool(query) == bool(queries):
        example = quoted("termtool", "search", "old king")
        raise UsageError(f"give either a query or --queries, as in: {example}")
    index, is_run = session.index(), session.row_format == "trec"
    if queries:
        batch = _read(queries)
    else:  # a query is its own id, but a run needs numbers
        texts = piped_queries([" ".join(query)], index)
        batch = {str(number) if is_run else text: text for number, text in enumerate(texts, 1)}

    def tell_added(name: str, terms: list[str]) -> None:
        whose = f" to query {name}" if len(batch) > 1 else ""
        session.say(f"feedback added{whose}: {', '.join(terms) or 'nothing'}")

    if is_run:
        from termtool.questions.search.trec import trec_run

        hits = search(
            index, batch, options, snippets=False, on_feedback=tell_added, by_document=True
        )
        method = "passages" if options.passages else options.model + "-feedback" * options.feedback
        session.emit_lines(trec_run(hits, f"termtool-{method}"))
    elif why and session.row_format == "table":
        from termtool.cli.render.passage_shares import ExplainedHit, by_passage

        session.emit(ExplainedHit, by_passage(explain_passages(index, batch, options)))
    elif why:
        session.emit(PassageShare, explain_passages(index, batch, options))
    else:
        session.emit(Hit, search(index, batch, options, on_feedback=tell_added))
    lengths = index.doc_lengths[index.selected]
    if session.given.isdisjoint(["passages", *DOCUMENT_OPTIONS.split()]) and are_long(lengths):
        note(
            f"these documents are long (up to {lengths.max():,} tokens), and each is ranked as a "
            "whole; add --passages to find the places where the words stand together"
        )


def _read(path: Path) -> dict[str, str]:
    from termtool.questions.search.query_files import parse_queries, read_queries
    from termtool.sources.decoding import read_lines

    if str(path) == "-":
        return parse_queries(read_lines(sys.stdin.buffer, "stdin"), "stdin")
    return read_queries(path)
