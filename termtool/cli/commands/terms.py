import click

from termtool.cli.command import command
from termtool.cli.params import index_options, rows_options, top_option
from termtool.cli.session import Session
from termtool.errors import UsageError


@command(
    "termtool terms --where folder=comedies",
    "termtool terms --doc hamlet --no-names",
    "termtool terms --near fool",
    asks=("doc", "near"),
)
@click.option("--doc", metavar="ID", help="This document's terms, by tf-idf.")
@click.option("--near", metavar="WORD", help="This word's collocates, by PPMI.")
@click.option("--no-names", is_flag=True, help="Drop words that are almost always capitalised.")
@top_option(20)
@index_options
@rows_options()
def terms(session: Session, doc: str | None, near: str | None, no_names: bool, top: int) -> None:
    """List the commonest terms, a document's distinctive terms, or a word's collocates."""
    from termtool.lexicon import term_lists as lists

    if doc is None and near is None:
        session.emit(lists.Term, lists.frequent_terms(session.index(), top=top, no_names=no_names))
        return
    if doc is not None and near is not None:
        raise UsageError("give --doc or --near, not both")
    kind, weighted = (
        ("ppmi", lists.collocates) if doc is None else ("tfidf", lists.distinctive_terms)
    )
    if session.where:
        raise UsageError(f"these weights come from {kind}.npz; give --where to `termtool {kind}`")
    rows = weighted(session.model(kind), doc or near or "", top=top, no_names=no_names)
    session.emit(lists.WeightedTerm, rows)
