"""Where the inputs of a folder's stage files lie.

A stage file records no path, so that its bytes do not depend on where the sources are. The paths
go into .termtool-inputs beside it, relative to that folder, so a project can be moved as a whole.
Lines are only ever appended, which is safe for two runs at once. Each is one of these:

    {"stage": "index.npz", "sources": ["../texts"]}     a stage's paths in a role; the last holds
    {"gone": "../old.csv"}                              that input was deleted, and its name is free
    ../meta.csv                                         an input, as release 1.1.0 wrote it
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from termtool.store.scratch import relative_path

LEDGER = ".termtool-inputs"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._stages: dict[str, dict[str, list[str]]] = {}
        self._gone: set[str] = set()
        self._ever: set[str] = set()
        with suppress(OSError):
            for line in (folder / LEDGER).read_text("utf-8", "surrogateescape").splitlines():
                self._read(line)

    def _read(self, line: str) -> None:
        entry: dict[str, Any]
        try:
            entry = json.loads(line) if line.startswith("{") else {"stage": "", "files": [line]}
            if "gone" in entry:
                self._gone.add(entry["gone"])
                self._ever.discard(entry["gone"])
                return
            self._stages.setdefault(entry.pop("stage"), {}).update(entry)
            names = {name for role in entry.values() for name in role}
        except (ValueError, KeyError, TypeError):  # a kill has cut the line short
            return
        self._ever |= names
        self._gone = set() if "bases" in entry else self._gone - names

    def paths(self, stage: Path, role: str) -> list[Path]:
        """The paths that a stage file last had in a role, such as "sources"."""
        names = self._stages.get(stage.name, {}).get(role, [])
        return [Path(os.path.normpath(self.folder / name)) for name in names]

    def has_read(self, path: Path) -> bool:
        """Whether a stage has read the file that is now at this path, edited since or not."""
        return relative_path(path, self.folder) in self._ever

    def is_free(self, path: Path) -> bool:
        return relative_path(path, self.folder) in self._gone

    def record(self, stage: Path, **roles: Iterable[str | Path]) -> None:
        known = self._stages.get(stage.name, {})
        news = {}
        for role, paths in roles.items():
            names = [relative_path(Path(path), self.folder) for path in paths if str(path) != "-"]
            if names != known.get(role, []) or (names and self._gone):
                news[role] = names
        if news:
            self._append({"stage": stage.name, **news})

    def free(self, path: Path) -> None:
        self._append({"gone": relative_path(path, self.folder)})

    def _append(self, entry: object) -> None:
        # An up-to-date stage may be in a folder that is read-only.
        with suppress(OSError), open(self.folder / LEDGER, "a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


def keep_newer(stage: Path, inputs: Iterable[str | Path]) -> None:
    """Make a stage file that was up to date no older than its inputs, as `make` expects."""
    newest = 0
    for path in inputs:
        with suppress(OSError):
            newest = max(newest, os.stat(path).st_mtime_ns)
    with suppress(OSError):
        if newest > stage.stat().st_mtime_ns:
            stage.touch()
            if newest > stage.stat().st_mtime_ns:  # the input is dated in the future
                os.utime(stage, ns=(newest, newest))
