from dataclasses import replace

import click

from termtool.cli.command import command
from termtool.cli.params import PATH, index_options, layer_option, options_of, runtime_options
from termtool.cli.session import Session
from termtool.report.options import ReportOptions


@command(
    "termtool report -o page.html",
    "termtool report --word 'tax*' --word 'united states' --by year:10",
    "termtool report --word fool --eraser 'E(king,5) & E(crown,5)' --no-names -o page.html",
)
@options_of(ReportOptions)
@click.option("-o", "--output", type=PATH, help="The page.  [default: report.html in --dir]")
@layer_option
@index_options
@runtime_options
def report(session: Session, options: ReportOptions) -> None:
    """Write one HTML page about the corpus, to share."""
    from termtool.report.page import write_report

    index, page = session.index(), session.output or session.dir / "report.html"
    session.protect(page)
    write_report(
        index, page, replace(options, names=session.config.erasers), runtime=session.runtime
    )
    session.say(f"{page}: open it in a browser")
