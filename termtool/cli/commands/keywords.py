from pathlib import Path

import click

from termtool.cli.command import command
from termtool.cli.commands.contrast import sides_options
from termtool.cli.params import (
    index_options,
    layer_option,
    options_of,
    rows_options,
    runtime_options,
)
from termtool.cli.session import Session
from termtool.questions.compare.options import KeywordOptions


@command(
    "termtool keywords --a folder=comedies",
    "termtool keywords --where 'year>=1945' --a party=Republican --unit president",
    "termtool keywords --a folder=comedies --ngram 3 --boundary punctuation --why",
    "termtool keywords --reference counts.tsv",
    "termtool search 'gold standard' | termtool keywords --a doc=@-",
    needs=("a", "reference"),
)
@sides_options
@options_of(KeywordOptions)
@click.option("--why", is_flag=True, help="Show a line from the document that uses each term most.")
@layer_option
@index_options
@rows_options()
@runtime_options
def keywords(
    session: Session,
    a: tuple[str, ...],
    b: tuple[str, ...],
    reference: Path | None,
    why: bool,
    options: KeywordOptions,
) -> None:
    """List the words that set some documents apart.

    It lists what is commoner in --a than in --b, the rest or a --reference. ll is the usual
    log-likelihood, G². The score and p discount it for a word that comes in bursts, by how much its
    rate varies from one document, or --unit, to the next.
    """
    from termtool.questions.compare.keywords import CitedKeyTerm, KeyTerm, find_keywords

    if reference and reference.suffix.lower() == ".npz":
        session.uses(reference)
    rows = find_keywords(
        session.index(), a, b, options, reference=reference, why=why, runtime=session.runtime
    )
    session.emit(CitedKeyTerm if why else KeyTerm, rows)
