from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.clusters.relations import Relations


@command(
    "termtool relations lord",
    "termtool relations 'crown*' --where folder=histories",
    needs=("word",),
)
@options_of(Relations, "question")
@input_option
@rows_options()
def relations(session: Session, question: Relations) -> None:
    session.show(session.ask(question))
