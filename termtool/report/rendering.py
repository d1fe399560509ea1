"""Figures and tables, put through the templates."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from termtool.base.errors import plural
from termtool.base.messages import held_messages
from termtool.base.progress import track
from termtool.base.version import __version__
from termtool.index.index import Index
from termtool.index.language import language_of
from termtool.questions.corpus import Corpus
from termtool.questions.counts.terms import Terms
from termtool.report import documents, fields
from termtool.report.groups import MOST_SINGLY, group_documents
from termtool.report.heat_map import heat_cells
from termtool.report.labels import visible
from termtool.report.options import ReportOptions
from termtool.report.sections import Sections
from termtool.report.topics import Topic
from termtool.store.archive import Archive
from termtool.vectors.model import Matrix

_UNSHOWN = ("index", "sources", "token_rule", "where")  # internal, or at the top of the page


def rendered(
    index: Index,
    tfidf: Matrix,
    ppmi: Matrix | None,
    topics: list[Topic],
    by: fields.Division | None,
    options: ReportOptions,
    command: str,
) -> str:
    groups, shown = group_documents(tfidf), fields.shown_fields(index, by)
    language = language_of(index.terms, index.term_counts)
    distinctive = documents.Distinctive(index, tfidf, language, options.no_names)
    script = (files(__package__) / "templates" / "table.js").read_text("utf-8")
    sections = Sections(index, ppmi, by, language, options)
    with held_messages():  # the page says why a part is missing
        described = list(map(sections.of, track(topics, "Describing", len(topics))))
    return _template().render(
        options=options,
        version=__version__,
        command=command,
        inputs=[_origin(each.archive) for each in (index, tfidf, ppmi) if each is not None],
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other may run
        filters=index.filters,
        layer=index.layer,
        figures=_figures(index),
        frequent=list(Terms(top=15).answer(Corpus.of(index)).rows),
        by=by,
        divisions=fields.divisions(shown, by),
        fields=shown,
        other_fields=[name for name in index.fields if name not in [f.name for f in shown]],
        sections=described,
        language=language,
        near=sections.near,
        is_adjusted=bool(ppmi and ppmi.adjustment),
        grouped=index.document_count > MOST_SINGLY,
        group_names=documents.group_names(tfidf, groups, distinctive),
        heat=heat_cells(groups.cosines) if len(groups.members) > 1 else None,
        documents=documents.listed_documents(index, tfidf, groups, distinctive, options.top),
    )


def _figures(index: Index) -> dict[str, int]:
    lengths = index.doc_lengths[index.selected]
    return {
        "documents": len(lengths),
        "tokens": int(lengths.sum()),
        "terms": int(np.count_nonzero(index.term_counts)),
        "terms used once": int(np.count_nonzero(index.term_counts == 1)),
        "tokens in the median document": round(np.median(lengths)),
    }


def _origin(archive: Archive) -> dict[str, Any]:
    """A file's kind, its digest, and the options that it records."""
    options = {
        name.replace("_", "-"): value
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False)
        for name, value in archive.meta["options"].items()
        if value is not False and value not in (None, []) and name not in _UNSHOWN
    }
    return {"kind": archive.kind, "digest": archive.meta["digest"], "options": options}


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("termtool.report"),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "plural": plural,
        "fixed": lambda number, digits=1: f"{number:,.{digits}f}",
        "value": lambda text: "no value" if text is None else text.replace("\n", " + "),
    }
    return environment.get_template("page.html")


def _shown(value: Any) -> Any:
    """What a template prints for a value. Anything but Markup is then escaped."""
    if type(value) is int:
        return f"{value:,}"
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
