from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import Finite, index_options, rows_options, top_option
from termtool.cli.session import Session


@command("termtool duplicates --threshold 0.5", "termtool duplicates --shingle 5 --top 10 --why")
@click.option(
    "--shingle", type=click.IntRange(1), default=3, metavar="N", help="Tokens in a shingle."
)
@click.option(
    "--threshold", type=Finite(0, 1), default=0.1, help="The least of the larger containment."
)
@click.option(
    "--max-docs",
    type=click.IntRange(2),
    default=1_000,
    metavar="N",
    help="A shingle in more documents is boilerplate: it counts, but makes no pair by itself.",
)
@click.option("--why", is_flag=True, help="Show the shared passages, with their lines.")
@click.option(
    "--passages",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="With --why, the longest passages to show for a pair; 0 is all.",
)
@top_option(0, "Pairs to show")
@index_options
@rows_options()
def duplicates(session: Session, why: bool, passages: int, **options: Any) -> None:
    """List the pairs of documents that share wording."""
    from termtool.reuse import duplicates as reuse

    index, chosen = session.index(), reuse.DuplicateOptions(**options)
    if why:
        session.emit(
            reuse.SharedPassage, reuse.explain_duplicates(index, chosen, passages=passages)
        )
    else:
        session.emit(reuse.Duplicate, reuse.find_duplicates(index, chosen))
