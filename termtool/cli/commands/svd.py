from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import Finite, choice, input_option, output_option, runtime_options
from termtool.cli.session import Session


@command("termtool svd --dims 100", "termtool svd --model tfidf --power 1")
@click.option(
    "--dims", type=click.IntRange(1), default=300, metavar="N", help="Dimensions to keep."
)
@click.option(
    "--power", type=Finite(0, 2), default=0.5, help="Weight dimensions by singular value to this."
)
@click.option("--add-contexts", is_flag=True, help="Add each word's vector as a context.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The random start.")
@click.option(
    "--model",
    type=choice("ppmi", "tfidf"),
    help="The matrix to reduce; tfidf gives LSA.  [default: ppmi]",
)
@input_option
@output_option
@runtime_options
def svd(session: Session, model: str | None, **options: Any) -> None:
    """Reduce PPMI or tf-idf to dense word vectors, by truncated SVD."""
    from termtool.vectors.svd import SvdOptions, build_svd

    matrix = session.model(model)
    with session.stage("svd") as output:
        build_svd(matrix, output, SvdOptions(**options), runtime=session.runtime)
