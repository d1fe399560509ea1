from pathlib import Path

import click

from termtool.base.conditions import Force, only
from termtool.base.errors import quoted
from termtool.cli.command import command
from termtool.cli.params import PATH, applies
from termtool.cli.session import Session


@command("termtool init texts/", "termtool init plays/ poems.zip --force")
@click.argument("sources", nargs=-1, required=True, type=PATH)
@click.option("--force", is_flag=True, help="Replace the config if it exists.")
@click.option("-o", "--output", type=PATH, help="The config to write.  [default: termtool.yaml]")
@applies(
    only("dir", lambda o: False, "is for `termtool run`; init writes no .npz files", Force.REFUSE)
)
def init(session: Session, sources: tuple[Path, ...], force: bool) -> None:
    """Look at your texts, and write a config that suits them."""
    from termtool.survey.config_file import write_config

    path = session.output or session.config.path or Path("termtool.yaml")
    settings = write_config(sources, path, force=force)
    session.say(f"wrote {path}, with the options that we recommend for these texts")
    for section, key, value, reason in settings:
        if reason and key != "no-numbers" and (section != "ppmi" or key in ("layer", "min-count")):
            shown = quoted(*value if isinstance(value, list) else [value])
            flag = (
                f"--{key}"
                if value is True or key in ("exclude", "name-fields")
                else f"--{key} {shown}"
            )
            session.say(f"  {section} {flag}: {reason}")
    named = [] if path == Path("termtool.yaml") else [path]
    session.say(f"next: termtool {quoted('run', *named)}")
