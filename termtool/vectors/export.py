"""Matrices and vectors as text for other programs: TSV, Matrix Market and word2vec."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import CONTROLS
from termtool.base.errors import DataError, UsageError, listing
from termtool.base.limits import MAX_DIMS
from termtool.base.messages import warn
from termtool.base.progress import track
from termtool.index.index import Index
from termtool.index.origins import protect
from termtool.linalg.sparse import Sparse
from termtool.store.archive import Archive
from termtool.store.scratch import replacing, scratch_folder, text_file
from termtool.vectors.model import Matrix, Model, Vectors

FORMATS = {".tsv": "tsv", ".mtx": "mtx", ".vec": "word2vec"}
_WEIGHT = "%.9g"  # the digits that give any float32 back exactly


@dataclass(frozen=True)
class _Grid:
    rows: list[str]
    columns: list[str]
    cells: Sparse | Array
    header: tuple[str, ...]  # of its TSV
    number: str = _WEIGHT


def open_exportable(path: str | Path, *where: str) -> Index | Model:
    """An index, narrowed by these filters, or a tfidf, ppmi or svd file."""
    archive = Archive(path, "svd", "ppmi", "tfidf", "index")
    if archive.kind == "index":
        return Index(archive).where(*where)
    if where:
        raise UsageError(f"--where narrows an index; give it to the stage that makes {path}")
    return Vectors(archive) if archive.kind == "svd" else Matrix(archive)


def export(source: Index | Model, output: str | Path, to: str | None = None) -> list[Path]:
    """Write a model's weights, or an index's counts, and return the files written.

    `to` is tsv, mtx or word2vec; by default, what the extension says.
    """
    output = Path(output)
    if output.suffix.lower() in (".npz", ".gz", ".bz2", ".zip", ".bin", ".csv", ".xlsx"):
        raise UsageError(f"{output} would not be what its name says; end it in .tsv, .mtx or .vec")
    if not (to := to or FORMATS.get(output.suffix.lower())):
        raise UsageError(f"end {output} in .tsv, .mtx or .vec, or choose a format with --to")
    labels = [output.with_suffix(f".{side}.txt") for side in ("rows", "columns") if to == "mtx"]
    for path in output, *labels:
        protect(path, [source.archive.path])
    if to == "mtx":
        _write_matrix_market(_grid(source), output, labels, [source.archive.path])
    else:
        text = export_text(source, to)
        with text_file(output, [source.archive.path]) as stream:
            stream.writelines(text)
    return [output, *labels]


def export_text(source: Index | Model, to: str) -> Iterator[str]:
    """The same as a stream of whole lines, for the formats that are a single file."""
    if to == "mtx":
        raise UsageError("Matrix Market comes with two files of labels, so it needs -o NAME.mtx")
    if to not in FORMATS.values():
        raise UsageError(f"--to is one of {', '.join(FORMATS.values())}")
    return _tsv(_grid(source)) if to == "tsv" else _word2vec(_grid(source))


def _grid(source: Index | Model) -> _Grid:
    source.archive.verify()
    if isinstance(source, Index):
        terms, documents = np.flatnonzero(source.term_counts), np.flatnonzero(source.selected)
        counts = source.term_documents(0, len(source.terms)).take(terms).to_scipy()[:, documents]
        labels = list(source.terms.take(terms)), list(source.documents.take(documents))
        return _Grid(*labels, Sparse.from_scipy(counts), ("term", "doc", "count"), "%d")
    if isinstance(source, Matrix):
        header = "term", "doc" if source.kind == "tfidf" else "context", "weight"
        return _Grid(list(source.terms), list(source.columns), source.cells(), header)
    assert isinstance(source, Vectors)
    columns = [f"d{number + 1}" for number in range(source.vectors.shape[1])]
    return _Grid(list(source.terms), columns, source.vectors, ("term", *columns))


def _escaped(labels: list[str]) -> list[str]:
    """As in every TSV of termtool's: a tab is \\t, a line end \\n and a backslash \\\\."""
    special = re.compile(f"[\\\\{CONTROLS}]")
    return [special.sub(lambda match: ascii(match[0])[1:-1], label) for label in labels]


def _tsv(grid: _Grid) -> Iterator[str]:
    yield "\t".join(grid.header) + "\n"
    if not isinstance(grid.cells, Sparse):
        yield from _dense_lines(grid, _escaped(grid.rows), "\t")
        return
    columns = np.array(_escaped(grid.columns), object)
    for row, label in enumerate(track(_escaped(grid.rows), "Exporting", len(grid.rows))):
        indices, values = grid.cells.row(row)
        line = f"{label.replace('%', '%%')}\t%s\t{grid.number}\n"
        yield line * len(values) % tuple(np.column_stack((columns[indices], values)).flat)


def _word2vec(grid: _Grid) -> Iterator[str]:
    if len(grid.columns) > MAX_DIMS:
        raise DataError(
            f"word2vec text spells out every 0, and {len(grid.columns):,} columns are over its "
            f"limit of {MAX_DIMS:,}; reduce them with `termtool svd`, or use --to mtx"
        )
    words = [re.sub(f"[\\s{CONTROLS}]", "_", label) for label in grid.rows]
    if clashes := [word for word, count in Counter(words).items() if count > 1]:
        raise DataError(
            f"word2vec text has _ for a space, which would repeat {listing(clashes)}; use --to tsv"
        )
    if changed := [word for word, label in zip(words, grid.rows, strict=True) if word != label]:
        warn(f"word2vec text has _ for a space or control character, as in {listing(changed, 3)}")
    yield f"{len(words)} {len(grid.columns)}\n"
    yield from _dense_lines(grid, words, " ")


def _dense_lines(grid: _Grid, labels: list[str], separator: str) -> Iterator[str]:
    cells, line = grid.cells, (separator + grid.number) * len(grid.columns) + "\n"
    for row, label in enumerate(track(labels, "Exporting", len(labels))):
        values = cells.dense_row(row) if isinstance(cells, Sparse) else cells[row]
        yield label + line % tuple(values.tolist())


def _write_matrix_market(grid: _Grid, output: Path, labels: list[Path], read: list[Path]) -> None:
    from scipy.io import mmwrite

    with ExitStack() as stack:  # no file is replaced until all three are written
        for path, names in zip(labels, (grid.rows, grid.columns), strict=True):
            stack.enter_context(text_file(path, read)).writelines(f"{n}\n" for n in _escaped(names))
        file = stack.enter_context(
            replacing(output, stack.enter_context(scratch_folder(output)), read)
        )
        cells = grid.cells.to_scipy() if isinstance(grid.cells, Sparse) else grid.cells
        mmwrite(file, cells, symmetry="general")  # type: ignore[arg-type]  # it takes a stream too
