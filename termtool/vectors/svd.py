"""Dense vectors: with M ≈ U Σ Vᵀ cut to `dims`, a word is its row of U Σ^power.

With contexts added, it is its row of (U + V) Σ^power.
"""

from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, plural
from termtool.base.messages import warn
from termtool.linalg.lanczos import Operator, right_vectors
from termtool.linalg.tiles import Tiles
from termtool.parallel.runtime import Runtime
from termtool.store.writer import Output
from termtool.vectors.model import Matrix, Model, Vectors
from termtool.vectors.stage_options import SvdOptions

_ROUNDING = 1e-5  # of a row's length; a word that keeps less lies outside the dimensions kept


def build_svd(
    matrix: Model,
    output: str | Path,
    options: SvdOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> Vectors:
    """Reduce a PPMI or tf-idf matrix to dense word vectors, and write them to `output`."""
    options, runtime = options or SvdOptions(), runtime or Runtime()
    if not isinstance(matrix, Matrix):
        raise DataError(f"{matrix.archive.path} is already reduced; give a ppmi or tfidf file")
    if options.add_contexts and not (matrix.kind == "ppmi" and "index" in matrix.options):
        raise UsageError(
            "--add-contexts needs PPMI from an index, whose columns are its own words; "
            f"leave it out for {matrix.archive.path}"
        )
    if options.add_contexts and (layer := matrix.options.get("contexts")):
        raise UsageError(
            f"--add-contexts needs a column for each row, and those of {matrix.archive.path} are "
            f"of the layer {layer}; leave it out, or make that file without --contexts"
        )
    if not matrix.archive.meta["summary"]["cells"]:
        remedy = (
            "index more documents, or use --split" if matrix.kind == "tfidf" else "lower --shift"
        )
        raise DataError(f"every weight in {matrix.archive.path} is 0; {remedy}")
    # These two describe the matrix's file, and not the weights that the vectors come from.
    record = {k: value for k, value in matrix.options.items() if k not in ("adjust", "compact")}
    record.update(options.record())
    target = Output(output, "svd", record, matrix.archive, ["svd", *options.flags()])
    if not (runtime.reuse and target.is_current()):
        with target.writing() as writer:
            vectors = _vectors(matrix, options, writer.scratch, runtime)
            writer.add("vectors", vectors)
            writer.add("row_norms", np.sqrt(_squares(vectors, "i")))
            for name in "row_labels", "row_counts", "row_docs":
                writer.add(name, matrix.archive[name])
            writer.summary.update(rows=len(vectors), dimensions=vectors.shape[1])
    return Vectors(output)


def _vectors(matrix: Matrix, options: SvdOptions, scratch: Path, runtime: Runtime) -> Array:
    rows, columns = (Tiles(matrix.cells(prefix), scratch, runtime.jobs) for prefix in ("", "col_"))
    weights = Operator(rows, columns, runtime.jobs)
    right = right_vectors(weights, options.dims, options.seed, scratch, runtime)
    vectors = weights @ right  # U Σ, in which an empty row is exactly 0
    values = np.sqrt(_squares(vectors, "j"))
    if len(values) < options.dims:
        warn(
            f"{matrix.archive.path} has only {plural(len(values), 'dimension')}, so nothing is "
            "reduced; lower --dims for vectors that generalise"
        )
    vectors[np.sqrt(_squares(vectors, "i")) < _ROUNDING * matrix.archive["row_norms"]] = 0
    vectors /= values
    signs = np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1, -1)
    if options.add_contexts:
        vectors += right.reshape(-1, *vectors.shape).sum(axis=0)  # both sides, if they are apart
    vectors *= signs * values**options.power
    return vectors


def _squares(vectors: Array, axis: str) -> Array:
    """The sum of squares of each row (i) or column (j), in float64 but with no such copy."""
    return np.asarray(np.einsum(f"ij,ij->{axis}", vectors, vectors, dtype=np.float64))
