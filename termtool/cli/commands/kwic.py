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
from termtool.cli.session import Session
from termtool.questions.lines.options import KwicOptions


@command(
    "termtool kwic 'on the other hand' --sort right",
    "termtool kwic '[lemma=be] [pos=ADV]* @[xpos=VBN]' --boundary punctuation --tags",
    "termtool kwic 'free*|libert*' --sample 100 --fields year,party -o lines.csv",
    needs=("pattern",),
)
@click.argument("pattern")
@options_of(KwicOptions)
@text_option
@layer_option
@index_options
@rows_options()
def kwic(session: Session, pattern: str, options: KwicOptions) -> None:
    """Show a word, phrase or pattern in its context.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    (have to | must), [pos=ADJ]+, [form="US"], a mark such as "," or a sentence's start, <s>.
    A line has 7 tokens on each side, and is centred on the slot marked with @ if there is one.
    The pattern - reads one from each line of stdin, and adds the column query.
    """
    from termtool.erasers.algebra import PatternWindow
    from termtool.patterns.query import bind_patterns
    from termtool.patterns.reading import parse_pattern
    from termtool.questions.lines.kwic import WIDTH

    patterns = [pattern]
    if pattern == "-":
        from termtool.base.errors import UsageError
        from termtool.cli.piped import piped_queries

        if session.text == "-":
            raise UsageError("stdin cannot hold both the patterns and the text; type one of them")
        patterns = list(
            dict.fromkeys(piped_queries(patterns, None if session.text else session.index()))
        )
    terms = list(map(parse_pattern, patterns))  # their mistakes come before the corpus's
    index, unchosen = session.index(), {"boundary", "hits"} - session.given
    queries = bind_patterns(index, patterns, options.boundary, options.hits, unchosen)
    erasers = {
        query.text: PatternWindow(term, query, WIDTH, boundary=query.boundary)
        for term, query in zip(terms, queries, strict=True)
    }
    show_kwic(session, index, erasers if pattern == "-" else erasers[pattern], options)
