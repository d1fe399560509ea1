import sys
from dataclasses import replace
from pathlib import Path

import click

from termtool.base.errors import UsageError, listing, plural
from termtool.cli.command import command
from termtool.cli.params import (
    PATH,
    options_of,
    output_option,
    runtime_options,
    scheduler_option,
)
from termtool.cli.session import Session
from termtool.indexing.options import IndexOptions


@command(
    "termtool index texts/ --metadata texts.csv",
    "termtool index abstracts.jsonl --stem english",
    r"termtool index talks/ --split 'pattern:^(?P<speaker>\w+): '",
    "find . -name '*.txt' | termtool index --files-from -",
    needs=("sources", "files_from"),
)
@click.argument("sources", nargs=-1, type=PATH)
@click.option("--files-from", type=PATH, help="Also index the files listed here; - is stdin.")
@options_of(IndexOptions)
@click.option("--force", is_flag=True, help="Read every file anew, whatever is in the cache.")
@output_option
@runtime_options
@scheduler_option
def index(
    session: Session,
    sources: tuple[Path, ...],
    files_from: Path | None,
    force: bool,
    options: IndexOptions,
) -> None:
    """Read the texts into an index.

    SOURCES are folders, files and archives; - is stdin. The texts of PDF, DOCX, ODT, EPUB and XML
    files, and the work of --tag, are kept in a cache under --dir, so that they are made only once.
    """
    from termtool.cli.main import Incomplete
    from termtool.index.skipped import skipped_files
    from termtool.indexing.stage import build_index
    from termtool.sources.finding import listed_paths
    from termtool.sources.skips import is_unreadable

    if not sources and not files_from:
        raise UsageError("give a folder or a file to index, as in: termtool index texts/")
    if options.tag and session.config.path and "tag" not in session.typed:
        folder = session.config.path.parent / options.tag  # as every path in a config is
        options = replace(options, tag=str(folder)) if folder.is_dir() else options
    files = []
    if files_from:
        piped = str(files_from) == "-"
        files = listed_paths(sys.stdin.buffer.read() if piped else files_from.read_bytes())
    with session.stage("index", sources) as output:
        runtime, cache = session.runtime, session.dir
        built = build_index(
            sources, output, options, files=files, runtime=runtime, cache=cache, force=force
        )
    missed = [each.file for each in skipped_files(built) if is_unreadable(each.reason)]
    if missed and not options.skip_unreadable:
        raise Incomplete(
            f"the index lacks {plural(len(missed), 'file')} that could not be read "
            f"({listing(missed)}); `termtool documents --skipped` says why, and "
            "--skip-unreadable accepts that"
        )
