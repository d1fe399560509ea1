import click

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import applies, index_options, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.compare.options import DuplicateOptions


@command("termtool duplicates --threshold 0.5", "termtool duplicates --shingle 5 --top 10 --why")
@options_of(DuplicateOptions)
@click.option("--why", is_flag=True, help="Show the shared passages, with their lines.")
@click.option(
    "--passages",
    type=click.IntRange(0),
    default=3,
    metavar="N",
    help="With --why, the longest passages to show for a pair; 0 is all.",
)
@applies(only("passages", lambda o: o.why, "does nothing without --why; add that, or drop it"))
@index_options
@rows_options()
def duplicates(session: Session, why: bool, passages: int, options: DuplicateOptions) -> None:
    """List the pairs of documents that share wording."""
    from termtool.questions.compare import duplicates as reuse

    index = session.index()
    if why:
        session.emit(
            reuse.SharedPassage, reuse.explain_duplicates(index, options, passages=passages)
        )
    else:
        session.emit(reuse.Duplicate, reuse.find_duplicates(index, options))
