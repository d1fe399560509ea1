from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, cast

import click

from termtool.base.characters import inert
from termtool.base.marked import Marked
from termtool.cli.command import command
from termtool.cli.params import input_option, options_of, rows_options
from termtool.cli.render.text import highlighted, shown, terminal_width, wants_colour, wrapped
from termtool.cli.session import Session
from termtool.questions.lines.show import Show

if TYPE_CHECKING:
    from termtool.questions.lines.reading import Excerpt, Reading

_WIDEST = 100  # cells; longer lines are hard to read
_GUTTER = 6  # cells for a line's number


@command(
    "termtool show hamlet --mark 'mad*'",
    "termtool show hamlet --line 1200 --context 2",
    "termtool collocates crown --lines heir | termtool show --from -",
    needs=("doc", "from_file"),
)
@options_of(Show, "question")
@input_option
@rows_options()
def show(session: Session, question: Show) -> None:
    answer = cast("Reading", session.ask(question))
    is_plain = not session.format and (not session.output or session.output.suffix == ".txt")
    if not is_plain and session.row_format != "table":
        session.show(answer)
        return
    in_colour = not session.output and wants_colour(sys.stdout)
    spell_marks = bool(question.mark or question.from_file) and not in_colour
    lines = _page(answer.excerpts, not session.no_header, spell_marks)
    height = shutil.get_terminal_size().lines
    first = list(islice(lines, height))
    if not session.output and sys.stdout.isatty() and len(first) == height:
        drawn = map(highlighted if in_colour else inert, chain(first, lines))
        click.echo_via_pager(f"{line}\n" for line in drawn)
    else:
        session.emit_lines(chain(first, lines))


def _page(excerpts: Iterable[Excerpt], titled: bool, spell_marks: bool) -> Iterator[str]:
    """Each excerpt under its title, with an empty line between paragraphs."""
    room, margin = min(terminal_width(), _WIDEST), " " * (_GUTTER + 2)
    for number, excerpt in enumerate(excerpts):
        if number:
            yield ""
        if titled:
            yield shown(f"==> {excerpt.doc}{f': {excerpt.hit}' if excerpt.hit else ''} <==")
            fields = [f"{name}: {shown(value)}" for name, value in excerpt.fields.items()]
            if fields:
                yield from wrapped("; ".join(fields), room)
        last = 0 if titled else None
        for line in excerpt.lines:
            if last not in (None, line.paragraph):
                yield ""
            last, text = line.paragraph, Marked.joined([shown(line.text)])
            gutter = f"{line.line or '':>{_GUTTER}}  "
            yield from wrapped(_spelt(text) if spell_marks else text, room, gutter, margin)


def _spelt(text: Marked) -> str:
    """Where there is no colour, a hit stands in [brackets], and an erased letter is a _."""
    letters = list(text)
    for start, end in text.erased:
        letters[start:end] = re.sub(r"\w", "_", text[start:end])
    for start, end in text.marks:
        letters[start] = f"[{letters[start]}"
        letters[end - 1] += "]"
    return "".join(letters)
