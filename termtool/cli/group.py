"""The `termtool` command, which loads only the subcommand that is asked for."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from termtool.base.errors import UsageError, did_you_mean, quoted
from termtool.base.version import __version__

# In the order in which `run` executes them.
STAGES = ("index", "erase", "tfidf", "ppmi", "svd", "density")
KINDS = tuple(name for name in STAGES if name != "erase")  # of the files in --dir
_FILES = sorted(os.listdir(os.path.join(os.path.dirname(__file__), "commands")))
COMMANDS = [name[:-3].replace("_", "-") for name in _FILES if name[0] != "_" and name[-3:] == ".py"]
_TITLES = {
    "Start": "serve run init",
    "Everyday questions": (
        "kwic show freq collocates keywords terms documents search similar contrast duplicates "
        "cluster report"
    ),
    "Stages, which `run` runs for you": "index tfidf ppmi svd",
    "Erasers": "erase compare-erasers relations density",
    "Files and vectors": "info export evaluate",
}
SECTIONS = {
    title: [name for name in names.split() if name in COMMANDS] for title, names in _TITLES.items()
}
_LISTED = [name for names in SECTIONS.values() for name in names]
# What other tools call our commands and options.
_LIKE_COMMANDS = {
    "concordance": "kwic",
    "wordlist": "terms",
    "ngrams": "terms --ngram 2",
    "sketch": "collocates WORD --by relation",
    "senses": "cluster WORD",
}
_LIKE_OPTIONS = {"--window": "--span"}


def load_command(name: str) -> click.Command:
    module = name.replace("-", "_")
    command: click.Command = getattr(import_module(f"termtool.cli.commands.{module}"), module)
    return command


def explained(error: click.UsageError) -> str:
    """click's message, or a better one for another command's option or for missing quotes."""
    message = error.format_message()
    if isinstance(error, click.NoSuchOption) and error.ctx:
        option = error.option_name
        takers = [
            name
            for name in _LISTED
            if any(option in param.opts for param in load_command(name).params)
        ]
        if takers and error.ctx.parent is None:
            return f"{option} goes after the command's name"
        own = {name for param in error.ctx.command.params for name in param.opts}
        if _LIKE_OPTIONS.get(option) in own:
            return f"{error.ctx.info_name} has no {option}; use {_LIKE_OPTIONS[option]}"
        if takers and error.ctx.info_name == "run":
            sections = [name for name in takers if name != "init"] or takers
            return (
                f"run has no {option}; it belongs to {', '.join(sections)}, "
                f"so write `{option.lstrip('-')}:` in that section of the config"
            )
        if takers:
            return f"{error.ctx.info_name} has no {option}; it belongs to {', '.join(takers)}"
    if message.startswith("Got unexpected extra argument"):
        last = message.removesuffix(")").partition("(")[2].split(" ")[-1]
        if error.ctx and error.ctx.info_name == "run":
            return f"{message}; for several sources, write a config with `termtool init SOURCE...`"
        if os.path.isdir(last) and os.path.isfile(os.path.join(last, "index.npz")):
            return f"{message}; to ask the index in that folder, write {quoted('--dir', last)}"
        if os.path.isdir(last):
            return (
                f"{message}; a look-up reads an index, and no folder of texts, so first run "
                f"`termtool run {quoted(last)}`, and then leave the folder out"
            )
        return f"{message}; if it is part of a phrase, filter or expression, quote the whole"
    return message


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _LISTED

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _LISTED))
        for title, listed in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(n.ljust(width), load_command(n).short_help or "") for n in listed]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            return load_command(cmd_name)
        if ctx.resilient_parsing:
            return None
        hint = did_you_mean(cmd_name, names) or "; `termtool --help` lists them"
        if cmd_name in _LIKE_COMMANDS:
            hint = f"; use `termtool {_LIKE_COMMANDS[cmd_name]}`"
        raise UsageError(f"there is no command {cmd_name}{hint}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # the reader has what it wanted; click would exit with 1
            pass


@click.group(
    cls=_Group,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="termtool %(version)s")
def termtool() -> None:
    """Corpus analysis: concordances, counts, nearest words and documents, and selective erasers.

    \b
    termtool serve texts/    explore a folder of texts in a browser
    termtool run texts/      or index it, and then ask in the shell:
    termtool kwic fool
    termtool kwic --help     every command has options and examples
    """
