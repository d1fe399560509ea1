from __future__ import annotations

import re
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import click

from termtool.base.conditions import is_given, only, rivals
from termtool.base.errors import UsageError, quoted
from termtool.base.marked import Marked
from termtool.base.messages import warn
from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    index_options,
    layer_option,
    options_of,
    rows_options,
    runtime_options,
    text_option,
    writes_npz,
)
from termtool.cli.render.concordances import located_type, show_kwic
from termtool.cli.render.fitting import strip_room
from termtool.cli.session import Session
from termtool.questions.lines.options import KwicOptions

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index
    from termtool.patterns.query import BoundPattern

# Each view, with the options that ask for it.
_VIEWS = {
    "kwic": "kwic sort frequent_first context punctuation tags",
    "count": "count by total",
    "blanks": "blanks",
    "plot": "plot",
}


def _view(o: Any) -> str:
    for view, names in _VIEWS.items():
        if any(is_given(getattr(o, name)) for name in names.split()):
            return view
    return "index" if writes_npz(o) else "passages"


@command(
    "termtool erase 'E(is,2)' --text 'to be or not to be, that is the question'",
    "termtool erase 'E(fool*,6)' --kwic --sort right",
    "termtool erase 'E(king,10) >> E(crown,0)' --count --by folder",
    "termtool erase 'E(king,20) & ~E(\"the queen\",5)' -o near-king.npz",
    needs=("expression",),
)
@click.argument("expression")
@click.option("--kwic", is_flag=True, help="A line for each centre, aligned on it.")
@options_of(KwicOptions, into="lines")
@click.option("--blanks", is_flag=True, help="The whole text, with erased tokens blanked.")
@click.option("--plot", is_flag=True, help="A strip that shows where in each document.")
@click.option("--count", is_flag=True, help="How many tokens are kept in each document.")
@click.option("--by", metavar="FIELD", help="Count by a metadata field.")
@click.option("--total", is_flag=True, help="Count the whole corpus.")
@applies(
    rivals(*_VIEWS.values()),
    rivals("by", "total"),
    only(
        "sample",
        lambda o: _view(o) in ("passages", "kwic"),
        "thins out passages or --kwic lines; drop it here",
    ),
    only(
        "fields",
        lambda o: _view(o) != "index" and o.by is None and not o.total,
        "adds columns to rows that name a document; drop it here",
    ),
    only(
        "text",
        lambda o: _view(o) != "index",
        "gives no erased index, which needs an index to come from; run `termtool index` first",
    ),
)
@text_option
@layer_option
@index_options
@rows_options()
@runtime_options
def erase(session: Session, expression: str, lines: KwicOptions, **options: Any) -> None:
    """Keep only the tokens near a word or pattern.

    It shows passages, a concordance or counts or, with -o FILE.npz, writes an index.
    E(word,w) keeps w tokens on each side of a word, a phrase or any pattern that `kwic` takes,
    and E(word,l,r) keeps l on the left and r on the right.
    Combine erasers with ~ (not), & (and), | (or) and >> (then), or name them in a config.
    """
    eraser = _parsed(session, expression)
    view = _view(SimpleNamespace(**vars(lines), **options, output=session.output))
    index = session.index()
    if view == "index":
        from termtool.erasers.erased_index import build_erased

        rules = {"boundary": lines.boundary, "hits": lines.hits}
        with session.stage("index") as output:
            build_erased(index, eraser, output, runtime=session.runtime, **rules)
        return
    from termtool.erasers.binding import with_queries

    unchosen = {"boundary", "hits"} - session.given
    eraser = with_queries(index, eraser, lines.boundary, lines.hits, unchosen)
    if view not in ("kwic", "passages") and any(query.is_marked for query in _queries(eraser)):
        warn("an eraser keeps the whole match, so @ marks nothing here; drop it, or use `freq`")
    if view in ("count", "plot"):
        _show_figures(session, index, eraser, view, lines, options)
    elif view == "blanks":
        _show_blanks(session, index, eraser, lines, titled=session.text is None)
    elif view == "kwic":
        show_kwic(session, index, eraser, lines)
    else:
        _show_passages(session, index, eraser, lines, bare=session.text is not None)


def _parsed(session: Session, expression: str) -> Eraser:
    """Whoever gives a bare word or pattern most likely wants its concordance."""
    from termtool.erasers.parser import parse

    try:
        return parse(expression, session.config.erasers)
    except UsageError as error:
        if re.search(r"[(~]|>>|^\s*$", expression):  # it was meant as an eraser
            raise
        command = f"termtool kwic {quoted(expression)}"
        raise UsageError(f"{error}\nfor the lines of a word or a pattern, use: {command}") from None


def _show_figures(
    session: Session,
    index: Index,
    eraser: Eraser,
    view: str,
    lines: KwicOptions,
    options: dict[str, Any],
) -> None:
    from termtool.erasers.strips import CELLS
    from termtool.questions.lines import kept_counts as counts

    if view == "plot":
        width = min(strip_room(index) if session.row_format == "table" else CELLS, CELLS)
        strips = counts.dispersion(index, eraser, width=width)
        _emit(session, index, counts.Dispersion, strips, lines)
        return
    if options["by"] is not None:
        groups = counts.count_by(index, eraser, options["by"])
        session.emit(counts.GroupCount, groups)
    elif options["total"]:
        session.emit(counts.TotalCount, [counts.count_total(index, eraser)])
    else:
        rows = counts.count_kept(index, eraser)
        _emit(session, index, counts.DocumentCount, rows, lines)
    if session.on_screen and (phrase := _first_phrase(eraser)):
        session.say(
            f"These are tokens, not hits; to count hits, use: termtool freq {quoted(phrase)}"
        )


def _queries(bound: Eraser) -> list[BoundPattern]:
    from termtool.erasers.algebra import PatternWindow, leaves

    return [leaf.query for leaf in leaves(bound) if isinstance(leaf, PatternWindow)]


def _first_phrase(bound: Eraser) -> str | None:
    """The first of the eraser's patterns whose hits can be several tokens long."""
    return next((query.text for query in _queries(bound) if query.automaton.most > 1), None)


def _emit(session: Session, index: Index, row_type: type, rows: Any, lines: KwicOptions) -> None:
    """Rows of one document each, with the columns of --fields."""
    from termtool.questions.columns import with_fields

    row_type = located_type(session, index, row_type, lines.fields)
    session.emit(row_type, with_fields(index, rows, lines.fields))


def _show_blanks(
    session: Session, index: Index, eraser: Eraser, lines: KwicOptions, titled: bool
) -> None:
    from termtool.cli.render.table import shown
    from termtool.questions.lines.excerpts import Blanked, blanks

    rows = blanks(index, eraser)
    if lines.fields or ((session.format or session.output) and session.row_format != "table"):
        _emit(session, index, Blanked, rows, lines)
    elif titled and not session.no_header:
        parts = ((f"==> {shown(row.doc)} <==\n", row.text, "\n") for row in rows)
        session.emit_lines(map(Marked.joined if session.on_screen else "".join, parts))
    else:
        session.emit_lines(row.text for row in rows)


def _show_passages(
    session: Session, index: Index, eraser: Eraser, lines: KwicOptions, bare: bool
) -> None:
    from termtool.questions.lines.excerpts import Passage, erase

    rows = erase(index, eraser, sample=lines.sample, seed=lines.seed)
    if bare and not session.output and session.format in (None, "table"):
        texts = (row.text for row in rows)
        session.emit_lines(Marked(t.replace("\n", " "), getattr(t, "marks", ())) for t in texts)
    else:
        _emit(session, index, Passage, rows, lines)
