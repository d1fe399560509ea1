from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from termtool.cli.command import command, is_given
from termtool.cli.params import index_options, options_of, rows_options, runtime_options
from termtool.cli.render.fitting import corpus, emit_narrow, fitted, strip_room, text_option
from termtool.cli.session import Session
from termtool.concordance.options import KwicOptions
from termtool.errors import UsageError
from termtool.marked import Marked

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index

# Each view, with the options that ask for it.
_VIEWS = {
    "kwic": "kwic sort frequent_first context",
    "count": "count by total",
    "blanks": "blanks",
    "plot": "plot",
}


@command(
    "termtool erase 'E(is,2)' --text 'to be or not to be, that is the question'",
    "termtool erase 'E(fool*,6)' --kwic --sort right",
    "termtool erase 'E(king,10) >> E(crown,0)' --count --by folder",
    "termtool erase 'E(king,20) & ~E(\"the queen\",5)' -o near-king.npz",
    needs=("expression",),
    rivals=(" | ".join(_VIEWS.values()), "by | total"),
)
@click.argument("expression")
@click.option("--kwic", is_flag=True, help="A line for each centre, aligned on it.")
@options_of(KwicOptions, into="lines")
@click.option("--blanks", is_flag=True, help="The whole text, with erased tokens blanked.")
@click.option("--plot", is_flag=True, help="A strip that shows where in each document.")
@click.option("--count", is_flag=True, help="How many tokens are kept in each document.")
@click.option("--by", metavar="FIELD", help="Count by a metadata field.")
@click.option("--total", is_flag=True, help="Count the whole corpus.")
@text_option
@index_options
@rows_options()
@runtime_options
def erase(
    session: Session, expression: str, text: str | None, lines: KwicOptions, **options: Any
) -> None:
    """Keep only the tokens near a word: a concordance, counts or, with -o FILE.npz, an index.

    E(word,w) keeps w tokens on each side of a word, a prefix* or a "quoted phrase".
    Combine erasers with ~ (not), & (and), | (or) and >> (then), or name them in a config.
    """
    from termtool.erasers.parser import parse

    eraser = parse(expression, session.config.erasers)
    given = {name for name, value in (vars(lines) | options).items() if is_given(value)}
    views = (view for view, names in _VIEWS.items() if given & set(names.split()))
    view = next(views, None) or ("index" if session.row_format == "npz" else "passages")
    if lines.sample and view not in ("passages", "kwic"):
        raise UsageError("--sample thins out passages or --kwic lines; drop it here")
    if view == "index" and text is not None:
        raise UsageError("an erased index needs an index to come from; run `termtool index` first")
    index = corpus(session, text)
    if view == "index":
        from termtool.erasers.erased_index import build_erased

        with session.stage("index") as output:
            build_erased(index, eraser, output, runtime=session.runtime)
    elif view in ("count", "plot"):
        _show_figures(session, index, eraser, view, options)
    elif view == "blanks":
        _show_blanks(session, index, eraser, titled=text is None)
    else:
        _show_lines(session, index, eraser, view, lines, bare=text is not None)


def _show_figures(
    session: Session, index: Index, eraser: Eraser, view: str, options: dict[str, Any]
) -> None:
    from termtool.concordance import kept_counts
    from termtool.erasers.strips import CELLS

    if view == "plot":
        width = strip_room(index) if session.on_screen else CELLS
        rows = kept_counts.dispersion(index, eraser, width=min(width, CELLS))
        session.emit(kept_counts.Dispersion, rows)
    elif options["by"] is not None:
        session.emit(kept_counts.GroupCount, kept_counts.count_by(index, eraser, options["by"]))
    elif options["total"]:
        session.emit(kept_counts.TotalCount, [kept_counts.count_total(index, eraser)])
    else:
        session.emit(kept_counts.DocumentCount, kept_counts.count_kept(index, eraser))


def _show_blanks(session: Session, index: Index, eraser: Eraser, titled: bool) -> None:
    from termtool.cli.render.table import shown
    from termtool.concordance.excerpts import Blanked, blanks

    rows = blanks(index, eraser)
    if (session.format or session.output) and session.row_format != "table":
        session.emit(Blanked, rows)
    elif titled and not session.no_header:
        session.emit_lines(x for row in rows for x in (f"==> {shown(row.doc)} <==", row.text, ""))
    else:
        session.emit_lines(row.text for row in rows)


def _show_lines(
    session: Session, index: Index, eraser: Eraser, view: str, options: KwicOptions, bare: bool
) -> None:
    from termtool.concordance import excerpts

    place = ["doc", "file", "line"] if index.has_records else ["doc", "line"]
    hidden = {"file", "start", "end"} - set(place)
    if view == "kwic":
        from termtool.concordance.kwic import KwicLine, kwic

        lines = kwic(index, eraser, options)
        emit_narrow(session, KwicLine, fitted(lines, place) if session.on_screen else lines, hidden)
        return
    rows = excerpts.erase(index, eraser, sample=options.sample, seed=options.seed)
    if bare and not session.output and session.format in (None, "table"):
        texts = (row.text for row in rows)
        session.emit_lines(Marked(t.replace("\n", " "), getattr(t, "marks", ())) for t in texts)
    else:
        emit_narrow(session, excerpts.Passage, rows, hidden & {"file"})
