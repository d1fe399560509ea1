from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from termtool.base.conditions import Force, config_only_if, only
from termtool.base.errors import missing_extra, plural, quoted
from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    boundary_option,
    index_options,
    layer_option,
    rows_options,
    text_option,
    top_option,
)
from termtool.cli.render.fitting import corpus
from termtool.cli.session import Session


def _is_chart(output: Path | None) -> bool:
    return bool(output and output.suffix.lower() in (".svg", ".png"))


def _is_by_match(o: Any) -> bool:
    from termtool.concordance.frequencies import is_by_match

    return o.by is not None and is_by_match(o.by)


@command(
    "termtool freq 'united states' '*ness'",
    "termtool freq war peace --by year:10",
    "termtool freq '[lemma=go]' --by match",
    "termtool freq 'slave*' --by year:10 -o slavery.svg",
    needs=("patterns",),
)
@click.argument("patterns", metavar="PATTERN...", nargs=-1)
@click.option(
    "--by",
    metavar="FIELD[:BIN]",
    help="Count by a field, by bins such as year:10 or date:month, or with `match` by what "
    "matched. -o FILE.svg or .png then draws a chart.",
)
@top_option(0, "With --by, only each pattern's groups with the most hits")
@applies(
    config_only_if("top", _is_by_match),  # it would cut a trend short
    only(
        "top",
        lambda o: o.by is not None or not o.top,
        "keeps some groups; add --by FIELD or --by match, or drop it",
        Force.REFUSE,
    ),
    only(
        "top",
        lambda o: not (o.top and _is_chart(o.output)) or _is_by_match(o),
        "does not suit a chart by a field, which shows every group; drop it, or narrow by --where",
        Force.REFUSE,
    ),
    only(
        "output",
        lambda o: o.by is not None or not _is_chart(o.output),
        lambda o: f"{o.output} would be a chart, which needs --by, as in --by year:10",
        Force.FORBID,
    ),
    only("format", lambda o: not _is_chart(o.output), "is not for a chart; drop it", Force.REFUSE),
    only("no_header", lambda o: not _is_chart(o.output), "does nothing to a chart; drop it"),
)
@boundary_option
@layer_option
@text_option
@index_options
@rows_options()
def freq(
    session: Session,
    patterns: tuple[str, ...],
    by: str | None,
    top: int,
    boundary: str,
    text: str | None,
) -> None:
    """Count words or patterns, in all or over time.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    [lemma=go & pos!=NOUN] or [word="colou?r"]. Quote each pattern of several words.
    """
    from termtool.concordance import frequencies

    chart = session.output if _is_chart(session.output) else None
    if chart and not find_spec("matplotlib"):
        raise missing_extra("report", "a chart")
    by_match = by is not None and frequencies.is_by_match(by)
    index = corpus(session, text)
    if "pos" in index.layers:  # only annotated files split words
        from termtool.concordance.contractions import warn_of_contractions

        warn_of_contractions(index, patterns)
    if by is None:
        totals = frequencies.count_hits(index, patterns, boundary=boundary)
        session.emit(frequencies.HitCount, totals)
        return
    rows = frequencies.count_hits_by(index, patterns, by, top=top, boundary=boundary)
    for row in rows if by_match and index.layer == "lemma" else ():
        if row.query.isalpha():
            forms = quoted(f"[lemma={row.group}]", "--layer", "word")
            session.say(f"on the layer lemma, a match is a lemma; for its forms, count {forms}")
    if chart:
        from termtool.concordance.charts import write_chart

        session.protect(chart)
        write_chart(rows, by, chart)
        session.say(f"{chart}: {plural(sum(row.hits for row in rows), 'hit')}")
    elif session.row_format == "table":
        from termtool.cli.render.frequency_bars import with_bars

        session.emit_lines(with_bars(rows, by_match, not session.no_header))
    else:
        session.emit(frequencies.GroupHitCount, rows)
