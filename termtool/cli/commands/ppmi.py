from pathlib import Path
from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import (
    Finite,
    choice,
    index_options,
    output_option,
    runtime_options,
    scheduler_option,
    term_options,
)
from termtool.cli.session import Session
from termtool.limits import MAX_WINDOW


@command(
    "termtool ppmi --window 5 --boundary sentence", "termtool ppmi --counts words.csv --alpha 1"
)
@click.option(
    "--window",
    type=click.IntRange(1, MAX_WINDOW),
    default=4,
    metavar="N",
    help="How far apart a pair may be.",
)
@click.option("--alpha", type=Finite(0), default=0.75, help="Context smoothing; 1 is none.")
@click.option("--add-k", type=Finite(0), default=0.0, help="Add this to every count, unseen too.")
@click.option("--observed-only", is_flag=True, help="With --add-k, store no unseen pair.")
@click.option("--shift", type=Finite(0, min_open=True), default=1.0, help="Subtract its log2.")
@click.option(
    "--decay",
    type=choice("flat", "linear", "harmonic"),
    default="flat",
    help="How a pair's weight falls with distance.",
)
@click.option(
    "--direction",
    type=choice("both", "left", "right"),
    default="both",
    help="The side on which contexts lie.",
)
@click.option(
    "--boundary",
    type=choice("document", "paragraph", "line", "sentence"),
    default="document",
    help="What a window never crosses.",
)
@click.option(
    "--min-count",
    type=click.IntRange(0),
    metavar="N",
    help="Drop rarer terms.  [default: 5; with --counts, 1]",
)
@term_options
@index_options
@output_option
@runtime_options
@scheduler_option
def ppmi(session: Session, counts: Path | None, **options: Any) -> None:
    """Weight words by their contexts: positive pointwise mutual information."""
    from termtool.vectors.ppmi import PpmiOptions, build_ppmi

    source = session.index_or_counts(counts)
    with session.stage("ppmi") as output:
        build_ppmi(source, output, PpmiOptions(**options), runtime=session.runtime)
