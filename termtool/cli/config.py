"""YAML configs. A section's schema is its command's own options, so there is only one."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from termtool.base.errors import UsageError, did_you_mean, listing
from termtool.base.limits import MAX_YAML_BYTES, MAX_YAML_DEPTH
from termtool.cli.group import COMMANDS, KINDS, STAGES, load_command

if TYPE_CHECKING:
    from yaml import Node

Section = dict[str, Any]  # by parameter name


@dataclass(eq=False, repr=False)
class Config:
    path: Path | None = None
    dir: Path | None = None
    erasers: dict[str, str] = field(default_factory=dict)
    sections: dict[str, list[Section]] = field(default_factory=dict)
    steps: list[str] | None = None  # the key `run`: the only sections that `run` executes
    lists: set[str] = field(default_factory=set)  # the sections that are written as lists
    # What is wrong with a look-up's section. It stops only the commands that read that section.
    faults: dict[str, UsageError] = field(default_factory=dict)

    def defaults(self, command: str) -> Section:
        """What a command that is called by hand takes from here. A list is only for `run`."""
        if command in self.faults:
            raise self.faults[command]
        folder = {"dir": self.dir} if self.dir else {}
        return folder | ({} if command in self.lists else self.sections.get(command, [{}])[0])

    def inputs(self) -> list[Path]:
        """This file, and every file that it has a command read, unless another writes it."""
        sections = [section for items in self.sections.values() for section in items]
        written = {section.get("output") for section in sections}
        values = [value for section in sections for value in section.values()]
        named = (each for value in values for each in (value if type(value) is tuple else [value]))
        return [
            path for path in (self.path, *named) if isinstance(path, Path) and path not in written
        ]


def read_config(path: Path) -> Config:
    reader, config = _ConfigReader(path), Config(path)
    keys = ["dir", "erasers", *(name for name in COMMANDS if name != "init")]
    for key, node in reader.items(reader.joined(reader.compose()), keys):
        if key == "dir":
            config.dir = reader.resolved(reader.scalar(node, key))
        elif key == "run":
            config.steps = reader.steps(node)
        elif key == "erasers":
            config.erasers = {name: reader.scalar(text, name) for name, text in reader.items(node)}
        else:
            if _is(node, "Sequence"):
                config.lists.add(key)
            nodes = node.value if key in config.lists else [node]
            try:
                config.sections[key] = [reader.section(load_command(key), each) for each in nodes]
            except UsageError as error:
                if key in STAGES:
                    raise
                config.faults[key] = error
    return config


def _is(node: object, kind: str) -> bool:
    return type(node).__name__.startswith(kind)  # yaml is imported only if there is a config


class _ConfigReader:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _error(self, at: Any, message: str) -> UsageError:
        return UsageError(f"{self._path}, line {at.start_mark.line + 1}: {message}")

    def compose(self) -> Node | None:
        """The file as nodes of plain strings, so that `no` and `null` stay words."""
        import yaml

        try:
            with open(self._path, "rb") as file:
                data = file.read(MAX_YAML_BYTES + 1)
            if len(data) > MAX_YAML_BYTES:
                raise UsageError(
                    f"{self._path} is over the limit of {MAX_YAML_BYTES >> 20} MiB for a config; "
                    "put long lists in files, such as a stop-file"
                )
            self._check_events(yaml.parse(data, yaml.BaseLoader))
            root: Node | None = yaml.compose(data, yaml.BaseLoader)
        except OSError as error:
            raise UsageError(f"cannot read the config {self._path}: {error.strerror}") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UsageError(
                f"{self._path}, line {line}: {error.problem}; indent with spaces, and put "
                "patterns and expressions in single quotes"
            ) from None
        except yaml.YAMLError:
            raise UsageError(f"{self._path} is not Unicode text; save it as UTF-8") from None
        return root

    def _check_events(self, events: Iterator[Any]) -> None:
        depth = 0
        for event in events:
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                raise self._error(
                    event, "aliases and tags are refused; write the value out, in quotes"
                )
            if _is(event, "Mapping") or _is(event, "Sequence"):
                depth += 1 if type(event).__name__.endswith("StartEvent") else -1
            if depth > MAX_YAML_DEPTH:
                raise self._error(event, f"nested past the limit of {MAX_YAML_DEPTH} levels")

    def joined(self, root: Node | None) -> Node | None:
        """A section that is added below one of the same name continues that one."""
        if root is not None and _is(root, "Mapping"):
            sections: dict[str, Node] = {}
            for name, node in list(root.value):
                is_section = _is(name, "Scalar") and _is(node, "Mapping")
                if is_section and (first := sections.setdefault(name.value, node)) is not node:
                    first.value += node.value
                    root.value.remove((name, node))
        return root

    def items(self, node: Node | None, known: Collection[str] = ()) -> Iterator[tuple[str, Node]]:
        if node is None or node.value in ("", "~", "null"):
            return
        if not _is(node, "Mapping"):
            raise self._error(node, "expected keys and values, as in `window: 4`")
        lines: dict[str, int] = {}
        for name, value in node.value:
            key = self.scalar(name, "a key")
            key = key.lower().replace("_", "-").lstrip("-") if known else key
            if known and key not in known:
                hint = did_you_mean(key, known) or f"; the keys are {listing(list(known), 30)}"
                raise self._error(name, f"unknown key {name.value}{hint}")
            if key in lines:
                raise self._error(name, f"{key} is repeated from line {lines[key]}; keep one")
            lines[key] = name.start_mark.line + 1
            yield key, value

    def scalar(self, node: Node, key: str) -> str:
        if not _is(node, "Scalar") or not node.value:
            raise self._error(node, f"{key} takes one value; quote it if it starts with [ or {{")
        return str(node.value)

    def steps(self, node: Node) -> list[str]:
        items = node.value if _is(node, "Sequence") else [node]
        names = ",".join(self.scalar(item, "run") for item in items).replace(",", " ").split()
        for name in names:
            if name not in COMMANDS or name in ("init", "run"):
                hint = did_you_mean(name, COMMANDS) or "; list some, as in [index, tfidf, ppmi]"
                raise self._error(node, f"run has no step {name}{hint}")
        return names

    def resolved(self, text: str) -> Path:
        if text == "-":
            return Path(text)
        return Path(os.path.normpath(self._path.parent / os.path.expanduser(text)))

    def section(self, command: click.Command, node: Node) -> Section:
        params = {max(p.opts, key=len).lstrip("-").replace("_", "-"): p for p in command.params}
        params = {key: p for key, p in params.items() if key not in ("config", "no-config")}
        context, section = click.Context(command), {}
        for key, value in self.items(node, params):
            param = params[key]
            many = param.multiple or param.nargs == -1
            nodes = value.value if many and _is(value, "Sequence") else [value]
            is_blank = key == "id-field" and value.value == "" and getattr(value, "style", None)
            texts: list[Any] = [""] if is_blank else [self.scalar(each, key) for each in nodes]
            in_dir = key == "file" and texts[0] in KINDS  # a name such as `svd`, and no path
            if isinstance(param.type, click.Path) and not in_dir:
                texts = list(map(self.resolved, texts))
            try:
                section[param.name or key] = param.type_cast_value(
                    context, texts if many else texts[0]
                )
            except click.BadParameter as error:
                raise self._error(value, f"{key}: {error.message}") from None
        return section
