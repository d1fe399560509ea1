"""An erased corpus as an index: the selected documents, with a gap for each erased token."""

from pathlib import Path

from termtool.base.errors import DataError
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import as_eraser, kept
from termtool.index.building.erased import write_erased
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.store.writer import Output


def build_erased(
    index: Index,
    eraser: Eraser | str,
    output: str | Path,
    *,
    boundary: str = "document",
    runtime: Runtime | None = None,
) -> Index:
    """Write what the eraser keeps. A document that it empties stays; an unselected one goes."""
    eraser, runtime, source = as_eraser(eraser), runtime or Runtime(), index.archive
    options = source.meta["options"] | {
        name: [*source.meta["options"].get(name, []), *added]
        for name, added in (("erasers", [str(eraser)]), ("where", index.stored_filters))
    }
    # Each eraser's boundary is recorded only once one of them is not the default.
    earlier = source.meta["options"].get("eraser_boundaries", [])
    if earlier or boundary != "document":
        defaults = ["document"] * (len(options["erasers"]) - 1)
        options["eraser_boundaries"] = [*(earlier or defaults), boundary]
    flags = [part for condition in index.filters for part in ("--where", condition)]
    flags += [] if boundary == "document" else ["--boundary", boundary]
    target = Output(output, "index", options, source, ["erase", str(eraser), *flags])
    if runtime.reuse and target.is_current():
        return Index(output)
    spans = kept(index, eraser, boundary)
    if not spans.size:
        raise DataError(f"the eraser keeps nothing, so {output} was not written; widen it")
    with target.writing() as writer:
        write_erased(writer, index, spans, runtime)
    return Index(output)
