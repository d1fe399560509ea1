"""From sources to a commented termtool.yaml."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from termtool.base.characters import CONTROLS
from termtool.base.errors import DataError, UsageError
from termtool.sources.files import SourceFile
from termtool.sources.finding import Finder
from termtool.sources.options import SourceOptions
from termtool.sources.readers.formats import extension_of
from termtool.sources.skips import UNSUPPORTED, Skips
from termtool.store.scratch import temporary_folder, text_file
from termtool.survey.advice import Setting, is_tagged, recommended
from termtool.survey.sampling import Sample
from termtool.survey.tables import metadata_table, text_field

_PREFACE = """\
# `termtool run` builds these stages, and the other commands take their defaults from here.
# A section's keys are its command's long options. Paths are relative to this file.
run: [index, tfidf, ppmi]
"""
_ABOUT = re.compile(r"(?i)(^|/)(readme|licen[cs]e|copying|changelog)(\.\w+)?$")
_SECTIONS = ("index", "tfidf", "ppmi", "terms", "duplicates")


def write_config(
    sources: str | Path | Iterable[str | Path],
    output: str | Path = "termtool.yaml",
    *,
    force: bool = False,
) -> list[Setting]:
    """Look at the texts, write the config that suits them, and return its settings."""
    paths = [Path(each) for each in ([sources] if isinstance(sources, str | Path) else sources)]
    output = Path(output)
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{output} would hold a config; end its name in .yaml")
    if output.exists() and not force:
        raise UsageError(f"{output} exists; pass --force to replace it, or -o for another name")
    if not paths or any(str(path) in ("-", "/dev/stdin") or path.is_fifo() for path in paths):
        raise UsageError("a config needs sources that can be read again; give a folder or a file")
    settings = list(_settings(paths, output.parent))
    with text_file(output) as stream:
        stream.write(_PREFACE)
        for section in _SECTIONS:
            lines = list(_lines([each for each in settings if each.section == section]))
            if lines or section == "tfidf":
                stream.writelines(f"{line}\n" for line in ["", f"{section}:", *lines])
    return settings


def _settings(sources: list[Path], home: Path) -> Iterator[Setting]:
    yield Setting("index", "sources", [_relative(path, home) for path in sources], "")
    try:
        files, skips = _found(sources, SourceOptions())
    except DataError:  # two files may have one id; any other fault comes up again
        root = _folder_above(sources)
        files, skips = _found(sources, SourceOptions(root=root))
        yield Setting("index", "root", _relative(root, home), "or two files would have one id")
    if globs := _globs(sources, files, skips):
        files, skips = _found(sources, replace(skips.options, glob=globs))
        yield Setting("index", "glob", globs, "the files that hold the texts")
    if metadata := metadata_table(sources, files):
        table, rows = metadata
        files = [file for file in files if not os.path.samefile(file.path, table)]
        yield Setting("index", "metadata", _relative(table, home), f"it describes {rows:,} files")
    sample = Sample.of(files, skips.options)
    tables = [file for file in files if file.holds_records]
    largest = max(tables, key=lambda file: file.size, default=None)
    if (
        largest
        and largest.size > sum(file.size for file, _ in sample.read)
        and (field := text_field(largest))
    ):
        sample = sample.with_options(text_field=field)
        yield Setting("index", "text-field", field, "the records' longest field")
    if is_tagged(sample):
        files, skips = _found(sources, replace(skips.options, tagged=True))
        sample = Sample.of(files, skips.options)
        yield Setting("index", "tagged", True, "the words have tags, which become the layer pos")
    if not sample.term_counts:
        skips.add(sample.skips)
        skips.report()
        raise DataError(
            f"no text was found in {', '.join(map(str, sources))}; check the path, or if a "
            "warning names an option, give that to `termtool index` in place of init"
        )
    yield from recommended(sample, bool(metadata))


def _globs(sources: list[Path], files: list[SourceFile], skips: Skips) -> list[str]:
    """Patterns that take in texts of an unknown type or leave out a README, if any are needed."""

    def glob_of(name: str) -> str:
        extension = extension_of(name)  # ca01 and letter.1 have none to speak of
        return (
            f"*{extension}{'.gz' * name.lower().endswith('.gz')}"
            if extension[1:2].isalpha()
            else "*"
        )

    texts = [file.name for file in files if not _ABOUT.search(file.name)]
    globs = set(map(glob_of, texts))
    unknown = Counter(
        glob_of(name) for name in skips.skipped.get(UNSUPPORTED, []) if not _ABOUT.search(name)
    )
    for glob, count in unknown.most_common(1):
        if count > len(texts):
            found, skips = _found(sources, replace(skips.options, glob=glob))
            if len(Sample.of(found, skips.options).read) > min(len(texts), 10):  # not pictures
                return ["*"] if glob == "*" else sorted({glob, *globs})
    is_apart = any(glob_of(file.name) not in globs for file in files)
    return sorted(globs) if globs and is_apart and not any(file.named for file in files) else []


def _found(sources: list[Path], options: SourceOptions) -> tuple[list[SourceFile], Skips]:
    skips = Skips(options)
    with temporary_folder() as scratch:
        return Finder(skips, scratch, options).find(sources), skips


def _folder_above(sources: list[Path]) -> Path:
    """The nearest folder that holds all the sources. On Windows, two drives have none."""
    paths = [Path(os.path.abspath(source)) for source in sources]
    for folder in paths[0], *paths[0].parents:
        if folder.is_dir() and all(path.is_relative_to(folder) for path in paths):
            return folder
    raise DataError(f"cannot index {', '.join(map(str, sources))} together; put them on one drive")


def _relative(path: Path, home: Path) -> str:
    """The path from the config's folder if it lies near, and otherwise in full."""
    path, home = Path(os.path.abspath(path)), Path(os.path.abspath(home))
    text = Path(
        os.path.relpath(path, home) if path.is_relative_to(home.parent) else path
    ).as_posix()
    return f"./{text}" if text[0] in "~-" else text


def _lines(settings: list[Setting]) -> Iterator[str]:
    """A section's lines, with the reasons as comments."""
    key = None
    for setting in settings:
        comment = "  # " + re.sub(f"[{CONTROLS}]", " ", setting.reason) if setting.reason else ""
        if isinstance(setting.value, list):
            yield from [f"  {setting.key}:"] * (setting.key != key)
            yield from (f"    - {_scalar(value)}{comment}" for value in setting.value)
        else:
            yield f"  {setting.key}: {_scalar(setting.value)}{comment}"
        key = setting.key


def _scalar(value: str | int | bool) -> str:
    import yaml

    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.fullmatch(r"[\w./][\w./-]*", text):
        return text
    style = "'" if text.isprintable() else '"'
    return yaml.dump(text, default_style=style, allow_unicode=True, width=2**31).strip()
