from typing import Any

from termtool.base.conditions import only
from termtool.base.marked import Marked
from termtool.cli.command import command
from termtool.cli.commands.kwic import layout_of_lines
from termtool.cli.params import (
    applies,
    input_option,
    options_of,
    rows_options,
    runtime_options,
    text_option,
    writes_npz,
)
from termtool.cli.render.table import Layout
from termtool.cli.render.text import shown
from termtool.cli.session import Session
from termtool.questions.lines.erase import Erase, view_of


def _writes_index(o: Any) -> bool:
    return writes_npz(o) and view_of(o) == "passages"


@command(
    "termtool erase 'E(is,2)' --text 'to be or not to be, that is the question'",
    "termtool erase 'E(fool*,6)' --kwic --sort right",
    "termtool erase 'E(king,10) >> E(crown,0)' --count --by folder",
    "termtool erase 'E(king,20) & ~E(\"the queen\",5)' -o near-king.npz",
    needs=("expression",),
)
@options_of(Erase, "question")
@applies(
    only("sample fields", lambda o: not _writes_index(o), "does nothing to an index; drop it"),
    only(
        "text",
        lambda o: not _writes_index(o),
        "gives no erased index, which needs an index to come from; run `termtool index` first",
    ),
)
@text_option
@input_option
@rows_options()
@runtime_options
def erase(session: Session, question: Erase) -> None:
    view = view_of(question)
    if view == "passages" and writes_npz(session):
        _write_index(session, question)
        return
    answer = session.ask(question)
    is_read = session.row_format == "table" or not (session.format or session.output)
    if view == "blanks" and is_read and not question.fields:
        if session.text is not None or session.no_header:
            session.emit_lines(row.text for row in answer.rows)
        else:
            titled = ((f"==> {shown(row.doc)} <==\n", row.text, "\n") for row in answer.rows)
            session.emit_lines(map(Marked.joined, titled))
    elif view == "passages" and is_read and session.text is not None and not session.output:
        texts = (Marked(row.text.replace("\n", " "), row.text.marks) for row in answer.rows)
        session.emit_lines(texts)
    elif view == "plot":
        session.show(answer, Layout(shortened=("doc",)))
    else:
        session.show(answer, layout_of_lines(question))


def _write_index(session: Session, question: Erase) -> None:
    from termtool.erasers.erased_index import build_erased

    eraser, index = question.eraser(session.corpus), question.selection(session.corpus)
    with session.stage("index") as output:
        build_erased(
            index,
            eraser,
            output,
            boundary=question.boundary,
            hits=question.hits,
            runtime=session.runtime,
        )
