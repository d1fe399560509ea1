from dataclasses import fields

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import applies, input_option, options_of, rows_options, text_option
from termtool.cli.render.table import Layout
from termtool.cli.session import Session
from termtool.questions.compare.erasers import CompareErasers, ErasersCompared


@command(
    "termtool compare-erasers 'E(george,1) >= E(bush,0)' --why",
    "termtool compare-erasers 'E(is,3)' 'E(is,2)' --text 'to be or not to be, that is it'",
    "termtool compare-erasers 'E(my,1)' 'E(lord,0)' 'E(\"my lord\",0)' --format dot",
    needs=("expressions",),
)
@options_of(CompareErasers, "question")
@applies(
    only("per_doc why", lambda o: o.format != "dot", "does not go with --format dot; give only one")
)
@text_option
@input_option
@rows_options("dot")
def compare_erasers(session: Session, question: CompareErasers) -> None:
    answer = session.ask(question)
    assert isinstance(answer, ErasersCompared)
    if session.format == "dot":
        from termtool.erasers.compare.hasse import diagram_of

        session.emit_lines(diagram_of(answer.pairs).dot())
    elif question.per_doc:
        wide = [each.name for each in fields(answer.row_type) if each.name[:2] in ("p_", "eq")]
        labels = ["a", "b"] if len(answer.pairs) == 1 else []
        session.show(answer, Layout(hidden=(*wide, *labels, "relation")))
    elif session.row_format == "table":
        from termtool.cli.render.eraser_comparison import in_words

        session.emit_lines(in_words(question, answer.pairs, header=not session.no_header))
    else:
        session.show(answer)
