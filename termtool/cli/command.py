"""What makes a function a termtool command: the common options, its config and its session."""

import copy
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from termtool.base.conditions import Condition, idle_options
from termtool.base.errors import quoted, warn
from termtool.cli.config import Config, read_config
from termtool.cli.group import KINDS
from termtool.cli.params import PATH, conditions_of
from termtool.cli.render import console
from termtool.cli.session import Session

# These change no answer, so a look-up does not say that it took them from a config.
_MACHINERY = {"dir", "config", "no_config", "quiet", "jobs", "memory", "scheduler"}
# A repeat, a gap or a choice of phrases. In any other pattern, --hits changes nothing either.
_VARIABLE_LENGTH = re.compile(r"[\])][?+*{]|\([^)]*\|")


class Command(click.Command):
    """Its function takes a Session, which holds the shared options, and then its own."""

    needs: tuple[str, ...] = ()  # `run` executes a section that has any of these
    asks: tuple[str, ...] = ()  # the parameters that say what a look-up is about
    conditions: Sequence[Condition] = ()
    both: Mapping[str, str] = {}  # how to ask for two values, {0} and {1}, of a single option

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click keeps only the last value of an option, so a first pass gathers them all."""
        gathering = click.Command(self.name, params=list(map(copy.copy, self.params)))
        single = [p for p in gathering.params if _takes_one_value(p)]
        for param in single:
            param.multiple = True
        typed = gathering.make_parser(ctx).parse_args(list(args))[0]
        ctx.meta["no_config"] = typed.get("no_config") is True
        for param in single:
            values = typed.get(param.name or "")
            if isinstance(values, list) and len(set(values)) > 1 and not ctx.resilient_parsing:
                self._warn_of_repeat(param, values)
        return super().parse_args(ctx, args)

    def _warn_of_repeat(self, param: click.Parameter, values: list[str]) -> None:
        name, first = spelling(param), next(value for value in values if value != values[-1])
        remedy = "run the command once for each"
        if template := self.both.get(param.name or ""):
            remedy = f"use {quoted(*(w.format(first, values[-1]) for w in template.split()))}"
        warn(f"{name} takes one value, so {values[-1]} replaces {first}; for both, {remedy}")

    def invoke(self, ctx: click.Context) -> None:
        assert self.callback is not None
        outer: Session | None = ctx.obj  # that of `run`
        typed = _from(ctx, ParameterSource.COMMANDLINE)
        given = self._apply_conditions(ctx, typed, outer)
        own = {name: value for name, value in ctx.params.items() if name != "no_config"}
        shared = {f.name: own.pop(f.name) for f in fields(Session) if f.name in own}
        values = [v for value in own.values() for v in (value if type(value) is tuple else [value])]
        filters = (value for value in (*values, *shared.get("where", ())) if type(value) is str)
        lists = [Path(each.partition("=@")[2]) for each in filters if "=@" in each]
        session = Session(
            **shared,
            paths=[value for value in values if isinstance(value, Path)] + lists,
            typed=typed & given,
            given=given,
            command_line=quoted("termtool", self.name, *self._words(ctx, given - _MACHINERY)),
            reuse=bool(outer and outer.reuse),
        )
        can_nest = any(type(value) is str and _VARIABLE_LENGTH.search(value) for value in values)
        unseen = {*_MACHINERY, "punctuation", *(() if can_nest else ["hits"])}  # no count changes
        is_look_up = outer is None and self.name not in KINDS
        if is_look_up and (taken := self._words(ctx, given - typed - unseen)):
            session.say(
                f"note: {session.config.path} adds {quoted(*taken)}; "
                "--no-config answers without that"
            )
        if (
            outer
            and self.name not in KINDS
            and len(outer.config.sections.get(self.name or "", ())) > 1
        ):
            session.say(f"$ {session.command_line}")  # whose rows come next
        if outer is None:
            self._warn_of_disagreement(ctx, session, typed & given - _MACHINERY)
        if self.name not in ("init", "run", "index"):
            session.warn_of_another_project()
        with console.showing_notes_and_progress(not session.quiet):
            self.callback(session, **own)

    def _warn_of_disagreement(
        self, ctx: click.Context, session: Session, typed: frozenset[str]
    ) -> None:
        """Typed options can put another result into a file that belongs to the config."""
        config, name = session.config, self.name or ""
        section = config.defaults(name)
        differing = frozenset(key for key in typed if ctx.params[key] != section.get(key))
        if name not in config.sections or "output" in typed or "dir" in session.typed:
            return
        if not (words := self._words(ctx, differing)):
            return
        if name in KINDS and not self.asks and (config.steps is None or name in config.steps):
            session.say(
                f"note: `termtool run` would undo {quoted(*words)}; to keep that, "
                f"write it under `{name}:` in {config.path}"
            )
        elif name not in KINDS and session.output:
            warn(
                f"the answer for {quoted(*words)} replaces the config's own in {session.output}; "
                "`termtool run` restores that, and -o names another file"
            )

    def _apply_conditions(
        self, ctx: click.Context, typed: frozenset[str], outer: Session | None
    ) -> frozenset[str]:
        """Put each option that does not apply back to its default, and name those that remain."""
        params = {param.name or "": param for param in self.params}
        defaults = {name: _default(param) for name, param in params.items()}
        configured, asks = _from(ctx, ParameterSource.DEFAULT_MAP), set(self.asks)
        # A typed question replaces the config's, and spares the file that holds that one's answer.
        replaced = configured & {*asks, "output"} if typed & asks else frozenset()
        ctx.params.update({name: defaults[name] for name in replaced})
        configured -= replaced
        config_asks = outer or configured & asks or (self.name in KINDS and not asks)
        idle = idle_options(
            self.conditions,
            ctx.params,
            defaults,
            typed,
            configured,
            # What is typed after `run` is for whichever steps can use it.
            demanded=configured - (outer.typed if outer else set()) if config_asks else set(),
            spelling=lambda name: spelling(params[name]),
        )
        ctx.params.update({name: defaults[name] for name in idle})
        return (typed | configured) - idle

    def _words(self, ctx: click.Context, names: frozenset[str]) -> list[str]:
        """The words that would give these parameters their values, but for default values."""
        words: list[str] = []
        for param in (param for param in self.params if param.name in names):
            value = ctx.params[param.name or ""]
            prefix = [spelling(param)] if isinstance(param, click.Option) else []
            for each in value if type(value) is tuple else [value] * (value != _default(param)):
                words += prefix if each is True else [*prefix, str(each)]
        return words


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
    return False if getattr(param, "is_flag", False) else None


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
    ctx.default_map = config.defaults("" if ctx.meta["no_config"] else ctx.command.name or "")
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
        made.needs, made.asks = needs, needs if asks is None else asks
        made.conditions, made.both = conditions_of(function), both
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
            click.Option(["-q", "--quiet"], is_flag=True, help="No progress, notes or summaries."),
        ]
        if made.name not in ("init", "run"):
            about = "Take only dir and the named erasers from the config."
            made.params.append(click.Option(["--no-config"], is_flag=True, help=about))
        return made

    return make
