from pathlib import Path

import click

from termtool.base.conditions import only
from termtool.base.errors import DataError
from termtool.cli.command import command
from termtool.cli.params import PATH, applies, input_option, rows_options
from termtool.cli.session import Session


@command("termtool info", "termtool info termtool-out/ppmi.npz --verify")
@click.argument("file", required=False, type=PATH)
@click.option("--verify", is_flag=True, help="Check every byte for damage.")
@applies(only("input", lambda o: o.file is None, "does nothing beside a FILE; give only one"))
@input_option
@rows_options()
def info(session: Session, file: Path | None, verify: bool) -> None:
    """Say what the files hold, and how they were made.

    FILE is a path, or a name in --dir such as ppmi. With none, it describes them all.
    """
    from termtool.index.info import Fact, describe

    named = file or session.input
    paths = [session.stage_file(named)] if named else sorted(session.dir.glob("*.npz"))
    if not paths:
        raise DataError(f"there is no .npz file in {session.dir}; run `termtool index` first")
    facts = [fact for path in paths for fact in describe(path, verify=verify)]
    session.uses(*paths)
    session.emit(Fact, facts)
