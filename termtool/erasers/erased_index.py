"""An erased corpus as an index: the selected documents, with a gap for each erased token."""

from pathlib import Path

from termtool.base.errors import DataError
from termtool.erasers.algebra import Eraser
from termtool.erasers.evaluation import as_eraser, kept
from termtool.index.index import Index
from termtool.index.schema import WORD
from termtool.indexing.erased import write_erased
from termtool.parallel.runtime import Runtime
from termtool.patterns.options import MatchOptions
from termtool.store.writer import Output


def build_erased(
    index: Index,
    eraser: Eraser | str,
    output: str | Path,
    *,
    boundary: str | None = None,
    runtime: Runtime | None = None,
    hits: str | None = None,
) -> Index:
    """Write what the eraser keeps. A document that it empties stays; an unselected one goes."""
    eraser, runtime, source = as_eraser(eraser), runtime or Runtime(), index.archive
    options = source.meta["options"] | {
        name: [*source.meta["options"].get(name, []), *added]
        for name, added in (("erasers", [str(eraser)]), ("where", index.stored_filters))
    }
    flags = [part for condition in index.filters for part in ("--where", condition)]
    matching = MatchOptions(boundary=boundary, hits=hits)
    flags += matching.flags() + ([] if index.layer == WORD else ["--layer", index.layer])
    # Each list has a value for every eraser. A file that lacks a list had the last value here.
    for name, value, if_absent in (
        ("eraser_boundaries", boundary, "document"),
        ("eraser_hits", hits, "all"),
        ("eraser_layers", index.layer, WORD),
    ):
        earlier = source.meta["options"].get(name) or [if_absent] * (len(options["erasers"]) - 1)
        options[name] = [*earlier, value]
    target = Output(output, "index", options, source, ["erase", str(eraser), *flags])
    if runtime.reuse and target.is_current():
        return Index(output)
    spans = kept(index, eraser, matching)
    if not spans.size:
        raise DataError(f"the eraser keeps nothing, so {output} was not written; widen it")
    with target.writing() as writer:
        write_erased(writer, index.on_layer(WORD), spans, runtime)
    return Index(output)
