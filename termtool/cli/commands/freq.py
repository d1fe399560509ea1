from dataclasses import replace

from termtool.base.conditions import only
from termtool.cli.command import command
from termtool.cli.params import applies, input_option, options_of, rows_options, text_option
from termtool.cli.piped import piped_queries
from termtool.cli.render.table import Layout
from termtool.cli.session import Session
from termtool.questions.counts.freq import Freq, is_match


@command(
    "termtool freq 'united states' '*ness'",
    "termtool freq '[lemma=go]' --by match",
    "termtool freq war peace --by party,year:50 --interval --unit president",
    "termtool freq shall will --by year:50 --share --interval -o modals.svg",
    "termtool freq --lexicon topics.csv --by party",
    "termtool freq --from sample.csv --by party,code --share --interval --unit speaker",
    "termtool similar king | termtool freq -",
    needs=("patterns", "lexicon", "from_file"),
    both={"by": "--by {0},{1}"},
)
@options_of(Freq, "question")
@applies(
    only(
        "text",
        lambda o: o.text != "-" or "-" not in (*o.patterns, str(o.from_file)),
        "and the patterns or hits cannot both come from stdin; type one of them",
    ),
)
@text_option
@input_option
@rows_options()
def freq(session: Session, question: Freq) -> None:
    if "-" in question.patterns:
        patterns = piped_queries(question.patterns, question.selection(session.corpus))
        question = replace(question, patterns=patterns)
    if session.row_format == "chart":
        question = question.for_chart()
    answer = session.ask(question)
    session.show(answer, _with_bars(question) if question.by and not question.lines else None)


def _with_bars(question: Freq) -> Layout:
    """Each pattern's groups under its name, and a bar for each share or rate."""
    shares = dict.fromkeys(["share", "low", "high"], 4) if question.share else {}
    hidden = ["tokens"] if is_match(question.by or "") else []  # they are alike in every row
    return Layout(
        hidden=["tokens", "per_million"] if question.from_file and question.share else hidden,
        decimals=dict.fromkeys(["per_million", "low", "high"], 2) | shares,
        shortened=["group", "subgroup"],
        bars="share" if question.share else "per_million",
        sections="query",
    )
