"""Shared projectors P and a density operator ρ a document: Tr(P_j P_i ρ P_i) = F(E_i >> E_j)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import UsageError, quoted
from termtool.base.limits import MAX_DENSITY_ERASERS, MAX_MIXTURE_BYTES, MAX_RHO_BYTES
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.erasers.algebra import Eraser, is_idempotent
from termtool.erasers.binding import bound_to
from termtool.erasers.density.options import DensityOptions
from termtool.erasers.density.projectors import ProjectorSpace, is_feasible, mixed
from termtool.erasers.evaluation import apply, as_eraser
from termtool.index.index import Index
from termtool.index.metadata.groups import grouped, pooled
from termtool.parallel.runtime import Runtime
from termtool.store.archive import Archive
from termtool.store.labels import Labels, pack
from termtool.store.spool import Spool
from termtool.store.writer import Output, Writer

_BLOCK = 1 << 8  # rows


@dataclass(frozen=True)
class Fit:
    """How well a row's ρ gives its fractions. A row of no tokens has none, and gets None."""

    doc: str
    total: int
    residual: float | None
    commuting_residual: float | None
    feasible: bool | None


class Density:
    """An open density.npz. A row is a document, or a group of them."""

    def __init__(self, path: str | Path) -> None:
        self.archive = Archive(path, "density")
        self.rows = Labels(self.archive["row_labels"])
        self.erasers = list(Labels(self.archive["eraser_labels"]))
        self.projectors = self.archive["projectors"]  # erasers × d × d

    def rho(self, row: int) -> Array:
        """A row's density operator, whether or not the file had room for them all."""
        if "weights" in self.archive:
            return mixed(self.archive["weights"][row], self.archive["states"])
        space = ProjectorSpace.of(len(self.erasers))
        fractions = self.archive["kept"][row] / max(self.archive["total"][row], 1)
        return mixed(space.fit(fractions)[0], space.states)

    def fits(self) -> Iterator[Fit]:
        names = "total", "residual", "commuting_residual", "feasible"
        columns = (self.archive[name].tolist() for name in names)
        for label, total, *fit in zip(self.rows, *columns, strict=True):
            yield Fit(label, total, *fit) if total else Fit(label, 0, None, None, None)


def build_density(
    index: Index,
    expressions: Eraser | str | Iterable[Eraser | str],
    output: str | Path,
    options: DensityOptions | None = None,
    *,
    names: Mapping[str, str] | None = None,
    runtime: Runtime | None = None,
) -> Density:
    """Measure each eraser after each other one, fit the operators, and write them to `output`."""
    options, runtime = options or DensityOptions(), runtime or Runtime()
    listed = [expressions] if isinstance(expressions, Eraser | str) else expressions
    erasers = [as_eraser(expression, names) for expression in listed]
    bound = _checked(index, erasers, options)
    texts = list(map(str, erasers))
    record = {"expressions": texts, **options.record(), "where": index.stored_filters}
    command = ["density", *texts, *options.flags(index.filters)]
    target = Output(output, "density", record, index.archive, command)
    if not (runtime.reuse and target.is_current()):
        labels, total, counts = _measure(index, bound, options)
        kept = counts.T.reshape(-1, len(erasers), len(erasers))
        with target.writing() as writer:
            writer.add("row_labels", labels)
            writer.add("eraser_labels", pack(texts))
            writer.add("kept", kept)
            writer.add("total", total)
            _write_fits(writer, ProjectorSpace.of(len(erasers)), kept, total)
    return Density(output)


def _checked(index: Index, erasers: list[Eraser], options: DensityOptions) -> list[Eraser]:
    """The erasers in the index's own terms, if each can be a projector."""
    if not erasers:
        example = quoted("termtool", "density", "E(king,10)", "E(lord,10)")
        raise UsageError(f"give some erasers, as in: {example}")
    if len(erasers) > MAX_DENSITY_ERASERS:
        raise UsageError(
            f"{len(erasers)} erasers are over the limit of {MAX_DENSITY_ERASERS}, as each one "
            "triples the dimensions; fit fewer at a time, or join some into one with |"
        )
    bound = [bound_to(index, eraser, options) for eraser in erasers]
    for eraser, idempotent in zip(erasers, map(is_idempotent, bound), strict=True):
        if not idempotent:
            raise UsageError(
                f"{eraser} may erase more when it is applied again, so it has no projector; "
                "use plain erasers, their complements and joins, or give its parts one by one"
            )
    return bound


def _measure(
    index: Index, bound: list[Eraser], options: DensityOptions
) -> tuple[Array, Array, Array]:
    """The rows' packed labels, their lengths, and |E_i >> E_j| (k² × rows)."""
    groups = grouped(index, options.by) if options.by else None
    pairs = track(
        (a if a == b else a >> b for a in bound for b in bound), "Measuring", len(bound) ** 2
    )
    alive, chosen = index.survivors(), np.flatnonzero(index.selected)
    counts = np.array([apply(index, p, alive).by_document(index.doc_starts)[chosen] for p in pairs])
    lengths = np.diff(index.doc_starts)[chosen]
    if groups:
        names, places = groups
        sums = pooled(np.vstack([lengths, counts]), places)
        return pack(name or "(none)" for name in names), sums[0], sums[1:]
    if options.total:
        return pack(["(all)"]), lengths.sum(keepdims=True), counts.sum(axis=1, keepdims=True)
    return index.documents.take(chosen).packed, lengths, counts


def _write_fits(writer: Writer, space: ProjectorSpace, kept: Array, total: Array) -> None:
    @lru_cache(1 << 12)  # short passages have the same few counts again and again
    def fit(counts: tuple[int, ...], length: int) -> tuple[Array, float, float, bool]:
        square = np.reshape(counts, kept.shape[1:])
        return *space.fit(square / max(length, 1)), is_feasible(square.tolist(), length)

    rows, size = len(total), space.states.shape[1]
    with_mixtures = rows * len(space.states) * 8 <= MAX_MIXTURE_BYTES
    if not with_mixtures:
        warn(
            f"the operators of {rows:,} rows would take over {MAX_MIXTURE_BYTES / 1e9:g} GB, so "
            "the file has only their counts and fits; to keep them, use --by, --where or fewer "
            "erasers"
        )
    spool, verdicts = Spool(writer.scratch, "<f8"), np.zeros((3, rows))
    blocks = [slice(first, first + _BLOCK) for first in range(0, rows, _BLOCK)]
    for block in track(blocks, "Fitting", len(blocks)):
        counts = map(tuple, kept.reshape(rows, -1)[block].tolist())
        mixtures, *columns = zip(*map(fit, counts, total[block].tolist()), strict=True)
        if with_mixtures:
            spool.append(np.array(mixtures))
        verdicts[:, block] = columns
    writer.add("residual", verdicts[0])
    writer.add("commuting_residual", verdicts[1])
    writer.add("feasible", verdicts[2].astype(bool))
    writer.add("projectors", space.projectors)
    writer.add("states", space.states)
    if with_mixtures:
        weights = spool.mapped().reshape(rows, -1)
        writer.add("weights", weights)
        if rows * size * size * 8 <= MAX_RHO_BYTES:
            writer.add("rho", np.array([mixed(mixture, space.states) for mixture in weights]))
    writer.summary.update(rows=rows, erasers=len(space.projectors), dimensions=size)
