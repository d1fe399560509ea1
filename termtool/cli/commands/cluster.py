import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import applies, boundary_option, fields_option, index_options, rows_options
from termtool.cli.session import Session


@command(
    "termtool cluster --k 5 --summary",
    "termtool cluster watch --k 2 --summary",
    "termtool cluster watch --passages",
    "termtool cluster --relation 'E(george,1) >= E(bush,0)' --relation 'E(kate,1) >= E(bush,0)'",
    needs=("word", "relation"),
)
@click.argument("word", required=False)
@click.option(
    "--passages/--no-passages",
    show_default=False,
    help="Sort each use of WORD with its paragraph, as long texts need.",
)
@click.option(
    "--relation",
    multiple=True,
    metavar="'A >= B'",
    help="Group documents by which of these hold. Repeatable.",
)
@click.option(
    "--k",
    type=click.IntRange(1),
    default=2,
    metavar="N",
    help="How many senses WORD has or, with no WORD, how many themes to find.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="For the random choices of --k."
)
@boundary_option
@click.option("--summary", is_flag=True, help="A row for each cluster, to say what it is about.")
@fields_option
@applies(
    only(
        "added_fields",
        lambda o: not (o.summary and (o.word or o.relation)),
        "adds columns to rows that name a doc; drop it, or drop --summary",
    ),
    only(
        "passages",
        lambda o: o.word is not None or not o.passages,
        "needs a WORD, whose uses are the passages; give one, or index with --split",
    ),
    only(
        "relation",
        lambda o: o.word is None,
        "does not go with a WORD; give either a WORD or --relation",
    ),
    only(
        "boundary",
        lambda o: o.relation,
        "goes with --relation; drop it, or index with --split",
    ),
    only(
        "k seed",
        lambda o: not o.relation,
        "does not go with --relation, where the relations decide",
    ),
)
@index_options
@rows_options()
def cluster(
    session: Session,
    word: str | None,
    passages: bool,
    relation: tuple[str, ...],
    k: int,
    seed: int,
    boundary: str,
    summary: bool,
) -> None:
    """Group documents by theme, or by the sense of a word.

    WORD may be a prefix*. With --relation, it groups them by the order relations that hold.
    """
    if relation:
        from termtool.questions.clusters import classes

        group = classes.summarize_classes if summary else classes.cluster_by_relations
        rows = group(session.index(), relation, names=session.config.erasers, boundary=boundary)
        session.emit(classes.ClassSummary if summary else classes.ClassMember, rows)
    elif word is not None:
        if re.search(r"\)\s*([<>]=|[≥≤])", word):
            raise UsageError("that is a relation, not a WORD; put --relation before it")
        _senses(session, word, summary, k=k, seed=seed, passages=passages)
    elif "k" in session.given:
        from termtool.questions.clusters import themes

        sort = themes.summarize_themes if summary else themes.cluster_themes
        found = sort(session.index(), k, seed=seed)
        session.emit(themes.ThemeSummary if summary else themes.ThemeMember, found)
    else:
        raise UsageError(
            "say how many themes to find, as in `termtool cluster --k 5 --summary`, "
            "or give either a WORD or --relation"
        )


def _senses(session: Session, word: str, summary: bool, k: int, seed: int, passages: bool) -> None:
    from termtool.cli.render.fitting import fitted
    from termtool.questions.clusters import clusters
    from termtool.questions.columns import field_names, widened_type, with_fields

    index = session.index()
    if summary:
        found = clusters.summarize_senses(index, word, k=k, seed=seed, passages=passages)
        session.emit(clusters.SenseSummary, found)
    elif passages:
        hits: Iterator[Any] = clusters.cluster_hits(index, word, k=k, seed=seed)
        if session.row_format != "table" or session.output:
            session.emit(clusters.SenseHit, hits)
        else:  # the fields are looked up first, since fitting shortens the ids
            row_type = widened_type(clusters.SenseHit, field_names(session.added_fields))
            rows = fitted(with_fields(index, hits, session.added_fields), row_type)
            replace(session, added_fields=()).emit(row_type, rows)
    else:
        session.emit(clusters.SenseMember, clusters.cluster_senses(index, word, k=k, seed=seed))
