from pathlib import Path

from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    counts_option,
    index_options,
    layer_option,
    options_of,
    output_option,
    runtime_options,
    scheduler_option,
)
from termtool.cli.session import Session
from termtool.vectors.stage_options import PpmiOptions, counting_conditions


@command(
    "termtool ppmi",
    "termtool ppmi --textbook --window 2",
    "termtool ppmi --contexts lemma",
    "termtool ppmi --counts words.csv --alpha 1",
)
@options_of(PpmiOptions)
@counts_option
@applies(counting_conditions(lambda o: o.counts is None))
@index_options
@layer_option
@output_option
@runtime_options
@scheduler_option
def ppmi(session: Session, counts: Path | None, options: PpmiOptions) -> None:
    """Weight words by their contexts.

    The weights are positive pointwise mutual information, with settings that give good neighbours.
    """
    from termtool.vectors.ppmi import build_ppmi

    source = session.index_or_counts(counts)
    with session.stage("ppmi") as output:
        build_ppmi(source, output, options, runtime=session.runtime)
