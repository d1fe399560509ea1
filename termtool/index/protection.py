"""Keeping an output from replacing a text or table that the files in use were made from.

Files record no source paths, so a source is known by its contents or by its id.
"""

from pathlib import Path

import numpy as np

from termtool.errors import UsageError
from termtool.index import schema
from termtool.sources.files import fingerprint
from termtool.store.archive import Archive
from termtool.store.labels import Labels
from termtool.store.scratch import refuse_overwrite


def protect_inputs(output: Path, used: Path) -> None:
    if not output.is_file():
        return
    mark = fingerprint(output)
    for archive in Archive(used).chain():
        refuse_overwrite(output, [archive.path])
        is_source = archive.meta["options"].get("counts") == f"{mark:x}"
        if archive.kind == "index" and mark:
            path = output.resolve().as_posix()
            is_source = bool((archive[schema.SOURCE_FINGERPRINTS] == np.uint64(mark)).any()) or any(
                path.endswith(f"/{name}") for name in Labels(archive[schema.FILE_LABELS])
            )
        if is_source:
            raise UsageError(f"{output} is a source of {archive.path}; give -o another name")
