"""Where the inputs of a folder's stage files lie.

A stage file records no path, so that its bytes do not depend on where the sources are. The paths
go into .termtool-inputs beside it, relative to that folder, so a project can be moved as a whole.
Lines are only ever appended, which is safe for two runs at once. Each gives a stage's paths in some
roles, and the last for a role holds:

    {"stage": "index.npz", "sources": ["../texts"], "config": ["../termtool.yaml"]}
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from termtool.store.scratch import relative_path

LEDGER = ".termtool-inputs"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._stages: dict[str, dict[str, list[str]]] = {}
        with suppress(OSError):
            for line in (folder / LEDGER).read_bytes().splitlines():
                with suppress(ValueError, KeyError, TypeError, AttributeError):  # it was cut short
                    entry = json.loads(line)
                    self._stages.setdefault(entry.pop("stage"), {}).update(entry)

    def paths(self, stage: Path, *roles: str) -> list[Path]:
        """The paths that a stage file has in these roles, such as "sources"."""
        known = self._stages.get(stage.name, {})
        names = (name for role in roles for name in known.get(role, ()))
        return [Path(os.path.normpath(self.folder / name)) for name in names]

    def record(self, stage: Path, **roles: Iterable[str | Path]) -> None:
        known, news = self._stages.get(stage.name, {}), {}
        for role, paths in roles.items():
            names = [relative_path(Path(path), self.folder) for path in paths if str(path) != "-"]
            if names != known.get(role, []):
                news[role] = names
        if news:
            with suppress(OSError):  # an up-to-date stage may be in a folder that is read-only
                opener = partial(os.open, mode=stage.stat().st_mode & 0o666 | 0o600)
                with open(self.folder / LEDGER, "a", encoding="utf-8", opener=opener) as file:
                    file.write(json.dumps({"stage": stage.name, **news}) + "\n")


def keep_newer(stage: Path, inputs: Iterable[str | Path], newest: int = 0) -> None:
    """Make a stage file that was up to date no older than its inputs, as `make` expects.

    `newest` is the latest time of any others, in nanoseconds.
    """
    for path in inputs:
        with suppress(OSError):
            newest = max(newest, os.stat(path).st_mtime_ns)
    with suppress(OSError):
        if newest > stage.stat().st_mtime_ns:
            stage.touch()
            if newest > stage.stat().st_mtime_ns:  # the input is dated in the future
                os.utime(stage, ns=(newest, newest))
