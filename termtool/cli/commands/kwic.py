from dataclasses import replace

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import applies, input_option, options_of, rows_options, text_option
from termtool.cli.render.table import Layout
from termtool.cli.session import Session
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.options import WIDTH, KwicOptions


@command(
    "termtool kwic 'on the other hand' --sort right",
    "termtool kwic '[lemma=be] [pos=ADV]* @[xpos=VBN]' --boundary punctuation --tags",
    "termtool kwic 'free*|libert*' --sample 100 --fields year,party -o lines.csv",
    "termtool kwic --from lines.csv --where code=praise --sort year",
    needs=("pattern", "from_file"),
)
@options_of(Kwic, "question")
@applies(
    only(
        "text",
        lambda o: o.text != "-" or "-" not in (o.pattern, str(o.from_file)),
        "and the patterns or hits cannot both come from stdin; type one of them",
    )
)
@text_option
@input_option
@rows_options()
def kwic(session: Session, question: Kwic) -> None:
    if question.pattern == "-":
        from termtool.cli.piped import piped_queries

        index = None if session.text else question.selection(session.corpus)
        question = replace(question, queries=piped_queries(["-"], index))
    if session.row_format == "table" and (question.layer or "word") not in ("word", "lemma"):
        question = replace(question, tags=True)  # or the table would not show why a line is a hit
    session.show(session.ask(question), layout_of_lines(question))


def layout_of_lines(options: KwicOptions) -> Layout:
    """Whoever asks for a wide context wants to read all of it."""
    return Layout(unabridged=(options.context or 0) > WIDTH)
