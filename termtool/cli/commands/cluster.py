from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.questions.clusters.cluster import NEEDS_WORD, Cluster


@command(
    "termtool cluster --k 5 --summary",
    "termtool cluster watch --k 2 --summary",
    "termtool cluster --relation 'E(george,1) >= E(bush,0)' --relation 'E(kate,1) >= E(bush,0)'",
    needs=("word", "relation"),
)
@options_of(Cluster, "question")
@input_option
@rows_options()
def cluster(session: Session, question: Cluster) -> None:
    # Only a config may leave --passages idle.
    if "passages" in session.typed and question.passages and question.word is None:
        raise UsageError(f"--passages {NEEDS_WORD}")
    session.show(session.ask(question))
