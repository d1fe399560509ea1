from collections.abc import Sequence

import click

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    choice,
    index_options,
    layer_option,
    options_of,
    rows_options,
)
from termtool.cli.session import Session
from termtool.questions.collocates.options import CollocateOptions, collocate_conditions


@command(
    "termtool collocates fool --why",
    "termtool collocates woman --span 3,0 --only '[pos=ADJ]' --measure mi",
    "termtool collocates '[lemma=be] @[xpos=VBN]' --layer lemma --measure ll",
    "termtool collocates freedom liberty",
    "termtool collocates freedom --by relation",
    needs=("pattern",),
)
@click.argument("pattern")
@click.argument("other", required=False)
@click.option(
    "--by",
    type=choice("relation"),
    help="A word sketch: collocates by grammatical relation, from a parsed index. Bare words are "
    "lemmas.",
)
@options_of(CollocateOptions)
@click.option("--why", is_flag=True, help="Show a source line for each collocate.")
@applies(
    collocate_conditions(two=lambda o: o.other is not None, is_sketch=lambda o: o.by),
    only(
        "layer",
        lambda o: not o.by or (o.layer or "lemma").strip().lower() == "lemma",
        "does not go with --by, which lists lemmas; drop one",
    ),
)
@layer_option
@index_options
@rows_options()
def collocates(
    session: Session,
    pattern: str,
    other: str | None,
    by: str | None,
    why: bool,
    options: CollocateOptions,
) -> None:
    """List the words that go with a word or pattern.

    It counts the tokens near the hits of PATTERN or, if that has a marked slot, those in the slot.
    With an OTHER pattern, it lists the words that go with one of the two and not with the other.
    """
    patterns = [pattern] if other is None else [pattern, other]
    unchosen = {"boundary", "hits"} - session.given
    if by:
        _sketch(session, patterns, options, why, unchosen)
        return
    from termtool.questions.collocates.span import Company

    index = session.index()
    sides = [Company.of(index, each, options, unchosen) for each in patterns]
    if other is None:
        from termtool.questions.collocates.windows import (
            CitedMeasuredCollocate,
            MeasuredCollocate,
            measured,
        )

        kind = CitedMeasuredCollocate if why else MeasuredCollocate
        session.emit(kind, measured(sides[0], options, why))
    else:
        from termtool.questions.collocates.near_synonyms import (
            CitedPreference,
            Preference,
            preferences,
        )

        session.emit(CitedPreference if why else Preference, preferences(sides, options, why))


def _sketch(
    session: Session, patterns: list[str], options: CollocateOptions, why: bool, unchosen: set[str]
) -> None:
    from termtool.cli.render.sketches import by_relation
    from termtool.questions.collocates.sketch import sketches
    from termtool.questions.collocates.sketch.table import SketchTable

    table = SketchTable(session.index(), patterns, options, unchosen)
    kind: type
    rows: Sequence[object]
    if len(patterns) == 1:
        kind = sketches.CitedSketchRow if why else sketches.SketchRow
        rows = sketches.sketch_rows(table, why)
    else:
        kind = sketches.CitedSketchDifference if why else sketches.SketchDifference
        rows = sketches.difference_rows(table, why)
    if session.row_format == "table":
        session.emit_lines(by_relation(kind, rows, not session.no_header))
    else:
        session.emit(kind, rows)
