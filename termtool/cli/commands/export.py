import sys
from pathlib import Path

import click

from termtool.base.errors import UsageError
from termtool.cli.command import command
from termtool.cli.params import PATH, choice, index_options
from termtool.cli.session import Session


@command(
    "termtool export svd --to word2vec -o vectors.txt",
    "termtool export termtool-out/ppmi.npz -o ppmi.mtx",
    needs=("file", "input"),
)
@click.argument("file", required=False, type=PATH)
@click.option(
    "--to",
    type=choice("tsv", "mtx", "word2vec"),
    help="The format.  [default: by -o's .tsv, .mtx or .vec; without -o, tsv]",
)
@index_options
@click.option("-o", "--output", type=PATH, help="Write to this file, not to stdout.")
def export(session: Session, file: Path | None, to: str | None) -> None:
    """Write vectors or counts as text for other programs.

    FILE is svd, ppmi, tfidf or index, or a path.
    """
    from termtool.vectors import export as exporting

    if not (named := file or session.input) or (file and session.input):
        raise UsageError("name one file to export, as in: termtool export svd -o vectors.vec")
    source = exporting.open_exportable(session.stage_file(named), *session.where)
    if session.output:
        session.protect(session.output)
        session.say(f"wrote {', '.join(map(str, exporting.export(source, session.output, to)))}")
    else:
        sys.stdout.writelines(exporting.export_text(source, to or "tsv"))
