from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from termtool.cli.command import command
from termtool.cli.params import index_options, rows_options, runtime_options
from termtool.cli.render.fitting import corpus, emit_narrow, fitted, strip_room, text_option
from termtool.cli.session import Session
from termtool.errors import UsageError
from termtool.marked import Marked

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index

# Each of these options asks for a view.
_VIEWS = {
    **dict.fromkeys(("kwic", "sort", "frequent_first", "context"), "kwic"),
    **dict.fromkeys(("count", "by", "total"), "count"),
    "blanks": "blanks",
    "plot": "plot",
}


@command(
    "termtool erase 'E(is,2)' --text 'to be or not to be, that is the question'",
    "termtool erase 'E(fool*,6)' --kwic --sort right",
    "termtool erase 'E(king,10) >> E(crown,0)' --count --by folder",
    "termtool erase 'E(king,20) & ~E(\"the queen\",5)' -o near-king.npz",
    needs=("expression",),
)
@click.argument("expression")
@click.option("--kwic", is_flag=True, help="A line for each centre, aligned on it.")
@click.option(
    "--sort",
    multiple=True,
    metavar="KEYS",
    help="Sort those lines by left, right, centre or single words: R1,L2.",
)
@click.option("--frequent-first", is_flag=True, help="Start with the first key's commonest word.")
@click.option(
    "--context",
    type=click.IntRange(0),
    metavar="N",
    help="Show N tokens on each side of a centre, kept or not.",
)
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Only N passages or lines, at random."
)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="For --sample.")
@click.option("--blanks", is_flag=True, help="The whole text, with erased tokens blanked.")
@click.option("--plot", is_flag=True, help="A strip that shows where in each document.")
@click.option("--count", is_flag=True, help="How many tokens are kept in each document.")
@click.option("--by", metavar="FIELD", help="Count by a metadata field.")
@click.option("--total", is_flag=True, help="Count the whole corpus.")
@text_option
@index_options
@rows_options()
@runtime_options
def erase(session: Session, expression: str, text: str | None, **options: Any) -> None:
    """Keep only the tokens near a word: a concordance, counts or, with -o FILE.npz, an index.

    E(word,w) keeps w tokens on each side of a word, a prefix* or a "quoted phrase".
    Combine erasers with ~ (not), & (and), | (or) and >> (then), or name them in a config.
    """
    from termtool.erasers.parser import parse

    eraser = parse(expression, session.config.erasers)
    view = _view(options) or ("index" if session.row_format == "npz" else "passages")
    if options["sample"] and view not in ("passages", "kwic"):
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
        _show_lines(session, index, eraser, view, options, bare=text is not None)


def _view(options: dict[str, Any]) -> str | None:
    """The one view asked for. Flags win over a config, whose other views' options are dropped."""
    source_of = click.get_current_context().get_parameter_source
    given = [n for n in _VIEWS if options[n] is not False and options[n] not in (None, ())]
    typed = [name for name in given if source_of(name) is ParameterSource.COMMANDLINE]
    chosen = {_VIEWS[name]: f"--{name.replace('_', '-')}" for name in reversed(typed or given)}
    if len(chosen) > 1:
        raise UsageError(f"{' and '.join(sorted(chosen.values()))} do not go together; keep one")
    if {"by", "total"} <= set(typed or given):
        raise UsageError("--by and --total do not go together; keep one")
    if "total" in typed:
        options["by"] = None
    return next(iter(chosen), None)


def _show_figures(
    session: Session, index: Index, eraser: Eraser, view: str, options: dict[str, Any]
) -> None:
    from termtool.concordance import kept_counts

    if view == "plot":
        width = strip_room(index) if session.on_screen else kept_counts.CELLS
        rows = kept_counts.dispersion(index, eraser, width=min(width, kept_counts.CELLS))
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
    session: Session, index: Index, eraser: Eraser, view: str, options: dict[str, Any], bare: bool
) -> None:
    from termtool.concordance import excerpts

    # A document's id names its file, unless it is a record.
    records = index.archive["file_holds_records"][index.archive["doc_files"]].any()
    place = ["doc", "file", "line"] if records else ["doc", "line"]
    hidden = {"file", "start", "end"} - set(place)
    if view == "kwic":
        from termtool.concordance.kwic import KwicLine, KwicOptions, kwic

        chosen = KwicOptions(**{name: options[name] for name in KwicOptions.__annotations__})
        lines = kwic(index, eraser, chosen)
        emit_narrow(session, KwicLine, fitted(lines, place) if session.on_screen else lines, hidden)
        return
    rows = excerpts.erase(index, eraser, sample=options["sample"], seed=options["seed"])
    if bare and not session.output and session.format in (None, "table"):
        texts = (row.text for row in rows)
        session.emit_lines(Marked(t.replace("\n", " "), getattr(t, "marks", ())) for t in texts)
    else:
        emit_narrow(session, excerpts.Passage, rows, hidden & {"file"})
