from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.compare.duplicates import Duplicates


@command("termtool duplicates --threshold 0.5", "termtool duplicates --shingle 5 --top 10 --why")
@options_of(Duplicates, "question")
@input_option
@rows_options()
def duplicates(session: Session, question: Duplicates) -> None:
    session.show(session.ask(question))
