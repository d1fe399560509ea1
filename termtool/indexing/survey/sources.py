"""Which files hold the texts, and how a config spells their paths."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from termtool.base.errors import DataError
from termtool.indexing.messages.account import percent
from termtool.indexing.options import IndexOptions
from termtool.indexing.survey.sampling import Sample
from termtool.indexing.survey.settings import Omission, Setting
from termtool.sources.files import SourceFile
from termtool.sources.finding import Finder, expanded
from termtool.sources.formats import compression_of, extension_of, is_known
from termtool.sources.readers.plain import apparent_extension
from termtool.sources.skips import UNSUPPORTED, Skips

_ABOUT = re.compile(r"(?i)(^|/)(readme|licen[cs]e|copying|changelog)(\.\w+)?$")
_ROWS = 20  # that are looked at


def found_in(
    sources: list[Path], options: IndexOptions, scratch: Path
) -> tuple[list[SourceFile], Skips]:
    skips, tables = Skips(options), frozenset(map(os.path.realpath, expanded(options.tables)))
    return Finder(skips, scratch, options, tables).find(sources), skips


def glob_setting(sources: list[Path], options: IndexOptions, scratch: Path) -> Setting | None:
    """Patterns that take in texts of an unknown type, or else that would leave out a README."""
    files, skips = found_in(sources, options, scratch)
    about = [file for file in files if _ABOUT.search(file.name)]
    texts = [file.name for file in files if file not in about]
    unknown = Counter(
        _glob_of(name)
        for name, reason in skips.pairs()
        if reason == UNSUPPORTED and not _ABOUT.search(name)
    )
    for glob, count in unknown.most_common(1):
        if count > len(texts):
            found, _ = found_in(sources, replace(options, glob=glob), scratch)
            if len(Sample.of(found, options).excerpts) > min(len(texts), 10):  # not pictures
                every = {glob, *(_glob_of(file.name) for file in files)}
                globs = ["*"] if "*" in every else sorted(every)
                return Setting("index", "glob", globs, "the files that hold the texts")
    globs = sorted(set(map(_glob_of, texts)))
    apart = [file for file in about if _glob_of(file.name) not in globs]
    if not (globs and apart) or "*" in globs or any(file.named for file in files):
        return None
    share = sum(file.size for file in apart) / max(sum(file.size for file in files), 1)
    reason = f"files about the corpus, such as {apart[0].name} ({percent(share)} of the bytes)"
    return Omission("index", "glob", globs, reason)


def _glob_of(name: str) -> str:
    extension = extension_of(name)  # ca01 and letter.1 have none to speak of
    if not extension[1:2].isalpha():
        return "*"
    return f"*{extension}{compression_of(name)}"


def misnamed(sample: Sample) -> Iterator[tuple[str, str]]:
    """Each text file that holds records, as Excel's .txt does, and the extension that suits it."""
    for file, text, *_ in sample.excerpts:
        if file.kind == "text" and is_known(file.name):
            rows = [line for line in text.split("\n", _ROWS)[:_ROWS] if line.strip()]
            head = "\n".join(rows).encode(errors="replace")
            apparent = apparent_extension(head, sample.options)
            if len(rows) > 2 and all(row.strip().count("\t") > 1 for row in rows):
                yield file.name, "tsv"
            elif apparent != "txt":
                yield file.name, apparent


def folder_above(sources: list[Path]) -> Path:
    """The nearest folder that holds all the sources. On Windows, two drives have none."""
    paths = [Path(os.path.abspath(source)) for source in sources]
    for folder in paths[0], *paths[0].parents:
        if folder.is_dir() and all(path.is_relative_to(folder) for path in paths):
            return folder
    raise DataError(f"cannot index {', '.join(map(str, sources))} together; put them on one drive")


def spelt_from(home: Path, path: str | Path) -> str:
    """The path from the config's folder if it lies near, and otherwise in full."""
    path, home = Path(os.path.abspath(path)), Path(os.path.abspath(home))
    text = Path(
        os.path.relpath(path, home) if path.is_relative_to(home.parent) else path
    ).as_posix()
    return f"./{text}" if text[0] in "~-" else text
