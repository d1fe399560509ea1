from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options, runtime_options
from termtool.cli.session import Session
from termtool.questions.compare.contrast import Contrast


@command(
    "termtool contrast --a 'year<1900' --b 'year>=1900'",
    "termtool contrast love --a folder=comedies --b folder=tragedies --min-docs 3 --top 5",
    needs=("a", "b"),
)
@options_of(Contrast, "question")
@input_option
@rows_options()
@runtime_options
def contrast(session: Session, question: Contrast) -> None:
    session.show(session.ask(question))
