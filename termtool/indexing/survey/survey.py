"""The steps of `init`. Each settles some options, and the next reads the sample with them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from termtool.base.errors import DataError, quoted
from termtool.base.messages import tell, warn
from termtool.indexing.documents.metadata import Metadata, Subject, lone_table
from termtool.indexing.options import IndexOptions
from termtool.indexing.survey import advice
from termtool.indexing.survey.advice import date_formats
from termtool.indexing.survey.columns import id_field, text_field
from termtool.indexing.survey.rules import ELEMENTS, drops, holds_the_text, text_rules
from termtool.indexing.survey.sampling import Sample
from termtool.indexing.survey.settings import Offer, Omission, Setting
from termtool.indexing.survey.sources import (
    folder_above,
    found_in,
    glob_setting,
    misnamed,
    spelt_from,
)
from termtool.indexing.survey.tables import metadata_tables

_MISNAMED = "read as plain text, though it looks like {0}; if it is, end its name in .{0}"


class Survey:
    """The `settings` for a config in the folder `home`. `given` are the user's own options.

    With `accept`, the rules that leave text out are switched on.
    """

    def __init__(
        self, sources: list[Path], home: Path, given: dict[str, Any], accept: bool, scratch: Path
    ) -> None:
        self._accept, self._scratch = accept, scratch
        self._sources, self._home, self._options = sources, home, IndexOptions(**given)
        self.settings = [Setting("index", "sources", [spelt_from(home, s) for s in sources], "")]
        self.questions: list[str] = []
        self._write_out(given)
        self._choose_files()
        self._read(drop=list(ELEMENTS))
        if not self._options.metadata:
            self._choose_metadata()
        if "text_field" not in given:
            self._choose_text_field()
        if holds_the_text(self._sample):
            self._read(drop=())
        sample = self._sample
        self._report(sample)
        self.settings += [*drops(sample), *id_field(sample)]
        self.settings += date_formats(sample, self._options)
        if not self._options.metadata:
            self.settings += advice.year_advice(sample)
        for step in advice.token_advice, text_rules, advice.language_advice, advice.size_advice:
            self.settings += step(sample)
        if accept:
            self.settings = [Setting(*s) if isinstance(s, Omission) else s for s in self.settings]
        for question in self.questions:
            warn(question)

    def _write_out(self, given: dict[str, Any]) -> None:
        for name in given:
            value = getattr(self._options, name)
            if name == "metadata":  # it is read now, so that a fault is met now
                Metadata.named_by(self._options)
                value = [spelt_from(self._home, path) for path in value]
            if not isinstance(value, str):
                value = value[0] if name == "text_field" and len(value) == 1 else list(value)
            self.settings.append(Setting("index", name.replace("_", "-"), value, ""))

    def _read(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        files, self._unfound = found_in(self._sources, self._options, self._scratch)
        self._sample = Sample.of(files, self._options)

    def _choose_files(self) -> None:
        try:
            globs = glob_setting(self._sources, self._options, self._scratch)
        except DataError:  # two files may have one id; any other fault comes up again
            self._options = replace(self._options, root=folder_above(self._sources))
            globs = glob_setting(self._sources, self._options, self._scratch)
            root = spelt_from(self._home, folder_above(self._sources))
            self.settings.append(Setting("index", "root", root, "or two files would have one id"))
        if globs:
            self.settings.append(globs)
            if self._accept or not isinstance(globs, Omission):
                self._options = replace(self._options, glob=globs.value)  # type: ignore[arg-type]

    def _choose_metadata(self) -> None:
        tables, are_rivals = metadata_tables(self._sources, self._sample)
        kind = Offer if are_rivals else Setting
        for table in tables:
            path = spelt_from(self._home, table.path)
            value = [path] if len(tables) > 1 else path
            self.settings.append(kind("index", "metadata", value, table.reason))
        if are_rivals:
            flags = (quoted("--metadata", spelt_from(Path(), table.path)) for table in tables)
            self.questions.append(
                f"which table is the metadata? Run init again with --force and {' or '.join(flags)}"
            )
        if tables:
            self._options = replace(self._options, metadata=[table.path for table in tables])
            if found_in(self._sources, self._options, self._scratch)[0] != self._sample.files:
                self._read()

    def _choose_text_field(self) -> None:
        """Only if the records may be most of the corpus."""
        sample = self._sample
        tables = [file for file in sample.files if file.holds_records]
        largest = max(tables, key=lambda file: file.size, default=None)
        if (
            largest
            and largest.size > sum(excerpt.file.size for excerpt in sample.excerpts)
            and (choice := text_field(largest, self._options))
        ):
            self._read(text_field=choice.likeliest)
            if any(excerpt.records for excerpt in self._sample.excerpts):
                self.settings += choice.settings
                self.questions += filter(None, [choice.question])

    def _report(self, sample: Sample) -> None:
        """Give the warnings that `index` would give of these files."""
        self._unfound.add(sample.skips)
        texts = [
            Subject(each.name, is_file=True) for each in sample.files if not each.holds_records
        ]
        if table := lone_table(sample.files, self._unfound, [texts]):
            self._unfound.withdraw(table.name)
        for name, extension in misnamed(sample):
            self._unfound.caution(name, _MISNAMED.format(extension))
        self._unfound.report()
        for each in sample.warned:
            tell(each)
        if not sample.term_counts:
            raise DataError(
                f"no text was found in {', '.join(map(str, self._sources))}; check the path, or "
                "pass the option that a warning names"
            )
