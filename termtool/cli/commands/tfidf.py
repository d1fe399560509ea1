from pathlib import Path

from termtool.cli.command import command
from termtool.cli.params import (
    counts_option,
    index_options,
    layer_option,
    options_of,
    output_option,
    runtime_options,
)
from termtool.cli.session import Session
from termtool.vectors.stage_options import TfidfOptions


@command("termtool tfidf --min-count 2", "termtool tfidf --counts plays.csv")
@options_of(TfidfOptions)
@counts_option
@index_options
@layer_option
@output_option
@runtime_options
def tfidf(session: Session, counts: Path | None, options: TfidfOptions) -> None:
    """Weight the terms of each document.

    A weight is log10(count + 1) × log10(N / df).
    """
    from termtool.vectors.tfidf import build_tfidf

    source = session.index_or_counts(counts)
    with session.stage("tfidf") as output:
        build_tfidf(source, output, options, runtime=session.runtime)
