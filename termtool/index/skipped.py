"""The files that `index` has skipped, and why."""

from dataclasses import dataclass

from termtool.base.errors import DataError, plural
from termtool.index import schema
from termtool.index.index import Index
from termtool.store.labels import Labels


@dataclass(frozen=True)
class SkippedFile:
    """A file that was among the sources and is not in the index."""

    file: str
    reason: str


def skipped_files(index: Index) -> list[SkippedFile]:
    """The files that were skipped when the index was made, in the order of their ids."""
    archive = index.archive
    if schema.SKIPPED_LABELS in archive:
        columns = Labels(archive[schema.SKIPPED_LABELS]), Labels(archive[schema.SKIPPED_REASONS])
        return list(map(SkippedFile, *columns))
    if count := archive.meta["summary"].get("skipped"):
        raise DataError(
            f"{archive.path} was made by an earlier release, which skipped {plural(count, 'file')} "
            "and did not store which; make it again with `termtool index`"
        )
    return []
