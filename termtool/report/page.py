"""From an index to the page."""

from importlib.util import find_spec
from pathlib import Path

from termtool.base.errors import UsageError, missing_extra
from termtool.base.messages import held_messages
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.origins import protect
from termtool.parallel.runtime import Runtime
from termtool.report.options import ReportOptions
from termtool.report.overview import Overview
from termtool.store.archive import Archive
from termtool.store.scratch import scratch_folder, text_file
from termtool.vectors.counting.counts import NoTermsLeft
from termtool.vectors.model import Matrix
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
    from termtool.report.rendering import rendered  # these need the extra
    from termtool.report.topics import topics_of

    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{output} would hold a web page; end its name in .html")
    protect(output, [index.archive.path])
    index.require_documents()
    topics, overview = topics_of(index, options), Overview.of(index, options.by)

    with scratch_folder(output) as scratch:
        tfidf = _existing(index, "tfidf") or build_tfidf(
            index, scratch / "tfidf.npz", runtime=runtime
        )
        has_maps = any(topic.kind != "Pattern" for topic in topics)
        ppmi = _ppmi(index, scratch, runtime) if has_maps else None
        page = rendered(index, tfidf, ppmi, topics, overview, options)
    with text_file(output, [index.archive.path]) as stream:
        stream.write(page)


def _ppmi(index: Index, scratch: Path, runtime: Runtime | None) -> Matrix | None:
    """None if the corpus is too small to have one, as the page then says."""
    if existing := _existing(index, "ppmi"):
        return existing
    with held_messages():  # their remedies are flags of `ppmi`
        try:
            return build_ppmi(index, scratch / "ppmi.npz", runtime=runtime)
        except NoTermsLeft:
            return None


def _existing(index: Index, kind: str) -> Matrix | None:
    """The user's own matrix beside the index, if it is of these very documents and this layer."""
    path = index.archive.path.with_name(f"{kind}.npz")
    if not path.is_file():
        return None
    matrix = Matrix(Archive(path, stale_ok=True))
    made_from = (matrix.archive.meta.get("input") or {}).get("digest")
    same = (
        matrix.kind == kind
        and made_from == index.archive.meta["digest"]
        and set(matrix.options["where"]) == set(index.stored_filters)
        and matrix.options.get("layer", schema.WORD) == index.layer
    )
    return matrix if same else None
