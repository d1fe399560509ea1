from pathlib import Path
from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import index_options, output_option, runtime_options, term_options
from termtool.cli.session import Session


@command("termtool tfidf --min-count 2", "termtool tfidf --counts plays.csv")
@click.option(
    "--min-count", type=click.IntRange(0), default=1, metavar="N", help="Drop rarer terms."
)
@term_options
@index_options
@output_option
@runtime_options
def tfidf(session: Session, counts: Path | None, **options: Any) -> None:
    """Weight terms in documents: log10(count + 1) × log10(N / df)."""
    from termtool.vectors.tfidf import TfidfOptions, build_tfidf

    source = session.index_or_counts(counts)
    with session.stage("tfidf") as output:
        build_tfidf(source, output, TfidfOptions(**options), runtime=session.runtime)
