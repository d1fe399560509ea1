"""What makes a function a termtool command: the common options, its config and its session."""

import copy
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from termtool.base.conditions import Condition, idle_options
from termtool.base.errors import UsageError, quoted
from termtool.cli.config import Config, Section, read_config
from termtool.cli.group import KINDS, STAGES
from termtool.cli.params import PATH, Flag, conditions_of
from termtool.cli.render import console
from termtool.cli.session import Session

# These say where the files are and how the work is done.
_MACHINERY = {"dir", "config", "no_config", "quiet", "jobs", "memory", "scheduler"}
# With these too, a look-up still asks the question that its section has saved.
_CHANGE_NO_ANSWER = {*_MACHINERY, "format", "no_header", "output"}


class Command(click.Command):
    """Its function takes a Session, which holds the shared options, and then its own."""

    needs: tuple[str, ...] = ()  # `run` executes a section that has any of these
    conditions: Sequence[Condition] = ()
    both: Mapping[str, str] = {}  # how to ask for two values, {0} and {1}, of a single option
    own: Collection[str] = ()  # the fields of its Options classes, which the Session does not take

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A first pass finds what was typed, since click keeps only an option's last value."""
        gathering = click.Command(self.name, params=list(map(copy.copy, self.params)))
        single = [p for p in gathering.params if _takes_one_value(p)]
        for param in single:
            param.multiple = True
        parsed = gathering.make_parser(ctx).parse_args(list(args))[0]
        typed = {name: value for name, value in parsed.items() if _is_typed(value)}
        ctx.meta["typed"] = set(typed)
        for param in single:
            values = list(dict.fromkeys(typed.get(param.name or "", ())))
            if len(values) > 1 and not ctx.resilient_parsing:
                raise UsageError(self._repeated(param, *values[:2]))
        return super().parse_args(ctx, args)

    def _repeated(self, param: click.Parameter, first: str, second: str) -> str:
        remedy = "run the command once for each"
        if template := self.both.get(param.name or ""):
            remedy = f"use {quoted(*(word.format(first, second) for word in template.split()))}"
        return f"{spelling(param)} takes one value, not {first} and {second}; for both, {remedy}"

    def section(self, config: Config, typed: Set[str]) -> Section:
        """What the config gives this command, once these parameters have been typed.

        A stage always starts from its section. A look-up's section is a saved question, and is
        read only if no other is typed.
        """
        is_stage = self.name in KINDS
        if "no_config" in typed or not (is_stage or typed <= _CHANGE_NO_ANSWER):
            return config.defaults("")
        section = config.defaults(self.name or "")
        replaced = () if typed.isdisjoint(self.needs) else self.needs  # as sources by --files-from
        return {name: value for name, value in section.items() if name not in replaced}

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback is not None
        outer: Session | None = ctx.obj  # that of `run`
        typed = _from(ctx, ParameterSource.COMMANDLINE)
        given = self._apply_conditions(ctx, typed, outer.typed if outer else frozenset())
        own = {name: value for name, value in ctx.params.items() if name != "no_config"}
        names = [f.name for f in fields(Session) if f.name in own and f.name not in self.own]
        shared = {name: own.pop(name) for name in names}
        inputs = *own.values(), shared.get("where")
        values = [v for value in inputs for v in (value if type(value) is tuple else [value])]
        paths = [v for v in values if isinstance(v, Path)]
        lists = [Path(v.partition("=@")[2]) for v in values if isinstance(v, str) and "=@" in v]
        session = Session(
            **shared,
            paths=paths + lists,
            typed=typed,
            reuse=bool(outer and outer.reuse),
        )
        sections = outer.config.sections.get(self.name or "", ()) if outer else ()
        if len(sections) > 1 and self.name not in KINDS:
            words = self._words(ctx, given - _MACHINERY)
            session.say(f"$ {quoted('termtool', self.name, *words)}")  # whose rows come next
        if self.name not in ("init", "run", "index", "info"):
            session.refuse_another_project()
        with console.showing_messages_and_progress(not session.quiet):
            self.callback(session, **own)
        if session.output and "output" not in typed and not outer and self.name not in STAGES:
            session.say(f"{session.output} has the answer to the question in {session.config.path}")

    def _apply_conditions(
        self, ctx: click.Context, typed: frozenset[str], passed_on: frozenset[str]
    ) -> frozenset[str]:
        """Refuse an option that does not apply, and name those that are given.

        Flags win, so an option of the config gives way if only a flag rules it out. So does one of
        a section that has no argument, and so may suit other questions. What is typed after `run`
        is `passed_on` to whichever steps can use it.
        """
        params = {param.name or "": param for param in self.params}
        defaults = {name: _default(param) for name, param in params.items()}
        configured = _from(ctx, ParameterSource.DEFAULT_MAP)
        configured = frozenset(name for name in configured if ctx.params[name] != defaults[name])
        saved = defaults | dict(ctx.default_map or {})
        is_asked = ctx.obj or self.name in KINDS or any(map(saved.get, self.needs))
        meant = configured - passed_on if is_asked else frozenset()
        at_fault = dict(idle_options(self.conditions, saved, meant))
        idle = dict(idle_options(self.conditions, ctx.params, configured)).keys() - at_fault
        ctx.params.update({name: defaults[name] for name in idle})
        given = typed | (configured - idle)
        for name, reason in idle_options(self.conditions, ctx.params, given):
            whose = "" if name in typed else "the config's "
            raise UsageError(f"{whose}{spelling(params[name])} {reason}")
        return given

    def _words(self, ctx: click.Context, names: frozenset[str]) -> list[str]:
        """The words that would give these parameters their values, but for default values."""
        words: list[str] = []
        for param in (param for param in self.params if param.name in names):
            value = ctx.params[param.name or ""]
            if value == _default(param):
                continue
            prefix = [spelling(param)] if isinstance(param, click.Option) else []
            if isinstance(value, bool):
                words += prefix if value else param.secondary_opts
            else:
                for each in value if type(value) is tuple else [value]:
                    words += [*prefix, str(each)]
        return words

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rare in ("Options", False), ("Rarely needed", True):
            params = (p for p in self.get_params(ctx) if getattr(p, "rare", False) is rare)
            options = [p for p in params if isinstance(p, click.Option)]
            if rows := [row for param in options if (row := param.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows)


def _is_typed(parsed: object) -> bool:
    """click's parser gives an argument that is absent a placeholder, or an empty tuple."""
    return isinstance(parsed, str | bool) or (isinstance(parsed, list | tuple) and len(parsed) > 0)


def spelling(param: click.Parameter) -> str:
    """What a message calls a parameter: --window, or WORD."""
    is_option = isinstance(param, click.Option)
    return max(param.opts, key=len) if is_option else str(param.name).upper()


def _from(ctx: click.Context, source: ParameterSource) -> frozenset[str]:
    return frozenset(name for name in ctx.params if ctx.get_parameter_source(name) is source)


def _takes_one_value(param: click.Parameter) -> bool:
    return isinstance(param, click.Option) and not (param.multiple or param.is_flag)


def _default(param: click.Parameter) -> Any:
    if param.multiple or param.nargs == -1:
        return ()
    if isinstance(param.default, str | int | float):
        return param.default
    return False if getattr(param, "is_flag", False) and not param.secondary_opts else None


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
    assert isinstance(ctx.command, Command)
    ctx.default_map = ctx.command.section(config, ctx.meta["typed"])
    return config


def _pasteable(example: str) -> str:
    """An example is written for sh. On Windows, its quoted words are quoted again for cmd.exe."""
    return (
        re.sub(r"'([^']*)'", lambda word: quoted(word[1]), example) if os.name == "nt" else example
    )


def command(
    *examples: str,
    needs: tuple[str, ...] = (),
    both: Mapping[str, str] = {},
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
        made.needs, made.own = needs, getattr(function, "own", ())
        made.conditions, made.both = conditions_of(function), both
        made.params += [
            click.Option(
                ["-d", "--dir"],
                type=PATH,
                default="termtool-out",
                envvar="TERMTOOL_DIR",
                help="Where the .npz files live (TERMTOOL_DIR).",
            ),
            Flag(
                ["-c", "--config"],
                type=PATH,
                envvar="TERMTOOL_CONFIG",
                is_eager=True,
                callback=_load_config,
                rare=True,
                help="A YAML config (TERMTOOL_CONFIG).  [default: termtool.yaml, if present]",
            ),
            click.Option(["-q", "--quiet"], is_flag=True, help="No progress, notes or summaries."),
        ]
        if made.name not in ("init", "run"):
            about = "Take only dir and the named erasers from the config."
            made.params.append(Flag(["--no-config"], is_flag=True, rare=True, help=about))
        return made

    return make
