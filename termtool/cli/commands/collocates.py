from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.render.table import Layout
from termtool.cli.session import Session
from termtool.questions.collocates.collocates import Collocates


@command(
    "termtool collocates fool --why",
    "termtool collocates woman --span 3,0 --only '[pos=ADJ]' --measure mi",
    "termtool collocates '[lemma=be] @[xpos=VBN]' --layer lemma --measure ll",
    "termtool collocates --in 'E(king,5) & ~E(queen,5)'",
    "termtool collocates --from sample.csv --where code=praise",
    "termtool collocates freedom liberty",
    "termtool collocates freedom --by relation",
    needs=("pattern", "within", "from_file"),
)
@options_of(Collocates, "question")
@input_option
@rows_options()
def collocates(session: Session, question: Collocates) -> None:
    session.show(session.ask(question), Layout(named_once="relation"))
