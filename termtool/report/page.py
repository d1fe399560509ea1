"""From an index to the page."""

from importlib.util import find_spec
from pathlib import Path

from termtool.erasers.evaluation import as_eraser, kept
from termtool.errors import DataError, UsageError, missing_extra, warn
from termtool.index.index import Index
from termtool.index.protection import protect_inputs
from termtool.index.spans import Spans
from termtool.parallel.runtime import Runtime
from termtool.report.options import ReportOptions
from termtool.store.scratch import scratch_folder, text_file
from termtool.vectors.model import Matrix
from termtool.vectors.options import PpmiOptions
from termtool.vectors.ppmi import build_ppmi
from termtool.vectors.tfidf import build_tfidf


def write_report(
    index: Index,
    output: str | Path,
    options: ReportOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> None:
    """Write one HTML page that needs no other file and no network."""
    options, output = options or ReportOptions(), Path(output)
    if not (find_spec("jinja2") and find_spec("matplotlib")):
        raise missing_extra("report", "a report")
    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{output} would hold a web page; end its name in .html")
    protect_inputs(output, index.archive.path)
    index.expect_full_scan()
    postings = {word: index.postings(index.find_term(word)) for word in options.word}
    words = {word: Spans.of(found, found + 1) for word, found in postings.items()}
    erasers = {text: kept(index, as_eraser(text, options.names)) for text in options.eraser}

    from termtool.report.rendering import Contents, rendered  # it needs the extra

    with scratch_folder(output) as scratch:
        tfidf = _existing(index, "tfidf") or build_tfidf(
            index, scratch / "tfidf.npz", runtime=runtime
        )
        ppmi = None
        if words or erasers:
            weighting = PpmiOptions(min_count=min([5, *map(len, postings.values())]))
            try:
                ppmi = _existing(index, "ppmi") or build_ppmi(
                    index, scratch / "ppmi.npz", weighting, runtime=runtime
                )
            except DataError as error:
                warn(f"there are no maps, for `termtool ppmi` says: {error}")
        contents = Contents(index, tfidf, ppmi, words, erasers)
        page = rendered(contents, options.title, options.top, options.no_names)
    with text_file(output) as stream:
        stream.write(page)


def _existing(index: Index, kind: str) -> Matrix | None:
    """The user's own matrix beside the index, if it is of these very documents."""
    path = index.archive.path.with_name(f"{kind}.npz")
    if not path.is_file():
        return None
    matrix = Matrix(path)
    made_from = (matrix.archive.meta.get("input") or {}).get("digest")
    same = matrix.kind == kind and made_from == index.archive.meta["digest"]
    return matrix if same and set(matrix.options["where"]) == set(index.filters) else None
