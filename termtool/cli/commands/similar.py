import sys

import click

from termtool.cli.command import command
from termtool.cli.params import choice, input_option, rows_options, top_option
from termtool.cli.session import Session
from termtool.errors import UsageError


@command(
    "termtool similar fool --top 10",
    "termtool similar fool --with knave --why",
    "termtool similar --doc hamlet",
    needs=("words", "doc"),
)
@click.argument("words", nargs=-1)
@click.option(
    "--doc", multiple=True, metavar="ID", help="Compare documents; '*' is all. Repeatable."
)
@click.option("--with", "other", metavar="WORD|ID", help="Score this one pair.")
@click.option("--why", is_flag=True, help="Show the contexts and source lines behind each score.")
@click.option(
    "--model",
    type=choice("ppmi", "tfidf", "svd"),
    help="The vectors to use.  [default: ppmi; with --doc, tfidf]",
)
@click.option(
    "--method",
    type=choice("cosine", "centroid"),
    default="cosine",
    help="A document is its tf-idf column, or the mean of its words' vectors.",
)
@top_option(10, "Neighbours for each query")
@input_option
@rows_options()
def similar(
    session: Session,
    words: tuple[str, ...],
    doc: tuple[str, ...],
    other: str | None,
    why: bool,
    model: str | None,
    method: str,
    top: int,
) -> None:
    """List the nearest words or documents by cosine; - reads words from stdin."""
    from termtool.vectors.neighbours import similar as nearest

    if bool(words) == bool(doc):
        raise UsageError("give either words or --doc, as in: termtool similar fool")
    if method == "centroid" and (words or why):
        raise UsageError("--method centroid goes with --doc, and without --why")
    vectors = session.model(model, "tfidf" if doc else "ppmi")
    queries = [each for word in words for each in (_piped_words() if word == "-" else [word])]
    if why:
        from termtool.vectors.neighbours import explain

        of_words = explain.AdjustedReason if vectors.adjustment else explain.WordReason
        row_type = explain.DocumentReason if doc else of_words
        explained = explain.explain_documents if doc else explain.explain_words
        session.emit(row_type, explained(vectors, doc or queries, top=top, other=other))
    elif doc:
        documents = nearest.similar_documents(vectors, doc, top=top, other=other, method=method)
        session.emit(nearest.DocumentNeighbour, documents)
    else:
        neighbours = nearest.similar_words(vectors, queries, top=top, other=other)
        session.emit(
            nearest.AdjustedNeighbour if vectors.adjustment else nearest.WordNeighbour, neighbours
        )


def _piped_words() -> list[str]:
    from termtool.sources.decoding import read_lines

    return [word for line in read_lines(sys.stdin.buffer, "stdin") for word in line.split()]
