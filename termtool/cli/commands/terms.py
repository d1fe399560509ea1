from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options, runtime_options
from termtool.cli.session import Session
from termtool.questions.counts.terms import Terms


@command(
    "termtool terms --where folder=comedies --stop-list english",
    "termtool terms --doc hamlet --no-names",
    "termtool terms --near fool",
    "termtool terms --in 'E(woman,1,0)' --layer pos",
    "termtool terms --ngram 4 --min-docs 5",
)
@options_of(Terms, "question")
@input_option
@rows_options()
@runtime_options
def terms(session: Session, question: Terms) -> None:
    session.show(session.ask(question))
