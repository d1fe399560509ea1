import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from termtool.cli.command import command
from termtool.cli.params import PATH, Finite, choice, index_options, rows_options, top_option
from termtool.cli.session import Session
from termtool.errors import UsageError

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
@click.option(
    "--model",
    type=choice("bm25", "tfidf", "density"),
    default="bm25",
    help="BM25, the tf-idf cosine, or BM25 over density operators.",
)
@click.option(
    "--k1",
    type=Finite(0, 1000, min_open=True),
    default=1.2,
    help="In BM25, how long a word's repeats go on counting.",
)
@click.option("--b", type=Finite(0, 1), default=0.75, help="In BM25, how much length costs.")
@click.option(
    "--gamma",
    type=Finite(0, 1),
    default=0.3,
    help="With --model density, the weight of nearness; 0 is BM25.",
)
@top_option(10, "Documents for each query")
@index_options
@rows_options("trec")
def search(session: Session, query: tuple[str, ...], queries: Path | None, **options: Any) -> None:
    """Rank the documents for a query, each with its best passage."""
    from termtool.retrieval.search import Hit, SearchOptions, search

    chosen = SearchOptions(**options)
    if idle := next(filter(_is_typed, _UNUSED.get(chosen.model, [])), None):
        remedy = f"drop it, or choose --model {'density' if idle == 'gamma' else 'bm25'}"
        raise UsageError(f"--{idle} does nothing with --model {chosen.model}; {remedy}")
    if _is_typed("query") != _is_typed("queries"):  # it wins over the other in the config
        query, queries = (query, None) if _is_typed("query") else ((), queries)
    if bool(query) == bool(queries):
        raise UsageError("give either a query or --queries, as in: termtool search 'old king'")
    index, text = session.index(), " ".join(query)
    batch = _read(queries) if queries else None
    if session.row_format == "trec":
        from termtool.retrieval.trec import trec_run

        hits = search(index, batch or {"1": text}, chosen, snippets=False)
        session.emit_lines(trec_run(hits, f"termtool-{chosen.model}"))
    else:
        session.emit(Hit, search(index, batch or text, chosen))


def _is_typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def _read(path: Path) -> dict[str, str]:
    from termtool.retrieval.query_files import parse_queries, read_queries
    from termtool.sources.decoding import read_lines

    if str(path) == "-":
        return parse_queries(read_lines(sys.stdin.buffer, "stdin"), "stdin")
    return read_queries(path)
