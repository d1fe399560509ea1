import click

from termtool.cli.command import command
from termtool.cli.params import choice, input_option, options_of, output_option, runtime_options
from termtool.cli.session import Session
from termtool.vectors.stage_options import SvdOptions


@command("termtool svd --dims 100", "termtool svd --model tfidf --power 1")
@options_of(SvdOptions)
@click.option(
    "--model",
    type=choice("ppmi", "tfidf"),
    help="The matrix to reduce; tfidf gives LSA.  [default: ppmi]",
)
@input_option
@output_option
@runtime_options
def svd(session: Session, model: str | None, options: SvdOptions) -> None:
    """Reduce PPMI or tf-idf to dense word vectors."""
    from termtool.vectors.svd import build_svd

    matrix = session.corpus.model(model)
    with session.stage("svd") as output:
        build_svd(matrix, output, options, runtime=session.runtime)
