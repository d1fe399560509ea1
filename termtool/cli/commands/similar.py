from collections.abc import Sequence
from pathlib import Path

import click

from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    applies,
    choice,
    fields_option,
    index_options,
    options_of,
    rows_options,
    top_option,
)
from termtool.cli.session import Session
from termtool.questions.similar.options import DeltaOptions


@command(
    "termtool similar fool --top 10",
    "termtool similar fool --with knave --why",
    "termtool similar --doc hamlet",
    "termtool similar --file letter.txt --method delta --by author",
    needs=("words", "doc", "file"),
)
@click.argument("words", nargs=-1)
@click.option(
    "--doc",
    multiple=True,
    metavar="ID",
    help="Compare documents; '*' is all, and FIELD=VALUE all such. Repeatable.",
)
@click.option(
    "--file",
    multiple=True,
    type=PATH,
    help="Compare a file that is not in the index; - is stdin. Repeatable.",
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
    type=choice("cosine", "centroid", "delta"),
    default="cosine",
    help="A document is its tf-idf column, the mean of its words' vectors, or its style.",
)
@options_of(DeltaOptions)
@top_option(10, "Neighbours for each query")
@fields_option
@applies(
    only(
        "added_fields",
        lambda o: not (o.words or o.by or (o.why and o.method == "delta")),
        "adds columns to rows that name a doc; drop it here",
    ),
    only(
        "method",
        lambda o: not o.words or o.method == "cosine",
        lambda o: f"{o.method} compares documents; give --doc or --file, not words",
    ),
    only(
        "where",
        lambda o: not o.words,
        "narrows documents; for words, give it to `termtool ppmi`",
    ),
    only(
        "why",
        lambda o: o.method != "centroid",
        "does not go with --method centroid; leave one of them out",
    ),
    only("by features", lambda o: o.method == "delta", "goes with --method delta"),
    only(
        "model",
        lambda o: o.method != "delta",
        "does not go with --method delta, which reads the index",
    ),
    only(
        "top",
        lambda o: o.other is None or o.why,
        "does nothing, since --with scores one pair; add --why for its contexts, or drop it",
    ),
)
@index_options
@rows_options()
def similar(
    session: Session,
    words: tuple[str, ...],
    doc: tuple[str, ...],
    file: tuple[Path, ...],
    other: str | None,
    why: bool,
    model: str | None,
    method: str,
    options: DeltaOptions,
    top: int,
) -> None:
    """List the nearest words or documents.

    A - reads words from stdin.
    """
    if bool(words) == bool(doc or file):
        raise UsageError("give either words, or --doc or --file, as in: termtool similar fool")
    if words:
        _words(session, model, words, top, other, why)
    elif method == "delta":
        from termtool.questions.similar import delta as styles

        rows = styles.similar_styles(
            session.index(), doc, options, top=top, other=other, files=file, why=why
        )
        distance = styles.GroupDistance if options.by else styles.DocumentDistance
        session.emit(styles.DeltaReason if why else distance, rows)
    elif why:
        from termtool.questions.similar.explain import DocumentReason, explain_documents

        matrix, where = session.model(model, "tfidf"), session.where
        reasons = explain_documents(matrix, doc, top=top, other=other, files=file, where=where)
        session.emit(DocumentReason, reasons)
    else:
        from termtool.questions.similar.documents import DocumentNeighbour, similar_documents

        vectors, where = session.model(model, "tfidf"), session.where
        nearest = similar_documents(
            vectors, doc, top=top, other=other, method=method, files=file, where=where
        )
        session.emit(DocumentNeighbour, nearest)


def _words(
    session: Session, kind: str | None, words: Sequence[str], top: int, other: str | None, why: bool
) -> None:
    from termtool.questions.similar import similar as nearest

    model = session.model(kind, "ppmi")
    queries = list(words)
    if "-" in words:
        from termtool.cli.piped import piped_queries

        is_stemmed = model.options.get("index", {}).get("stem")
        lines = piped_queries(["-"], model.index if is_stemmed else None)
        piped = [word for line in lines for word in line.split()]
        queries = [each for word in words for each in (piped if word == "-" else [word])]
    if why:
        from termtool.questions.similar import explain

        reason = explain.AdjustedReason if model.adjustment else explain.WordReason
        session.emit(reason, explain.explain_words(model, queries, top=top, other=other))
        return
    row_type = nearest.AdjustedNeighbour if model.adjustment else nearest.WordNeighbour
    rows = nearest.similar_words(model, queries, top=top, other=other)
    session.emit(row_type, rows)
