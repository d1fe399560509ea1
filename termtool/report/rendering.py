"""Figures and tables, put through the templates."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from termtool.base.errors import quoted
from termtool.base.messages import held_messages
from termtool.base.progress import track
from termtool.base.version import __version__
from termtool.index.index import Index
from termtool.index.language import language_of
from termtool.index.schema import WORD
from termtool.report import documents
from termtool.report.charts.files import without_folder
from termtool.report.groups import MOST_SINGLY, group_documents
from termtool.report.heat_map import heat_cells
from termtool.report.options import ReportOptions
from termtool.report.overview import Overview
from termtool.report.sections import Sections
from termtool.report.templating import environment
from termtool.report.topics import Topic
from termtool.store.archive import Archive
from termtool.vectors.model import Matrix

_UNSHOWN = ("index", "sources", "token_rule", "where")  # internal, or at the top of the page
# A page is passed on, and these can spell what was meant to be left out, or name a folder.
_PRIVATE = ("exclude", "drop", "split", "ignore", "include", "id_pattern", "tag")


def rendered(
    index: Index,
    tfidf: Matrix,
    ppmi: Matrix | None,
    topics: list[Topic],
    overview: Overview,
    options: ReportOptions,
) -> str:
    groups, filters = group_documents(tfidf), list(map(without_folder, index.filters))
    language = language_of(index.terms, index.term_counts)
    distinctive = documents.Distinctive(index, tfidf, language, options.no_names)
    script = (files(__package__) / "templates" / "table.js").read_text("utf-8")
    sections = Sections(index, ppmi, overview.by, language, options)
    with held_messages():  # the page says why a part is missing
        described = list(map(sections.of, track(topics, "Describing", len(topics))))
    layer = [] if index.layer == WORD else ["--layer", index.layer]
    shown = [field.name for field in overview.fields]
    template = environment().get_template("page.html")
    return template.render(
        **vars(overview),
        options=options,
        version=__version__,
        command=quoted("termtool", "report", *options.flags(filters), *layer),
        inputs=[_origin(each.archive) for each in (index, tfidf, ppmi) if each is not None],
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other may run
        filters=filters,
        layer=index.layer,
        other_fields=[name for name in index.fields if name not in shown],
        sections=described,
        language=language,
        near=sections.near,
        is_adjusted=bool(ppmi and ppmi.adjustment),
        grouped=index.document_count > MOST_SINGLY,
        group_names=documents.group_names(tfidf, groups, distinctive),
        heat=heat_cells(groups.cosines) if len(groups.members) > 1 else None,
        documents=documents.listed_documents(index, tfidf, groups, distinctive, options.top),
    )


def _origin(archive: Archive) -> dict[str, Any]:
    """A file's kind, its digest, and the options that it records."""

    def written(name: str, value: object) -> str:
        if name in _PRIVATE:
            return "(not shown)"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    options = {
        name.replace("_", "-"): written(name, value)
        for name, value in archive.meta["options"].items()
        if value is not False and value not in (None, []) and name not in _UNSHOWN
    }
    return {"kind": archive.kind, "digest": archive.meta["digest"], "options": options}
