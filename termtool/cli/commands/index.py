import sys
from pathlib import Path

import click

from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    options_of,
    output_option,
    runtime_options,
    scheduler_option,
)
from termtool.cli.session import Session
from termtool.index.options import IndexOptions


@command(
    "termtool index texts/ --metadata texts.csv",
    "termtool index abstracts.jsonl --stem english",
    "find . -name '*.txt' | termtool index --files-from -",
    needs=("sources", "files_from"),
    asks=(),
)
@click.argument("sources", nargs=-1, type=PATH)
@click.option("--files-from", type=PATH, help="Also index the files listed here; - is stdin.")
@options_of(IndexOptions)
@output_option
@runtime_options
@scheduler_option
def index(
    session: Session, sources: tuple[Path, ...], files_from: Path | None, options: IndexOptions
) -> None:
    """Read the texts into a positional index.

    SOURCES are folders, files and archives; - is stdin.
    """
    from termtool.index.building.stage import build_index
    from termtool.sources.finding import listed_paths

    if not sources and not files_from:
        raise UsageError("give a folder or a file to index, as in: termtool index texts/")
    files = []
    if files_from:
        piped = str(files_from) == "-"
        files = listed_paths(sys.stdin.buffer.read() if piped else files_from.read_bytes())
    with session.stage("index", sources) as output:
        build_index(sources, output, options, files=files, runtime=session.runtime)
