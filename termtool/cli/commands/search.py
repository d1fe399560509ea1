import sys
from pathlib import Path

import click

from termtool.base.conditions import Force, only
from termtool.base.errors import UsageError, quoted
from termtool.cli.command import command
from termtool.cli.params import PATH, applies, index_options, layer_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.retrieval.options import SearchOptions


@command(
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
@applies(
    only(
        "require",
        lambda o: o.query or o.queries,
        "only filters, so give words to rank by too, as in: "
        + quoted("termtool", "search", "watch", "--require", "gold watch"),
        Force.REFUSE,
    )
)
@layer_option
@index_options
@rows_options("trec")
def search(
    session: Session, query: tuple[str, ...], queries: Path | None, options: SearchOptions
) -> None:
    """Rank the documents for a query."""
    from termtool.retrieval.search import Hit, search

    if bool(query) == bool(queries):
        example = quoted("termtool", "search", "old king")
        raise UsageError(f"give either a query or --queries, as in: {example}")
    index, text = session.index(), " ".join(query)
    batch = _read(queries) if queries else None

    def tell_added(name: str, terms: list[str]) -> None:
        whose = f" to query {name}" if batch else ""
        session.say(f"feedback added{whose}: {', '.join(terms) or 'nothing'}")

    if session.row_format == "trec":
        from termtool.retrieval.trec import trec_run

        hits = search(index, batch or {"1": text}, options, snippets=False, on_feedback=tell_added)
        tag = f"termtool-{options.model}{'-feedback' * options.feedback}"
        session.emit_lines(trec_run(hits, tag))
    else:
        session.emit(Hit, search(index, batch or text, options, on_feedback=tell_added))


def _read(path: Path) -> dict[str, str]:
    from termtool.retrieval.query_files import parse_queries, read_queries
    from termtool.sources.decoding import read_lines

    if str(path) == "-":
        return parse_queries(read_lines(sys.stdin.buffer, "stdin"), "stdin")
    return read_queries(path)
