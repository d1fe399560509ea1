import click

from termtool.cli.command import command
from termtool.cli.params import (
    index_options,
    layer_option,
    options_of,
    rows_options,
    text_option,
)
from termtool.cli.render.concordances import show_kwic
from termtool.cli.render.fitting import corpus
from termtool.cli.session import Session
from termtool.concordance.options import KwicOptions


@command(
    "termtool kwic 'on the other hand' --sort right",
    "termtool kwic '[pos=ADJ] [lemma=woman]' --boundary sentence",
    "termtool kwic 'free*|libert*' --sample 100 --fields year,party -o lines.csv",
    needs=("pattern",),
)
@click.argument("pattern")
@options_of(KwicOptions)
@text_option
@layer_option
@index_options
@rows_options()
def kwic(session: Session, pattern: str, text: str | None, options: KwicOptions) -> None:
    """Show a word, phrase or pattern in its context.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    [lemma=go & pos!=NOUN] or [word="colou?r"]. A line has 7 tokens on each side.
    """
    from termtool.concordance.kwic import WIDTH
    from termtool.erasers.evaluation import pattern_eraser

    eraser = pattern_eraser(pattern, WIDTH)
    index = corpus(session, text)
    if "pos" in index.layers:  # only annotated files split words
        from termtool.concordance.contractions import warn_of_contractions

        warn_of_contractions(index, [pattern])
    show_kwic(session, index, eraser, options)
