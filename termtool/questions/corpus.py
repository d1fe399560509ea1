"""What a question is put to: the files of one build, each opened when it is first needed.

The module of every question imports this one, so it must import no numpy until then.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from termtool.index.index import Index
    from termtool.parallel.runtime import Runtime
    from termtool.vectors.model import Model

Opened = TypeVar("Opened", "Index", "Model")


class Corpus:
    """The stage files in a `folder`, or one `file` in their place, as with -i."""

    def __init__(
        self,
        folder: Path,
        file: Path | None = None,
        erasers: Mapping[str, str] | None = None,
        runtime: Runtime | None = None,
    ) -> None:
        self._folder, self._file = folder, file
        self.erasers = erasers or {}  # the names that a config gives to expressions
        self.runtime = runtime  # for the questions that can use several workers
        self.opened: list[Path] = []
        self._models: dict[str | None, Model] = {}
        self._given: Model | None = None

    @classmethod
    def of(
        cls,
        source: Index | Model,
        erasers: Mapping[str, str] | None = None,
        runtime: Runtime | None = None,
    ) -> Corpus:
        """An index, a selection of one, or a model, that is open already."""
        from termtool.index.index import Index

        corpus = cls(source.archive.path.parent, None, erasers, runtime)
        if isinstance(source, Index):
            corpus.index = source
        else:
            corpus._given = source
        return corpus

    @cached_property
    def index(self) -> Index:
        from termtool.index.index import Index

        if self._given:
            return self._given.index
        return self._noted(Index(self._file or self._folder / "index.npz"))

    def model(self, kind: str | None, default: str = "ppmi") -> Model:
        """The model of this kind or, if none is chosen, whatever the file is, or the default."""
        if self._given:
            return self._given
        kind = kind or (None if self._file else default)
        if kind not in self._models:
            from termtool.vectors.model import open_model  # most questions need only the index

            kinds = [kind] if kind else []
            path = self._file or self._folder / f"{kind}.npz"
            self._models[kind] = self._noted(open_model(path, *kinds))
        return self._models[kind]

    def _noted(self, opened: Opened) -> Opened:
        from termtool.index.freshness import warn_of_changed_sources

        warn_of_changed_sources(opened.archive)
        self.opened.append(opened.archive.path)
        return opened
