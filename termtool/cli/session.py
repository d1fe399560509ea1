"""One command's shared options, and the files and streams that they stand for."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from termtool.base.errors import DataError, UsageError, listing, quoted
from termtool.base.messages import listener
from termtool.cli.config import Config
from termtool.cli.group import KINDS
from termtool.cli.render import console
from termtool.cli.render import rows as output
from termtool.questions.formats import NO_CHART, column_name, text_lines

if TYPE_CHECKING:
    from termtool.cli.render.table import Layout
    from termtool.index.index import Index
    from termtool.parallel.runtime import Runtime
    from termtool.questions.corpus import Corpus
    from termtool.questions.question import Answer, Question
    from termtool.vectors.counting.count_table import CountTable


@dataclass(eq=False, repr=False)
class Session:
    dir: Path
    config: Config
    quiet: bool
    paths: list[Path]  # the command's other path arguments, which -o must spare
    typed: frozenset[str]  # the parameters that come from the command line itself
    reuse: bool  # `run` keeps outputs that are current
    input: Path | None = None
    output: Path | None = None
    where: tuple[str, ...] = ()
    layer: str | None = None
    format: str | None = None
    no_header: bool = False
    jobs: int | None = None
    memory: int | None = None  # only a command that can use workers has it
    scheduler: str | None = None
    text: str | None = None
    _question: Question | None = None  # the last that was asked
    _columns: Collection[str] = ()  # of rows that can be made again, unlike a person's codes
    _used: list[Path] = field(default_factory=list)

    def target(self, kind: str) -> Path:
        return self.output or self.dir / f"{kind}.npz"

    def stage_file(self, name: Path) -> Path:
        """A FILE argument: a path or, failing that, `ppmi` or `ppmi.npz` in --dir."""
        inside = self.dir / (name if name.suffix else f"{name}.npz")
        if str(name) in KINDS and not name.is_file() and not inside.exists():
            raise DataError(
                f"{inside} does not exist; make it with `termtool {name}`, or point --dir at it"
            )
        return inside if not name.is_file() and inside.is_file() else name

    def uses(self, *paths: Path) -> None:
        """Note files that the command reads by itself, so that -o spares them and their sources."""
        self._used += paths

    @property
    def runtime(self) -> Runtime:
        from termtool.parallel.runtime import Runtime, usable_cores

        jobs = self.jobs or usable_cores()
        return Runtime(
            jobs=jobs, memory=self.memory or 1 << 30, scheduler=self.scheduler, reuse=self.reuse
        )

    @cached_property
    def corpus(self) -> Corpus:
        """The files of -i or --dir, or the one document of --text."""
        from termtool.questions.corpus import Corpus

        runtime = self.runtime if self.memory else None
        if self.text is None:
            return Corpus(self.dir, self.input, self.config.erasers, runtime)
        from termtool.indexing.transient import index_text
        from termtool.sources.decoding import read_whole

        text = read_whole(sys.stdin.buffer, "stdin") if self.text == "-" else os.fsencode(self.text)
        return Corpus.of(index_text(text), self.config.erasers, runtime)

    def ask(self, question: Question) -> Answer:
        """The answer, whose messages go to stderr as they come."""
        from termtool.questions.question import HitsQuestion, ask

        if isinstance(question, HitsQuestion) and str(question.from_file) == "-":
            from termtool.sources.decoding import read_whole

            question = replace(question, piped_hits=read_whole(sys.stdin.buffer, "stdin"))
        self._question = question
        return ask(question, self.corpus, listener.get(), opens_files=True)

    def show(self, answer: Answer, layout: Layout | None = None) -> None:
        """Print the rows as they come, or write them to -o. A table is drawn by the `layout`."""
        if self.output and self._question and self.row_format == "chart":
            self.protect(self.output)
            output.write_chart(self.output, self._question, answer, self.corpus)
            self.say(f"wrote {self.output}")
        else:
            self.emit(answer.row_type, answer.rows, layout)

    def index(self) -> Index:
        """For a stage: the index, narrowed by --where, on the layer of --layer."""
        index = self.corpus.index
        return index.where(*self.where).on_layer(self.layer or index.layer)

    def index_or_counts(self, table: Path | None) -> Index | CountTable:
        from termtool.vectors.counting.count_table import read_counts

        return read_counts(table) if table else self.index()

    def say(self, message: str) -> None:
        if not self.quiet:
            console.tell(message)

    @contextmanager
    def stage(self, kind: str, sources: Collection[Path] = ()) -> Iterator[Path]:
        """Gives the file to write, and afterwards says what it holds.

        The command's path arguments are noted as inputs, but for `sources`, which an index knows.
        """
        from termtool.store.archive import Archive
        from termtool.store.ledger import Ledger, keep_newer

        path = self.target(kind)
        before = path.stat().st_ino if path.exists() else None
        yield path
        files, config = sorted({*self.paths} - {*sources}), [*filter(None, [self.config.path])]
        Ledger(path.resolve().parent).record(path, arguments=files, config=config)
        keep_newer(path, [*files, *config])
        summary = Archive(path).meta["summary"]
        figures = ", ".join(
            f"{count:,} {name.removesuffix('s') if count == 1 else name}"
            for name, count in summary.items()
            if count
        )
        self.say(f"{path}{' is up to date' if path.stat().st_ino == before else ''}: {figures}")

    @property
    def row_format(self) -> str:
        """--format, or what -o's extension says, or what suits stdout."""
        if self.output and self.output.suffix.lower() == ".npz":
            return "npz"
        if output.is_chart(self.output):
            return "chart"
        if self.output and self.output.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise UsageError(
                f"{self.output} would hold text, and no workbook; end its name in .csv or .tsv"
            )
        if self.format or not self.output:
            return self.format or ("table" if sys.stdout.isatty() else "tsv")
        if (extension := self.output.suffix.lower()[1:]) in ("tsv", "csv", "jsonl"):
            return extension
        raise UsageError(
            f"end {self.output} in .tsv, .csv, .jsonl or .npz, or for a chart in .svg, .png or "
            ".pdf; or choose a --format"
        )

    @property
    def on_screen(self) -> bool:
        return self.row_format == "table" and not self.output and sys.stdout.isatty()

    def emit(self, row_type: type, rows: Iterable[Any], layout: Layout | None = None) -> None:
        """Print dataclass rows as they come, or write them to -o."""
        format = self.row_format
        if format == "chart":
            raise UsageError(NO_CHART)
        if not getattr(self._question, "from_file", None):
            self._columns = [column_name(column) for column in fields(row_type)]
        if self.output and format == "npz":
            output.write_npz(self.output, row_type, rows, self.corpus.opened)
            return
        rows, header, in_file = iter(rows), not self.no_header, bool(self.output)
        rows = chain(list(islice(rows, 1)), rows)  # a refusal comes before any header
        if format == "table":
            from termtool.cli.render import table

            self.emit_lines(table.lines(row_type, rows, header, layout, fit=not in_file))
        else:
            with self.stream() as stream:
                stream.writelines(text_lines(format, row_type, rows, header, in_file))

    def emit_lines(self, lines: Iterable[str]) -> None:
        """The same for text that is not rows. Marked text is highlighted on a terminal."""
        with self.stream() as stream:
            output.write_lines(stream, lines)

    def protect(self, path: Path) -> None:
        """Refuse to write over an input of this command or of a stage, or a person's codes."""
        from termtool.index.origins import protect
        from termtool.store.scratch import refuse_overwrite

        inputs = [*self.paths, self.input, *self.config.inputs(), "/dev/stdin"]
        refuse_overwrite(path, filter(None, inputs))
        protect(path, [*self._used, *self.corpus.opened, *self.dir.glob("*.npz")])
        if path.is_file():
            from termtool.questions.lines.coded import code_columns

            if codes := code_columns(path, self.corpus, self._columns):
                raise UsageError(
                    f"{path} holds codes, in the column {listing(codes)}; give -o another name, "
                    "or delete it first"
                )

    def refuse_another_project(self) -> None:
        """A config with no `dir` shares termtool-out with whatever else is run from this folder."""
        config, index = self.config, self.dir / "index.npz"
        own = [
            path for each in config.sections.get("index", ()) for path in each.get("sources", ())
        ]
        if not (config.path and own) or config.dir or self.input or "dir" in self.typed:
            return
        from termtool.store.ledger import Ledger
        from termtool.store.scratch import relative_path

        ledger = Ledger(self.dir)
        theirs = ledger.paths(index, "sources")
        is_ours = config.path.resolve() in ledger.paths(index, "config")
        if theirs and not is_ours and not {*theirs} <= {path.resolve() for path in own}:
            raise UsageError(
                f"{index} was made from {listing([relative_path(path, Path()) for path in theirs])}"
                f", not from the sources of {config.path}; give that config a folder of its own, "
                f"with the line `dir: termtool-out/{config.path.stem}`, and use "
                f"`termtool run {quoted(config.path)}`"
            )

    @contextmanager
    def stream(self) -> Iterator[TextIO]:
        """stdout, or the file of -o, which appears only once it is whole."""
        if not self.output:
            yield sys.stdout
            return
        from termtool.store.scratch import text_file

        self.protect(self.output)
        with text_file(self.output, [*self._used, *self.corpus.opened]) as stream:
            yield stream
