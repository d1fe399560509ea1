"""The parts of the page that cover the whole corpus: its summary and its documents."""

from dataclasses import dataclass

import numpy as np

from termtool.arrays import Array
from termtool.index.groups import grouped
from termtool.index.index import Index
from termtool.limits import MAX_LISTED_DOCUMENTS
from termtool.linalg.top import top_k
from termtool.report.groups import Groups
from termtool.vectors.model import Matrix

_FIELD_VALUES = 12  # a field with more is no way to divide a corpus
_NAMING_TERMS = 3


@dataclass(frozen=True)
class ListedDocument:
    id: str
    tokens: int
    terms: list[str]


@dataclass(frozen=True)
class Section:
    """A row of the heat map."""

    name: str
    size: int
    documents: list[ListedDocument]


def figures_of(index: Index) -> dict[str, int]:
    lengths = index.doc_lengths[index.selected]
    return {
        "documents": len(lengths),
        "tokens": int(lengths.sum()),
        "terms": int(np.count_nonzero(index.term_counts)),
        "terms used once": int(np.count_nonzero(index.term_counts == 1)),
        "tokens in the median document": round(np.median(lengths)),
    }


def divisions(index: Index) -> dict[str, list[tuple[str, int]]]:
    """The metadata fields that part the documents a few ways, with the size of each part."""
    found = {}
    for name in index.fields:
        codes = index.field(name)[0][index.selected]
        sizes = np.unique(codes[codes >= 0], return_counts=True)[1]
        if 1 < len(sizes) <= _FIELD_VALUES and sizes.max() > 1:
            values, places = grouped(index, name)
            parts = zip(values, np.bincount(places).tolist(), strict=True)
            found[name] = [(value, size) for value, size in parts if value is not None]
    return found


def sections(
    index: Index, tfidf: Matrix, groups: Groups, top: int, no_names: bool
) -> list[Section]:
    allowed = np.ones(len(tfidf.terms), bool)
    if no_names:
        names = np.flatnonzero(index.is_name())
        allowed = ~np.fromiter(map(set(index.terms.take(names)).__contains__, tfidf.terms), bool)
    lengths, columns = index.doc_lengths[index.selected], tfidf.cells("col_")
    crowded = len(lengths) > MAX_LISTED_DOCUMENTS
    most = MAX_LISTED_DOCUMENTS // len(groups.members) if crowded else None

    def best(terms: Array, weights: Array, count: int) -> list[str]:
        places = top_k(tfidf.terms, weights * allowed[terms], count, terms)
        return [tfidf.terms[terms[n]] for n in places]

    found = []
    for number, members in enumerate(groups.members):
        documents = [
            ListedDocument(tfidf.columns[n], int(lengths[n]), best(*columns.row(n), top))
            for n in members[:most].tolist()
        ]
        name = ", ".join(best(*groups.sums.row(number), _NAMING_TERMS)) or "no distinctive words"
        name = documents[0].id if len(members) == 1 else f"{name} ({len(members):,})"
        found.append(Section(name, len(members), documents))
    return found
