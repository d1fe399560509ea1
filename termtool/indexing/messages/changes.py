"""Which files have been added, changed and removed since an index was made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError, plural
from termtool.index import schema
from termtool.sources.files import SourceFile
from termtool.sources.skips import Skips
from termtool.store.archive import Archive
from termtool.store.labels import Labels


class Changes(NamedTuple):
    added: int
    changed: int
    removed: int
    skipped: int  # these are still there, but no longer read

    def __str__(self) -> str:
        added = plural(self.added, "file")
        skipped = f"; {self.skipped:,} newly skipped" if self.skipped else ""
        return f"{added} added, {self.changed:,} changed and {self.removed:,} removed{skipped}"


def changes_since(
    earlier: Path, files: Sequence[SourceFile], marks: Mapping[str, int], skips: Skips
) -> Changes | None:
    """`marks` are the fingerprints, by path. None if there is no earlier index to compare with.

    An index has one fingerprint for a whole .zip archive, so that counts as one changed file.
    """
    try:
        with Archive(earlier, "index") as archive:
            names = list(Labels(archive[schema.FILE_LABELS]))
            old_marks = archive[schema.SOURCE_FINGERPRINTS].tolist()
    except DataError:
        return None
    old_names, any_old_mark = set(names), set(old_marks)
    kept = [file for file in files if file.name in old_names]
    if any(file.member for file in files) or any(".zip/" in name.lower() for name in names):
        changed = {file.path for file in kept if marks[file.path] not in any_old_mark}
    else:
        mark_of = dict(zip(names, old_marks, strict=False))  # those of the tables come last
        changed = {file.path for file in kept if marks[file.path] != mark_of.get(file.name)}
    gone = old_names.difference(file.name for file in kept)
    skipped = gone.intersection(name for name, _ in skips.pairs())
    return Changes(len(files) - len(kept), len(changed), len(gone - skipped), len(skipped))
