from importlib.util import find_spec
from pathlib import Path

import click

from termtool.base.common_options import unit_field
from termtool.base.conditions import only
from termtool.base.errors import missing_extra, quoted
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    applies,
    boundary_option,
    flag_for,
    hits_option,
    index_options,
    layer_option,
    rows_options,
    text_option,
    top_option,
)
from termtool.cli.piped import piped_queries
from termtool.cli.session import Session


def _is_chart(output: Path | None) -> bool:
    return bool(output and output.suffix.lower() in (".svg", ".png"))


def _is_by_match(by: str | None) -> bool:
    from termtool.questions.counts.counts import is_match

    return any(map(is_match, (by or "").split(",")))


@command(
    "termtool freq 'united states' '*ness'",
    "termtool freq '[lemma=go]' --by match",
    "termtool freq war peace --by party,year:50 --interval --unit president",
    "termtool freq shall will --by year:50 --share --interval -o modals.svg",
    "termtool freq --lexicon topics.csv --by party",
    "termtool similar king | termtool freq -",
    needs=("patterns", "lexicon"),
    both={"by": "--by {0},{1}"},
)
@click.argument("patterns", metavar="PATTERN...", nargs=-1)
@click.option(
    "--by",
    metavar="FIELD[,FIELD]",
    help="Count by a field, by bins such as year:10 or date:month, or with `match` by what "
    "matched. Two of these give a cross table.",
)
@top_option(0, "With --by, only the matches, or else the last field's groups, with the most hits")
@click.option(
    "--lexicon",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Count each category of this table of category and pattern. A plain list is one category.",
)
@click.option("--share", is_flag=True, help="Add each pattern's part of all the patterns' hits.")
@click.option(
    "--interval", is_flag=True, help="Add the 95% interval of per_million, or of the share."
)
@flag_for("unit", unit_field())
@applies(
    only(
        "top",
        lambda o: o.by is not None or not o.top,
        "keeps some groups; add --by FIELD or --by match, or drop it",
    ),
    only(
        "top",
        lambda o: not (o.top and _is_chart(o.output)) or _is_by_match(o.by),
        "does not suit a chart by a field, which shows every group; drop it, or narrow by --where",
    ),
    only("unit", lambda o: o.interval, "needs --interval; add that, or drop it"),
    only(
        "text",
        lambda o: o.text != "-" or "-" not in o.patterns,
        "and the patterns cannot both come from stdin; type one of them",
    ),
    only("format", lambda o: not _is_chart(o.output), "is not for a chart; drop it"),
    only("no_header", lambda o: not _is_chart(o.output), "does nothing to a chart; drop it"),
)
@boundary_option
@hits_option
@layer_option
@text_option
@index_options
@rows_options()
def freq(
    session: Session,
    patterns: tuple[str, ...],
    by: str | None,
    top: int,
    lexicon: tuple[Path, ...],
    share: bool,
    interval: bool,
    unit: str | None,
    boundary: str,
    hits: str,
) -> None:
    """Count words or patterns, in all or over time.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    [lemma=go & pos!=NOUN] or [word="colou?r"]. Quote each pattern of several words. With -, the
    patterns come from stdin: one a line, or the column `term` of another command's rows.

    -o FILE.svg or .png draws the rates or shares. With no --by, --share or --interval, it draws
    where in each document the hits lie.
    """
    from termtool.questions.counts.counts import fields_of, frequency_rows, is_match
    from termtool.questions.counts.queries import Queries
    from termtool.questions.counts.rows import Extras

    chart = session.output if _is_chart(session.output) else None
    if chart and not find_spec("matplotlib"):
        raise missing_extra("report", "a chart")
    index, unchosen = session.index(), {"boundary", "hits"} - session.given
    queries = Queries(index, piped_queries(patterns, index), lexicon, boundary, hits, unchosen)
    fields, extras = [] if by is None else fields_of(index, by), Extras(share, interval, unit)
    if chart:
        from termtool.report.charts.files import write_chart

        session.protect(chart)
        write_chart(queries, fields, extras, top, session.command_line, chart)
        session.say(f"wrote {chart}")
        return
    rows = frequency_rows(queries, fields, extras, top)
    by_match = len(fields) == 1 and is_match(fields[0])
    for row in rows if by_match and index.layer == "lemma" else ():
        if row.query.isalpha() and row.query in patterns:
            forms = quoted(f"[lemma={row.group}]", "--layer", "word")
            session.say(f"on the layer lemma, a match is a lemma; for its forms, count {forms}")
    if fields and session.row_format == "table":
        from termtool.cli.render.frequency_bars import with_bars

        session.emit_lines(with_bars(rows, not by_match, not session.no_header))
    else:
        session.emit(extras.row_type(len(fields)), rows)
