"""Figures and tables, put through the templates."""

import warnings
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from termtool.base.errors import TermtoolWarning, plural
from termtool.base.progress import track
from termtool.base.version import __version__
from termtool.index.index import Index
from termtool.lexicon.language import language_of
from termtool.lexicon.term_lists import frequent_terms
from termtool.report import documents, fields, topics
from termtool.report.groups import MOST_SINGLY, group_documents
from termtool.report.heat_map import heat_cells
from termtool.report.labels import visible
from termtool.report.options import ReportOptions
from termtool.report.trend import trend_of
from termtool.report.word_map import WordMap, map_of_keywords, map_of_neighbours
from termtool.vectors.model import Matrix
from termtool.vectors.neighbours.options import RECIPE


def rendered(
    index: Index,
    tfidf: Matrix,
    ppmi: Matrix | None,
    chosen: list[topics.Topic],
    by: fields.Division | None,
    options: ReportOptions,
) -> str:
    groups, shown = group_documents(tfidf), fields.shown_fields(index, by)
    language = language_of(index)
    distinctive = documents.Distinctive(index, tfidf, language, options.no_names)
    script = (files(__package__) / "templates" / "table.js").read_text("utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TermtoolWarning)  # the page says why a part is missing
        sections = [
            _section(index, ppmi, topic, by, language)
            for topic in track(chosen, "Describing", len(chosen))
        ]
    return _template().render(
        options=options,
        version=__version__,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other may run
        filters=index.filters,
        layer=index.layer,
        figures=_figures(index),
        frequent=frequent_terms(index, top=15),
        by=by,
        divisions=fields.divisions(shown, by),
        fields=shown,
        other_fields=[name for name in index.fields if name not in [f.name for f in shown]],
        sections=sections,
        language=language,
        window=topics.WINDOW,
        least_together=topics.LEAST_TOGETHER,
        is_adjusted=bool(ppmi and ppmi.adjustment),
        recipe=RECIPE,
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


def _section(
    index: Index,
    ppmi: Matrix | None,
    topic: topics.Topic,
    by: fields.Division | None,
    language: str | None,
) -> dict[str, Any]:
    """All that the page says of one topic. It depends on no other."""
    counts = topic.spans.by_document(index.doc_starts)[index.selected]
    section = {
        "name": topic.name,
        "is_word": topic.word is not None,
        "count": topic.spans.size,
        "docs": int(np.count_nonzero(counts)),
    }
    if not topic.spans.size:
        return section
    word_map: WordMap | str
    if ppmi is None:
        word_map = "the corpus has too few frequent words to compare their contexts"
    elif topic.word is None:
        word_map = map_of_keywords(index, ppmi, topic.spans)
    else:
        word_map = map_of_neighbours(index, ppmi, topic.word)
    unit = "tokens kept" if topic.word is None else "hits"
    return section | {
        "trend": by and trend_of(by, counts, index.doc_lengths[index.selected], unit),
        "strips": topics.strips_of(index, topic.spans),
        "map": word_map,
        "collocates": topics.collocates_of(index, topic, language),
        "lines": topics.lines_of(index, topic),
    }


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
