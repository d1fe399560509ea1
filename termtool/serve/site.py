"""What is served: the files of one build, and the sets of codes."""

import gc
import os
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from termtool.base.errors import quoted
from termtool.base.messages import held_messages
from termtool.questions.corpus import Corpus
from termtool.questions.question import Question
from termtool.report.overview import Overview
from termtool.serve.codes import Codes
from termtool.serve.stopping import Watch

# Windows cannot replace a file that is open, so there the files are let go of at once.
_IDLE_SECONDS = 1 if sys.platform == "win32" else 300


class Build(Corpus):
    """The stage files as they were at one moment."""

    def __init__(self, folder: Path, erasers: Mapping[str, str]) -> None:
        super().__init__(folder, erasers=erasers)
        self.stamps = _stamps(folder)
        with held_messages() as self.messages:  # as that the sources have changed
            self.index  # noqa: B018

    @cached_property
    def overview(self) -> Overview:
        return Overview.of(self.index)


def _stamps(folder: Path) -> dict[str, tuple[int, int, int]]:
    states = {path.name: os.stat(path) for path in folder.glob("*.npz") if path.exists()}
    return {name: (s.st_ino, s.st_mtime_ns, s.st_size) for name, s in states.items()}


@dataclass(eq=False)
class Site:
    title: str
    folder: Path
    codes: Codes
    erasers: Mapping[str, str] = field(default_factory=dict)
    flags: Sequence[str] = ()  # that lead a command to the same folder and config
    watch: Watch = field(default_factory=Watch)
    _build: Build | None = None
    _last_use: float = 0

    def build(self) -> Build:
        """Today's files. A request that is under way keeps those that it started with."""
        build, self._last_use = self._build, time.monotonic()
        if build is None or build.stamps != _stamps(self.folder):
            build = self._build = Build(self.folder, self.erasers)
        return build

    def forget(self) -> None:
        self._build = None

    def tend(self) -> None:
        """What must be done every so often, by a thread that answers no request."""
        self.watch.stop_overdue()
        is_unused = self.watch.is_idle and time.monotonic() - self._last_use > _IDLE_SECONDS
        if self._build and is_unused:
            self.forget()
            gc.collect()  # earlier answers refer to one another, and to the mapped files

    def command_line(self, question: Question) -> str:
        words = question.flags()
        # A bare command would ask the question that the config has saved.
        bare = ["--no-config"] if not words and Path("termtool.yaml").exists() else []
        place = words.index("--") if "--" in words else len(words)
        return quoted(
            "termtool", question.command, *words[:place], *self.flags, *bare, *words[place:]
        )
