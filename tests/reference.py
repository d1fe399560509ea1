"""Writes docs/reference/commands.md from the commands themselves: `make reference`."""

import re
import shlex
import tempfile
from collections import Counter
from pathlib import Path

import click
from command_lines import answer, inside, listed, make_project

from termtool.cli.group import SECTIONS, load_command

PAGE = Path(__file__).resolve().parent.parent / "docs/reference/commands.md"
HEAD = """# Commands

`make reference` writes this page from the commands' own help. A [config](formats.md#configs) \
takes each option by its long name, and each argument by the key that is given here.
[Formats](formats.md) has the output formats and exit codes.
"""
NO_COLUMNS = {"input", "output", "top", "min_count", "threshold", "where", "ngram", "sample"}
COMMON = 6  # an option that so many commands share is described once


def cell(text):
    return re.sub(r"([|*<_])", r"\\\1", " ".join(text.split()))


def option_row(param):
    names, meaning = param.get_help_record(click.Context(click.Command(""), show_default=True))
    meaning = re.sub(r"; x>=\d+|\s*\[x>=\d+\]", "", meaning)
    return "| `{}` | {} |".format(names.replace("|", r"\|"), cell(meaning))


def form_of(command, question):
    """ "king --top 0 --why" gives "PATTERN --why": only what decides the columns."""
    parser = command.make_parser(click.Context(command))
    values, words = parser.parse_args(shlex.split(question))[0], []
    for param in command.params:
        if not isinstance(value := values.get(param.name), str | list | tuple | bool) or not value:
            continue
        if isinstance(param, click.Argument):
            words.append(param.name.upper())
        elif param.name not in NO_COLUMNS:
            words.append(max(param.opts, key=len))
            if value in ("match", "relation", "frequency", "delta"):
                words.append(value)
            elif not param.is_flag:
                words.append("A,B" if "," in value and param.name == "by" else "...")
    return " ".join(words)


def columns(name):
    found = {}
    if any("--no-header" in param.opts for param in load_command(name).params) and name != "run":
        for question in listed(name)["questions"]:
            out = answer(name, *shlex.split(question), "--format", "tsv")[1]
            if header := out.partition("\n")[0].replace("\t", ", "):
                found.setdefault(header, form_of(load_command(name), question))
    rows = (f"| `{f'{name} {line}'.strip()}` | {cell(header)} |" for header, line in found.items())
    return ["| question | columns |", "|---|---|", *rows, ""] if found else []


def section(command, rows, shared):
    usage = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
    keys = [f"`{param.name}`" for param in command.params if isinstance(param, click.Argument)]
    lines = [f"### {command.name}", "", f"`{f'termtool {command.name} {usage}'.strip()}`", ""]
    lines += [
        cell(command.help) + f" Arguments in a config: {', '.join(keys)}." * bool(keys),
        "",
    ]
    if own := [row for row in rows if row not in shared]:
        lines += ["| option | meaning |", "|---|---|", *own, ""]
    common = (re.search(r"--[\w-]+", row)[0] for row in rows if row in shared)
    return [*lines, f"Shared options: `{'`, `'.join(common)}`.", "", *columns(command.name)]


def text():
    commands = {name: load_command(name) for names in SECTIONS.values() for name in names}
    rows = {
        name: [option_row(param) for param in command.params if isinstance(param, click.Option)]
        for name, command in commands.items()
    }
    uses = Counter(row for own in rows.values() for row in own)
    shared = [row for row, count in uses.most_common() if count >= COMMON]
    lines = [HEAD, "## Shared options", "", "| option | meaning |", "|---|---|", *shared, ""]
    with tempfile.TemporaryDirectory() as folder, inside(make_project(Path(folder))):
        for title, names in SECTIONS.items():
            lines += [f"## {title}", ""]
            for name in names:
                lines += section(commands[name], rows[name], shared)
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
