from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termtool.base.errors import quoted
from termtool.cli.command import command
from termtool.cli.params import PATH
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.indexing.survey.settings import Setting

_SHORT_RULE = 40  # characters; a longer one has its reason on the next line


@command("termtool init texts/", "termtool init plays/ --accept --force")
@click.argument("sources", nargs=-1, required=True, type=PATH)
@click.option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode.")
@click.option("--read-as", metavar="FORMAT", help="The format of files of an unknown extension.")
@click.option("--text-field", multiple=True, metavar="NAME", help="The field of a record's text.")
@click.option("--columns", metavar="NAMES", help="The columns of a vertical file, as for index.")
@click.option("--metadata", multiple=True, type=PATH, help="A table of fields. Repeatable.")
@click.option("--accept", is_flag=True, help="Switch on every rule that would leave text out.")
@click.option("--force", is_flag=True, help="Replace the config if it exists.")
@click.option("-o", "--output", type=PATH, help="The config to write.  [default: termtool.yaml]")
def init(
    session: Session, sources: tuple[Path, ...], accept: bool, force: bool, **given: Any
) -> None:
    """Look at your texts, and write a config that suits them.

    `termtool run texts/` needs no config. This finds what else would help, such as a rule for the
    speakers' labels. A rule that leaves text out is only a comment, until you accept it.
    """
    from termtool.indexing.survey.config_file import write_survey
    from termtool.indexing.survey.settings import Offer, Omission, Setting

    path = session.output or session.config.path or Path("termtool.yaml")
    folder = session.dir if "dir" in session.typed else None
    survey = write_survey(list(sources), path, force, accept, folder, given)
    session.say(f"wrote {path}")
    headings = {
        Setting: "with these options",
        Omission: "these rules would leave text out, so they are comments; "
        "`--accept --force` switches them all on",
        Offer: "these may suit you too; to use one, take out its #",
    }
    for kind, heading in headings.items():
        if told := [each for each in survey.settings if each.reason and type(each) is kind]:
            session.say("\n  ".join([f"{heading}:", *map(_described, told)]))
    run = "termtool run" if path == Path("termtool.yaml") else quoted("termtool", "run", path)
    answer = "answer the question above, and then " if survey.questions else ""
    session.say(f"next: {answer}{run}")


def _described(setting: Setting) -> str:
    section, key, value, reason = setting
    values = [] if value is True else value if isinstance(value, list) else [value]
    rule = quoted(section, f"--{key}", *values)
    return f"{rule}: {reason}" if len(rule) <= _SHORT_RULE else f"{rule}\n      {reason}"
