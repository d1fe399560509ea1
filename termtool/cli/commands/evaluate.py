from pathlib import Path

import click

from termtool.cli.command import command
from termtool.cli.params import PATH, choice, input_option, rows_options
from termtool.cli.session import Session


@command(
    "termtool evaluate wordsim353.csv simlex999.txt --model svd",
    "termtool evaluate pairs.tsv --why",
    needs=("pairs",),
)
@click.argument("pairs", nargs=-1, required=True, type=PATH)
@click.option(
    "--model", type=choice("ppmi", "tfidf", "svd"), help="The vectors to use.  [default: ppmi]"
)
@click.option(
    "--rating-field",
    metavar="NAME|N",
    help="The column of ratings.  [default: the first numbers after the words]",
)
@click.option("--why", is_flag=True, help="Show each pair with its rating and its cosine.")
@input_option
@rows_options()
def evaluate(
    session: Session,
    pairs: tuple[Path, ...],
    model: str | None,
    rating_field: str | None,
    why: bool,
) -> None:
    """Score word vectors against people's ratings.

    PAIRS are files of word, word and rating.
    """
    from termtool.questions.similar import correlation as scoring

    row_type = scoring.ScoredPair if why else scoring.Evaluation
    rows = scoring.score_pairs if why else scoring.evaluate
    session.emit(row_type, rows(session.model(model), pairs, rating_field=rating_field))
