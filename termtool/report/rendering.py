"""Figures and tables, put through the template."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jinja2
from markupsafe import Markup

from termtool.errors import plural
from termtool.index.index import Index
from termtool.index.spans import Spans
from termtool.lexicon.term_lists import frequent_terms
from termtool.marked import Marked
from termtool.report import figures, overview, topics
from termtool.report.groups import MOST_SINGLY, group_documents
from termtool.report.labels import visible
from termtool.vectors.model import Matrix
from termtool.version import __version__


@dataclass(frozen=True)
class Contents:
    index: Index
    tfidf: Matrix
    ppmi: Matrix | None
    words: dict[str, Spans]
    erasers: dict[str, Spans]


def rendered(contents: Contents, title: str, top: int, no_names: bool) -> str:
    index, groups = contents.index, group_documents(contents.tfidf)
    sections = overview.sections(index, contents.tfidf, groups, top, no_names)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("termtool.report", "."),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["plural"] = plural
    with figures.drawing():
        names = [section.name for section in sections]
        return environment.get_template("page.html").render(
            title=title,
            version=__version__,
            filters=index.filters,
            figures=overview.figures_of(index),
            divisions=overview.divisions(index),
            frequent=frequent_terms(index, top=15),
            grouped=index.selected.sum() > MOST_SINGLY,
            heat_map=figures.heat_map(groups.cosines, names) if len(names) > 1 else None,
            sections=sections,
            no_names=no_names,
            ppmi=contents.ppmi and contents.ppmi.options,
            topics=[
                _topic(contents, name, spans, is_word)
                for chosen, is_word in ((contents.words, True), (contents.erasers, False))
                for name, spans in chosen.items()
            ],
        )


def _topic(contents: Contents, name: str, spans: Spans, is_word: bool) -> dict[str, Any]:
    index, ppmi = contents.index, contents.ppmi
    spread = topics.spread_of(index, spans)
    company = ppmi and (
        topics.neighbours(ppmi, name) if is_word else topics.kept_keywords(index, ppmi, spans)
    )
    return {
        "name": name,
        "is_word": is_word,
        "spread": spread,
        "strips": figures.strips(spread) if spread.tokens else None,
        "company": company,
        "map": company and figures.word_map(company, centred=is_word),
    }


def _shown(value: Any) -> Any:
    """What the template prints for a value. Anything but Markup is then escaped."""
    if isinstance(value, Marked):
        text, cuts = visible(value), [0, *(cut for mark in value.marks for cut in mark), None]
        parts = [text[start:end] for start, end in pairwise(cuts)]
        marked = Markup("<mark>{}</mark>")
        return Markup().join(marked.format(part) if n % 2 else part for n, part in enumerate(parts))
    if type(value) is int:
        return f"{value:,}"
    return visible(value) if type(value) is str else value
