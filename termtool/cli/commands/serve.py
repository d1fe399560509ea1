import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from termtool.base.errors import UsageError, missing_extra
from termtool.cli.command import command
from termtool.cli.commands.run import build_stages
from termtool.cli.params import PATH, runtime_options
from termtool.cli.session import Session


@command("termtool serve texts/", "termtool serve --port 0 --no-browser")
@click.argument("target", metavar="[FOLDER]", required=False, type=PATH)
@click.option(
    "--codes", type=PATH, default="codes", metavar="DIR", help="Where coded lines are saved."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen on this port of 127.0.0.1; 0 is any.  [default: 8765, or any if that is in use]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@runtime_options
def serve(
    session: Session, target: Path | None, codes: Path, port: int | None, no_browser: bool
) -> None:
    """Explore the corpus in a browser, and code its lines.

    It first builds what is missing, as `run` does. Each view shows the command that gives the same
    rows. Programs can ask /COMMAND.jsonl, .csv or .tsv, as in /freq.jsonl?q=king&by=folder.
    """
    if not all(map(find_spec, ("flask", "waitress", "filelock", "jinja2", "matplotlib"))):
        raise missing_extra("serve", "the page")
    from termtool.serve import server
    from termtool.serve.codes import Codes
    from termtool.serve.site import Site

    if not (target or session.config.path or (session.dir / "index.npz").exists()):
        raise UsageError("there is no index here yet; name a folder, as in: termtool serve texts/")
    with server.listen(port) as listener:
        sets = Codes(codes)
        if sets.names():
            with suppress(UsageError):  # it is told if a code is ever to be saved there
                sets.claim()
        folder, config = build_stages(session, target)
        flags = ["--config", str(config.path)] if config.path else []
        if config.path and os.path.abspath(config.path) == os.path.abspath("termtool.yaml"):
            flags = []
        if folder != (config.dir or Path("termtool-out")):
            flags += ["--dir", str(folder)]
        sources = config.sections.get("index", [{}])[0].get("sources", ())
        title = Path(os.path.abspath(sources[0] if len(sources) == 1 else ".")).name
        site = Site(title, folder, sets, config.erasers, flags)
        server.serve(site, listener, not no_browser, session.say)
