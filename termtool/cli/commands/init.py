from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termtool.base.errors import quoted
from termtool.cli.command import command
from termtool.cli.params import PATH
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.indexing.survey.settings import Setting

_PATTERNS = ("exclude", "name-fields", "split", "token-pattern")  # too long for a summary


@command("termtool init texts/", "termtool init answers.csv --encoding shift_jis --force")
@click.argument("sources", nargs=-1, required=True, type=PATH)
@click.option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode.")
@click.option("--read-as", metavar="FORMAT", help="The format of files of an unknown extension.")
@click.option("--text-field", metavar="NAME", help="The field of a record's text.")
@click.option("--columns", metavar="NAMES", help="The columns of a vertical file, as for index.")
@click.option("--metadata", multiple=True, type=PATH, help="A table of fields. Repeatable.")
@click.option("--force", is_flag=True, help="Replace the config if it exists.")
@click.option("-o", "--output", type=PATH, help="The config to write.  [default: termtool.yaml]")
def init(session: Session, sources: tuple[Path, ...], force: bool, **given: Any) -> None:
    """Look at your texts, and write a config that suits them.

    It finds what options it can, and asks for the others. Those that you give are written too.
    """
    from termtool.indexing.survey.advice import STANDING
    from termtool.indexing.survey.config_file import write_survey
    from termtool.indexing.survey.settings import Offer

    path = session.output or session.config.path or Path("termtool.yaml")
    folder = session.dir if "dir" in session.typed else None
    survey = write_survey(list(sources), path, force, folder, given)
    told = [each for each in survey.settings if each.reason and each not in STANDING]
    session.say(f"wrote {path}, with the options that we recommend for these texts")
    for line in _summary([each for each in told if not isinstance(each, Offer)]):
        session.say(line)
    if offers := [each for each in told if isinstance(each, Offer)]:
        session.say("and with these as comments; to use one, take out its #")
        for line in _summary(offers):
            session.say(line)
    run = quoted("termtool", "run", *[path] * (path != Path("termtool.yaml")))
    answer = "answer the question above, and then " * bool(survey.questions)
    session.say(f"next: {answer}{run}")


def _summary(settings: Iterable[Setting]) -> Iterator[str]:
    """A line for each option, with all the commands that get it."""
    commands: dict[str, list[str]] = {}
    for section, key, value, reason in settings:
        values = value if isinstance(value, list) else [value]
        shown = [] if value is True or key in _PATTERNS else values
        commands.setdefault(f"{quoted(f'--{key}', *shown)}: {reason}", []).append(section)
    return (f"  {', '.join(sections)} {line}" for line, sections in commands.items())
