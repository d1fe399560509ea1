import click

from termtool.cli.command import command
from termtool.cli.params import index_options, rows_options, top_option
from termtool.cli.session import Session


@command(
    "termtool relations lord",
    "termtool relations 'crown*' --passages --where folder=histories",
    needs=("word",),
)
@click.argument("word")
@click.option(
    "--passages/--no-passages",
    show_default=False,
    help="Test each use of WORD with its paragraph, as long texts need.",
)
@top_option(20)
@index_options
@rows_options()
def relations(session: Session, word: str, passages: bool, top: int) -> None:
    """Find the erasers that cover a word.

    It lists the relations E(term,width) >= E(WORD,0) that hold far more often than chance.
    WORD may be a prefix*.
    """
    from termtool.questions.clusters.relations import Relation, find_relations

    session.emit(Relation, find_relations(session.index(), word, top=top, passages=passages))
