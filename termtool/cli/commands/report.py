from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import PATH, index_options, runtime_options
from termtool.cli.session import Session


@command(
    "termtool report -o page.html",
    "termtool report --word fool --eraser 'E(king,5) & E(crown,5)' --no-names -o page.html",
)
@click.option("--word", multiple=True, metavar="WORD", help="Give it a map and strips. Repeatable.")
@click.option(
    "--eraser", multiple=True, metavar="EXPRESSION", help="The same for what an eraser keeps."
)
@click.option("--title", default="Corpus report", help="The page's heading.")
@click.option(
    "--top", type=click.IntRange(1), default=10, metavar="N", help="Distinctive words a document."
)
@click.option("--no-names", is_flag=True, help="Leave names out of the lists of distinctive words.")
@click.option("-o", "--output", type=PATH, help="The page.  [default: report.html in --dir]")
@index_options
@runtime_options
def report(session: Session, **options: Any) -> None:
    """Write one self-contained HTML page about the corpus; it needs the report extra."""
    from termtool.report.page import ReportOptions, write_report

    index, page = session.index(), session.output or session.dir / "report.html"
    session.protect(page)
    chosen = ReportOptions(**options, names=session.config.erasers)
    write_report(index, page, chosen, runtime=session.runtime)
    session.say(f"{page}: open it in a browser")
