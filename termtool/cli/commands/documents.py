from pathlib import Path

import click

from termtool.base.common_options import hits_field
from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    applies,
    boundary_option,
    flag_for,
    index_options,
    layer_option,
    rows_options,
)
from termtool.cli.session import Session


@command(
    "termtool documents --where 'year>=1900' --fields year,party",
    "termtool documents --count 'i|me|my' --count '*ly' --lexicon topics.csv -o table.csv",
    "termtool documents --skipped",
    needs=("output",),
)
@click.option(
    "--count", multiple=True, metavar="PATTERN", help="Add a column of this pattern's hits."
)
@click.option(
    "--lexicon",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Add a column of hits for each category of this lexicon, which is read as by `freq`.",
)
@click.option(
    "--fields",
    multiple=True,
    metavar="NAMES",
    help="Only these metadata fields: year,genre.  [default: all]",
)
@click.option("--skipped", is_flag=True, help="List the files that `index` left out, and why.")
@applies(
    only(
        "count lexicon fields boundary hits layer where",
        lambda o: not o.skipped,
        "does not go with --skipped, since a skipped file is no document; keep one",
    ),
    only(
        "boundary hits",
        lambda o: o.count or o.lexicon,
        "is for patterns; add --count or --lexicon, or drop it",
    ),
)
@boundary_option
@flag_for("hits", hits_field("outer"))
@layer_option
@index_options
@rows_options()
def documents(
    session: Session,
    count: tuple[str, ...],
    lexicon: tuple[Path, ...],
    fields: tuple[str, ...],
    skipped: bool,
    boundary: str,
    hits: str,
) -> None:
    """List the documents, with their sizes, fields and counts.

    `types` is a document's distinct terms, and `mattr` their mean share of a moving window of 100
    tokens.
    """
    index = session.index()
    if skipped:
        from termtool.index.skipped import SkippedFile, skipped_files

        session.emit(SkippedFile, files := skipped_files(index))
        if not files:
            session.say("no file was skipped")
        return
    from termtool.questions.counts.documents import document_rows
    from termtool.questions.counts.queries import Queries

    queries = Queries(index, count, lexicon, boundary, hits, {"boundary"} - session.given)
    row_type, rows = document_rows(queries, fields or None)
    if session.row_format == "table":
        from termtool.cli.render.document_table import fitting_terminal

        row_type, rows = fitting_terminal(row_type, rows, keep_fields=bool(fields))
    session.emit(row_type, rows)
