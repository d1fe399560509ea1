from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.similar.evaluate import Evaluate


@command(
    "termtool evaluate wordsim353.csv simlex999.txt --model svd",
    "termtool evaluate pairs.tsv --why",
    needs=("pairs",),
)
@options_of(Evaluate, "question")
@input_option
@rows_options()
def evaluate(session: Session, question: Evaluate) -> None:
    session.show(session.ask(question))
