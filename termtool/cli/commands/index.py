import sys
from pathlib import Path
from typing import Any

import click

from termtool.cli.command import command
from termtool.cli.params import PATH, choice, output_option, runtime_options, scheduler_option
from termtool.cli.session import Session
from termtool.errors import UsageError


def _unit(value: str | int) -> str | int:
    unit = str(value).lower()
    if unit.isdecimal() and int(unit) > 0:
        return int(unit)
    if unit not in ("file", "paragraph", "line"):
        raise click.BadParameter(f"{value} is not file, paragraph, line or a number of tokens.")
    return unit


@command(
    "termtool index texts/ --metadata texts.csv",
    "termtool index abstracts.jsonl --stem english",
    "find . -name '*.txt' | termtool index --files-from -",
    needs=("sources", "files_from"),
    asks=(),
)
@click.argument("sources", nargs=-1, type=PATH)
@click.option("--files-from", type=PATH, help="Also index the files listed here; - is stdin.")
@click.option("--glob", multiple=True, metavar="PATTERN", help="Only files like this. Repeatable.")
@click.option("--root", type=PATH, help="Take documents' ids from this folder.")
@click.option("--metadata", type=PATH, help="A table of fields, by id, file name or stem.")
@click.option("--exclude", multiple=True, metavar="REGEX", help="Text to leave out. Repeatable.")
@click.option("--stem", metavar="LANGUAGE", help="Stem words with Snowball, as in english.")
@click.option("--keep-case", is_flag=True, help="Keep King and king apart.")
@click.option(
    "--tokenizer",
    type=choice("words", "whitespace"),
    default="words",
    help="whitespace is for text that is already segmented.",
)
@click.option("--token-pattern", metavar="REGEX", help="Each match is a token.")
@click.option(
    "--split",
    type=_unit,
    default="file",
    metavar="UNIT",
    help="A document is a file, a paragraph, a line, or N tokens.",
)
@click.option("--encoding", metavar="NAME", help="The encoding of files that are not Unicode.")
@click.option("--text-field", default="text", metavar="NAME", help="The field of a record's text.")
@click.option("--id-field", default="id", metavar="NAME", help="The field of a record's id.")
@click.option("--strict", is_flag=True, help="Stop at a file that would be skipped.")
@output_option
@runtime_options
@scheduler_option
def index(
    session: Session, sources: tuple[Path, ...], files_from: Path | None, **options: Any
) -> None:
    """Build the positional index from folders, files and archives; - is stdin."""
    from termtool.index.build.stage import build_index
    from termtool.index.options import IndexOptions
    from termtool.sources.finding import listed_paths

    if not sources and not files_from:
        raise UsageError("give a folder or a file to index, as in: termtool index texts/")
    files = []
    if files_from:
        piped = str(files_from) == "-"
        files = listed_paths(sys.stdin.buffer.read() if piped else files_from.read_bytes())
    with session.stage("index") as output:
        build_index(sources, output, IndexOptions(**options), files=files, runtime=session.runtime)
