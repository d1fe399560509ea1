import re

import click

from termtool.base.conditions import Force, only
from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import applies, boundary_option, index_options, rows_options
from termtool.cli.session import Session


@command(
    "termtool cluster --k 5 --summary",
    "termtool cluster watch --k 2 --summary",
    "termtool cluster --relation 'E(george,1) >= E(bush,0)' --relation 'E(kate,1) >= E(bush,0)'",
    needs=("word", "relation"),
)
@click.argument("word", required=False)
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
@applies(
    only(
        "relation",
        lambda o: o.word is None,
        "does not go with a WORD; give either a WORD or --relation",
        Force.FORBID,
    ),
    only(
        "boundary",
        lambda o: o.relation,
        "goes with --relation; drop it, or index with --split",
        Force.REFUSE,
    ),
    only(
        "k seed",
        lambda o: not o.relation,
        "does not go with --relation, where the relations decide",
        Force.REFUSE,
    ),
)
@index_options
@rows_options()
def cluster(
    session: Session,
    word: str | None,
    relation: tuple[str, ...],
    k: int,
    seed: int,
    boundary: str,
    summary: bool,
) -> None:
    """Group documents by theme, or by the sense of a word.

    With --relation, it groups them by the order relations that hold.
    """
    if relation:
        from termtool.senses import classes

        group = classes.summarize_classes if summary else classes.cluster_by_relations
        rows = group(session.index(), relation, names=session.config.erasers, boundary=boundary)
        session.emit(classes.ClassSummary if summary else classes.ClassMember, rows)
    elif word is not None:
        if re.search(r"\)\s*([<>]=|[≥≤])", word):
            raise UsageError("that is a relation, not a WORD; put --relation before it")
        from termtool.senses import clusters

        row_type = clusters.SenseSummary if summary else clusters.SenseMember
        find = clusters.summarize_senses if summary else clusters.cluster_senses
        session.emit(row_type, find(session.index(), word, k=k, seed=seed))
    elif "k" in session.given:
        from termtool.senses import themes

        sort = themes.summarize_themes if summary else themes.cluster_themes
        found = sort(session.index(), k, seed=seed)
        session.emit(themes.ThemeSummary if summary else themes.ThemeMember, found)
    else:
        raise UsageError(
            "say how many themes to find, as in `termtool cluster --k 5 --summary`, "
            "or give either a WORD or --relation"
        )
