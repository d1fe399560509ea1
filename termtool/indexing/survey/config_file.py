"""From sources to a commented termtool.yaml."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from termtool.base.errors import UsageError
from termtool.indexing.survey.settings import Offer, Setting
from termtool.indexing.survey.sources import spelt_from
from termtool.indexing.survey.survey import Survey
from termtool.store.scratch import temporary_folder, text_file

_PREFACE = """\
# `termtool run` builds these stages. A section's keys are its command's long options.
# Paths are relative to this file. To switch on a line that is a comment, take out its #.
"""
_WIDTH = 100  # of a line that has its comment at its end


def write_config(
    sources: str | Path | Iterable[str | Path],
    output: str | Path = "termtool.yaml",
    *,
    force: bool = False,
    accept: bool = False,
    dir: str | Path | None = None,
    encoding: str | None = None,
    read_as: str | None = None,
    text_field: str | Sequence[str] | None = None,
    columns: str | Sequence[str] = (),
    metadata: str | Path | Sequence[str | Path] = (),
) -> list[Setting]:
    """Look at the texts, write the config that suits them, and return its settings.

    Rules that would leave text out are written as comments, unless you `accept` them.
    The options from `encoding` on are those of `index`, for what the texts do not show.
    """
    paths = [Path(each) for each in ([sources] if isinstance(sources, str | Path) else sources)]
    given = {"encoding": encoding, "read_as": read_as, "text_field": text_field}
    options = {**given, "columns": columns, "metadata": metadata}
    survey = write_survey(paths, Path(output), force, accept, dir, options)
    return [setting for setting in survey.settings if not isinstance(setting, Offer)]


def write_survey(
    sources: list[Path],
    output: Path,
    force: bool,
    accept: bool,
    dir: str | Path | None,
    given: dict[str, Any],
) -> Survey:
    """The same, with the offers and the questions too."""
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{output} would hold a config; end its name in .yaml")
    if output.exists() and not force:
        raise UsageError(f"{output} exists; pass --force to replace it, or -o for another name")
    if not sources or any(str(path) in ("-", "/dev/stdin") or path.is_fifo() for path in sources):
        raise UsageError("a config needs sources that can be read again; give a folder or a file")
    given = {name: value for name, value in given.items() if value}
    with temporary_folder() as scratch:
        survey = Survey(sources, output.parent, given, accept, scratch)
    # Two configs in one folder must not share their files either.
    own = output.parent / "termtool-out" / ("" if output.name == "termtool.yaml" else output.stem)
    with text_file(output) as stream:
        stream.write(f"{_PREFACE}dir: {_scalar(spelt_from(output.parent, dir or own))}\n")
        for section in "index", "tfidf", "ppmi":
            lines = _lines([each for each in survey.settings if each.section == section])
            stream.writelines(f"{line}\n" for line in ["", f"{section}:", *lines])
    return survey


def _lines(settings: list[Setting]) -> Iterator[str]:
    """A section's lines, with the reasons as comments. Taking out its "# " makes an offer hold."""
    for key in dict.fromkeys(setting.key for setting in settings):
        group = [setting for setting in settings if setting.key == key]
        if isinstance(group[0].value, list):
            yield f"  # {key}:" if all(isinstance(each, Offer) for each in group) else f"  {key}:"
        for setting in group:
            mark = "# " if isinstance(setting, Offer) else ""
            if isinstance(setting.value, list):
                indent, entries = "    ", [f"- {_scalar(value)}" for value in setting.value]
            else:
                indent, entries = "  ", [f"{key}: {_scalar(setting.value)}"]
            reason = "".join(each if each.isprintable() else " " for each in setting.reason)
            for line in (indent + mark + entry for entry in entries):
                if not reason:
                    yield line
                elif len(line) + len(reason) < _WIDTH:
                    yield f"{line}  # {reason}"
                else:
                    yield from (f"{indent}# {reason}:", line)


def _scalar(value: str | int | bool) -> str:
    import yaml

    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.fullmatch(r"[\w./][\w./-]*", text):
        return text
    style = "'" if text.isprintable() else '"'
    return yaml.dump(text, default_style=style, allow_unicode=True, width=2**31).strip()
