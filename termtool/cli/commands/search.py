import sys
from pathlib import Path

import click

from termtool.cli.command import command
from termtool.cli.params import PATH, index_options, options_of, rows_options
from termtool.cli.session import Session
from termtool.errors import UsageError
from termtool.retrieval.options import SearchOptions

_UNUSED = {"bm25": ["gamma"], "tfidf": ["k1", "b", "gamma"]}


@command(
    "termtool search 'the old king' --where folder=war",
    "termtool search --queries queries.tsv --top 1000 --format trec > bm25.run",
    needs=("query", "queries"),
)
@click.argument("query", nargs=-1)
@click.option(
    "--queries", type=PATH, metavar="TSV", help="Run each line: id, tab, text. - is stdin."
)
@options_of(SearchOptions)
@index_options
@rows_options("trec")
def search(
    session: Session, query: tuple[str, ...], queries: Path | None, options: SearchOptions
) -> None:
    """Rank the documents for a query, each with its best passage."""
    from termtool.retrieval.search import Hit, search

    if idle := next(filter(session.typed.__contains__, _UNUSED.get(options.model, [])), None):
        remedy = f"drop it, or choose --model {'density' if idle == 'gamma' else 'bm25'}"
        raise UsageError(f"--{idle} does nothing with --model {options.model}; {remedy}")
    if bool(query) == bool(queries):
        raise UsageError("give either a query or --queries, as in: termtool search 'old king'")
    index, text = session.index(), " ".join(query)
    batch = _read(queries) if queries else None
    if session.row_format == "trec":
        from termtool.retrieval.trec import trec_run

        hits = search(index, batch or {"1": text}, options, snippets=False)
        session.emit_lines(trec_run(hits, f"termtool-{options.model}"))
    else:
        session.emit(Hit, search(index, batch or text, options))


def _read(path: Path) -> dict[str, str]:
    from termtool.retrieval.query_files import parse_queries, read_queries
    from termtool.sources.decoding import read_lines

    if str(path) == "-":
        return parse_queries(read_lines(sys.stdin.buffer, "stdin"), "stdin")
    return read_queries(path)
