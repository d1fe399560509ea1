from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options, runtime_options
from termtool.cli.session import Session
from termtool.questions.compare.keywords import Keywords


@command(
    "termtool keywords --a folder=comedies",
    "termtool keywords --where 'year>=1945' --a party=Republican --unit president",
    "termtool keywords --a folder=comedies --ngram 3 --boundary punctuation --why",
    "termtool keywords --reference counts.tsv --measure log_ratio --min-count 10",
    "termtool search 'gold standard' | termtool keywords --a doc=@-",
    needs=("a", "reference"),
)
@options_of(Keywords, "question")
@input_option
@rows_options()
@runtime_options
def keywords(session: Session, question: Keywords) -> None:
    session.show(session.ask(question))
