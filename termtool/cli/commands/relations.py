import click

from termtool.cli.command import command
from termtool.cli.params import index_options, rows_options, top_option
from termtool.cli.session import Session


@command(
    "termtool relations lord",
    "termtool relations 'crown*' --where folder=histories",
    needs=("word",),
)
@click.argument("word")
@top_option(20)
@index_options
@rows_options()
def relations(session: Session, word: str, top: int) -> None:
    """Find the erasers that cover a word.

    It lists the relations E(term,width) >= E(WORD,0) that hold far more often than chance.
    """
    from termtool.senses.relations import Relation, find_relations

    session.emit(Relation, find_relations(session.index(), word, top=top))
