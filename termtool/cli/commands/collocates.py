import click

from termtool.base.conditions import Force, only
from termtool.cli.command import command
from termtool.cli.params import applies, index_options, layer_option, options_of, rows_options
from termtool.cli.session import Session
from termtool.lexicon.options import ONE_PATTERN, CollocateOptions


@command(
    "termtool collocates fool --why",
    "termtool collocates woman --span 3,0 --only '[pos=ADJ]' --measure mi",
    "termtool collocates '[lemma=be] @[xpos=VBN]' --layer lemma --measure ll",
    "termtool collocates freedom liberty",
    needs=("pattern",),
    asks=("pattern", "other"),
)
@click.argument("pattern")
@click.argument("other", required=False)
@options_of(CollocateOptions)
@click.option("--why", is_flag=True, help="Show a source line for each collocate.")
@applies(only("measure", lambda o: o.other is None or o.measure == "ll", ONE_PATTERN, Force.REFUSE))
@layer_option
@index_options
@rows_options()
def collocates(
    session: Session, pattern: str, other: str | None, why: bool, options: CollocateOptions
) -> None:
    """List the words that go with a word or pattern.

    It counts the tokens near the hits of PATTERN or, if that has a marked slot, those in the slot.
    With an OTHER pattern, it lists the words that go with one of the two and not with the other.
    """
    from termtool.lexicon import collocation

    index, unchosen = session.index(), {"boundary", "hits"} - session.given
    if other is None:
        rows = collocation.find_collocates(index, pattern, options, why=why, unchosen=unchosen)
        session.emit(
            collocation.CitedMeasuredCollocate if why else collocation.MeasuredCollocate, rows
        )
    else:
        from termtool.lexicon import rival_collocates as rivals

        found = rivals.compare_collocates(
            index, pattern, other, options, why=why, unchosen=unchosen
        )
        session.emit(rivals.CitedPreference if why else rivals.Preference, found)
