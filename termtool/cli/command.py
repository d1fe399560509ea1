"""What makes a function a termtool command: the common options, its config and its session."""

import os
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

import click
from click.core import ParameterSource

from termtool.base.errors import UsageError, quoted
from termtool.base.options import flag
from termtool.cli.config import Config, read_config
from termtool.cli.params import PATH
from termtool.cli.render import console
from termtool.cli.session import Session


class Command(click.Command):
    """Its function takes a Session, which holds the shared options, and then its own."""

    needs: tuple[str, ...] = ()  # `run` executes a section that has any of these
    asks: tuple[str, ...] = ()  # the parameters that say what a look-up is about

    # Choices of which only one can hold, as "by | total". An alternative may have several options.
    rivals: tuple[str, ...] = ()

    def _settle(self, ctx: click.Context, typed: frozenset[str]) -> None:
        """What is typed replaces the config's rivals, and its question and that one's output."""
        contests = [[set(names.split()) for names in each.split("|")] for each in self.rivals]
        outranked = {*self.asks, "output"} if typed & set(self.asks) else set()
        for contest in contests:
            if any(typed & names for names in contest):
                outranked.update(*(names for names in contest if not typed & names))
        for name in outranked & set(ctx.params):
            if ctx.get_parameter_source(name) is ParameterSource.DEFAULT_MAP:
                ctx.params[name] = {tuple: (), bool: False}.get(type(ctx.params[name]))
        given = {name for name, value in ctx.params.items() if is_given(value)}
        for contest in contests:
            if len(flags := [flag(min(given & names)) for names in contest if given & names]) > 1:
                raise UsageError(f"{' and '.join(sorted(flags))} do not go together; keep one")

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback is not None
        source_of = ctx.get_parameter_source
        typed = frozenset(n for n in ctx.params if source_of(n) is ParameterSource.COMMANDLINE)
        self._settle(ctx, typed)
        own = dict(ctx.params)
        shared = {f.name: own.pop(f.name) for f in fields(Session) if f.name in own}
        values = [v for value in own.values() for v in (value if type(value) is tuple else [value])]
        paths = [value for value in values if isinstance(value, Path)]
        session = Session(**shared, paths=paths, typed=typed, reuse=bool(ctx.obj and ctx.obj.reuse))
        with console.showing_progress(not session.quiet):
            self.callback(session, **own)


def is_given(value: object) -> bool:
    """Whether an option that is empty by default has a value; 0 is one."""
    return value is not False and value not in (None, ())


def _load_config(ctx: click.Context, param: click.Parameter, path: Path | None) -> Config:
    if isinstance(ctx.obj, Session):  # `run` has read it, and has chosen the section
        return ctx.obj.config
    if ctx.command.name == "init":  # it writes a config, even over one that cannot be read
        return Config(path)
    if path is None and Path("termtool.yaml").is_file():
        path = Path("termtool.yaml")
    if path is None or ctx.resilient_parsing:
        return Config()
    config = read_config(path)
    ctx.default_map = config.defaults(ctx.command.name or "")
    return config


def _pasteable(example: str) -> str:
    """An example is written for sh. On Windows, its quoted words are quoted again for cmd.exe."""
    return (
        re.sub(r"'([^']*)'", lambda word: quoted(word[1]), example) if os.name == "nt" else example
    )


def command(
    *examples: str,
    needs: tuple[str, ...] = (),
    asks: tuple[str, ...] | None = None,
    rivals: tuple[str, ...] = (),
) -> Callable[[Callable[..., None]], Command]:
    def make(function: Callable[..., None]) -> Command:
        made = click.command(
            function.__name__.replace("_", "-"),
            cls=Command,
            short_help=(function.__doc__ or "").partition("\n")[0],
            epilog="\b\nExamples:\n"
            + "\n".join(f"  {example}" for example in map(_pasteable, examples)),
            context_settings={"show_default": True},
        )(function)
        made.needs, made.asks, made.rivals = needs, needs if asks is None else asks, rivals
        made.params += [
            click.Option(
                ["-d", "--dir"],
                type=PATH,
                default="termtool-out",
                envvar="TERMTOOL_DIR",
                help="Where the .npz files live (TERMTOOL_DIR).",
            ),
            click.Option(
                ["-c", "--config"],
                type=PATH,
                envvar="TERMTOOL_CONFIG",
                is_eager=True,
                callback=_load_config,
                help="A YAML config (TERMTOOL_CONFIG).  [default: termtool.yaml, if present]",
            ),
            click.Option(["-q", "--quiet"], is_flag=True, help="No progress and no summaries."),
        ]
        return made

    return make
