from dataclasses import fields, replace

from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.render.table import Layout
from termtool.cli.session import Session
from termtool.questions.counts.documents import Documents
from termtool.questions.formats import is_text


@command(
    "termtool documents --where 'year>=1900' --fields year,party",
    "termtool documents --by party",
    "termtool documents --count 'i|me|my' --count '*ly' --lexicon topics.csv -o table.csv",
    "termtool documents --skipped",
    needs=("output",),
    both={"by": "--by {0},{1}"},
)
@options_of(Documents, "question")
@input_option
@rows_options()
def documents(session: Session, question: Documents) -> None:
    answer = session.ask(question)
    if session.row_format != "table" or answer.keys != ("doc",):
        session.show(answer)
        return
    # A dozen fields would bury the figures. A narrow table gives up the file, and then the widest.
    rows = list(answer.rows)
    _, file, *metadata = (column.name for column in fields(answer.row_type) if is_text(column))
    metadata.sort(key=lambda name: -max((len(getattr(r, name) or "") for r in rows), default=0))
    layout = Layout(spare=[file] if question.fields else [file, *metadata])
    session.show(replace(answer, rows=rows), layout)
