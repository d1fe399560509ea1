from dataclasses import fields

import click

from termtool.base.conditions import only, rivals
from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    boundary_option,
    index_options,
    rows_options,
    text_option,
    top_option,
)
from termtool.cli.render.fitting import emit_narrow
from termtool.cli.session import Session


@command(
    "termtool compare-erasers 'E(george,1) >= E(bush,0)' --why",
    "termtool compare-erasers 'E(is,3)' 'E(is,2)' --text 'to be or not to be, that is it'",
    "termtool compare-erasers 'E(my,1)' 'E(lord,0)' 'E(\"my lord\",0)' --format dot",
    needs=("expressions",),
)
@click.argument("expressions", metavar="A B [C]...", nargs=-1)
@click.option("--per-doc", is_flag=True, help="A row for each document.")
@click.option(
    "--why", is_flag=True, help="The lines that break each order, or a made-up text that would."
)
@top_option(5, "With --why, passages for each claim")
@boundary_option
@text_option
@applies(
    rivals("per_doc", "why"),
    only(
        "per_doc why",
        lambda o: o.format != "dot",
        "does not go with --format dot; give only one",
    ),
    only("top", lambda o: o.why, "does nothing without --why; add that, or drop it"),
)
@index_options
@rows_options("dot")
def compare_erasers(
    session: Session,
    expressions: tuple[str, ...],
    per_doc: bool,
    why: bool,
    top: int,
    boundary: str,
) -> None:
    """Tell whether erasers are ordered, and commute.

    It answers for this corpus, and for every possible document.
    """
    from termtool.erasers.compare import comparison

    format, names = session.format or session.row_format, session.config.erasers
    count = len(comparison.parsed(expressions, names))  # their mistakes come before the corpus's
    index = session.index()
    if per_doc:
        rows = comparison.compare_by_document(index, expressions, names=names, boundary=boundary)
        wide = {f.name for f in fields(comparison.Comparison) if f.name.startswith(("p_", "eq1_"))}
        hidden = wide | {"relation"} | ({"a", "b"} if count == 2 else set())
        emit_narrow(session, comparison.DocumentComparison, rows, hidden)
    elif format == "dot":
        from termtool.erasers.compare.hasse import hasse_diagram

        session.emit_lines(hasse_diagram(index, expressions, names=names, boundary=boundary).dot())
    elif session.row_format == "table":
        from termtool.cli.render.eraser_comparison import in_words

        erasers = comparison.measured(index, expressions, names, boundary)
        session.emit_lines(in_words(index, erasers, top if why else None, not session.no_header))
    elif why:
        from termtool.erasers.compare.violations import Breach, explain_erasers

        session.emit(
            Breach, explain_erasers(index, expressions, top=top, names=names, boundary=boundary)
        )
    else:
        session.emit(
            comparison.Comparison,
            comparison.compare_erasers(index, expressions, names=names, boundary=boundary),
        )
