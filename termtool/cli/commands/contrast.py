from pathlib import Path

import click

from termtool.base.conditions import only, rivals
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    applies,
    choice,
    index_options,
    layer_option,
    options_of,
    rows_options,
    runtime_options,
    stacked,
)
from termtool.cli.session import Session
from termtool.questions.compare.options import ContrastOptions
from termtool.questions.counts.options import NGRAMS_STAY_INSIDE

sides_options = stacked(
    click.option(
        "--a",
        multiple=True,
        metavar="FILTER",
        help="One part, chosen as by --where. Repeat it for 'and'.",
    ),
    click.option("--b", multiple=True, metavar="FILTER", help="The other.  [default: the rest]"),
    click.option(
        "--reference",
        type=PATH,
        metavar="FILE",
        help="Compare frequencies with another index, or a table of words and counts.",
    ),
    applies(rivals("b", "reference")),
)


@command(
    "termtool contrast --a 'year<1900' --b 'year>=1900'",
    "termtool contrast love --a folder=comedies --b folder=tragedies --min-docs 3 --top 5",
    needs=("a", "b", "reference"),
)
@click.argument("word", required=False)
@sides_options
@click.option(
    "--by",
    type=choice("meaning", "frequency"),
    default="meaning",
    help="Rank words by the change in their contexts, or as keywords.",
)
@options_of(ContrastOptions)
@click.option("--why", is_flag=True, help="With a WORD, show a source line from each part.")
@applies(
    only(
        "why",
        lambda o: o.word is not None,
        "goes with a WORD; give one from the list to see its lines",
    ),
    only(
        "word",
        lambda o: o.by != "frequency",
        "does not go with --by frequency, which ranks every word; drop one",
    ),
    only(
        "reference",
        lambda o: o.by == "frequency",
        "compares frequencies; add --by frequency, and give no WORD",
    ),
    only(
        "window",
        lambda o: o.by != "frequency",
        "does nothing with --by frequency, which looks at no contexts; drop it",
    ),
    only(
        "boundary",
        lambda o: o.by != "frequency" or o.ngram > 1,
        "stops windows and n-grams, and --by frequency has neither; add --ngram 2, or drop it",
    ),
    only(
        "boundary",
        lambda o: o.by != "frequency" or o.boundary not in ("document", "paragraph"),
        NGRAMS_STAY_INSIDE,
    ),
)
@layer_option
@index_options
@rows_options()
@runtime_options
def contrast(
    session: Session,
    word: str | None,
    a: tuple[str, ...],
    b: tuple[str, ...],
    reference: Path | None,
    by: str,
    why: bool,
    options: ContrastOptions,
) -> None:
    """Compare how two parts of a corpus use their words.

    It lists the words whose contexts changed, or the company of one WORD. --by frequency is an
    older form of `termtool keywords`, which ranks both sides' words by the plain log-likelihood.
    """
    from termtool.questions.compare import keywords, meaning_change, word_contrast

    if reference and reference.suffix.lower() == ".npz":
        session.uses(reference)
    index, runtime = session.index(), session.runtime
    if word is not None:
        rows = word_contrast.contrast_word(index, word, a, b, options, why=why, runtime=runtime)
        session.emit(word_contrast.CitedAssociate if why else word_contrast.Associate, rows)
    elif by == "frequency":
        found = keywords.keywords(index, a, b, options, reference=reference, runtime=runtime)
        session.emit(keywords.Keyword, found)
    else:
        changed = meaning_change.changed_words(index, a, b, options, runtime=runtime)
        session.emit(meaning_change.ChangedWord, changed)
