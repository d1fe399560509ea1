"""The public functions of `freq`, `documents`, `terms` and `collocates`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from termtool.api.asking import rows_of
from termtool.erasers.algebra import Eraser
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.questions.collocates.collocates import CollocateOptions, Collocates
from termtool.questions.counts.document_rows import term_matrix
from termtool.questions.counts.documents import Documents
from termtool.questions.counts.freq import Categories, Freq
from termtool.questions.counts.terms import TermListOptions, Terms
from termtool.vectors.model import Matrix, Model

# A file, several files, or each category's patterns.
Lexicon = str | Path | Iterable[str | Path] | Categories


class DocumentMatrix(NamedTuple):
    matrix: Any  # a scipy.sparse.csr_matrix of counts: documents × terms
    terms: list[str]
    documents: list[Any]  # the rows of `list_documents`


def _lexicon(lexicon: Lexicon) -> dict[str, Any]:
    """The field of the question that takes this kind of lexicon."""
    return {"categories" if isinstance(lexicon, Mapping) else "lexicon": lexicon}


def count_hits(
    index: Index,
    patterns: str | Iterable[str] = (),
    *,
    boundary: str | None = None,
    hits: str | None = None,
    lexicon: Lexicon = (),
    share: bool = False,
    interval: bool = False,
    unit: str | None = None,
    lines: str | Sequence[str] = (),
) -> list[Any]:
    """A row for each pattern, and for each category of the lexicon.

    Hits may overlap: `a a` occurs twice in "a a a". `share` adds the column `share`, and
    `interval` adds `low` and `high`, for which `unit` names the field of the independent units.
    """
    rules = {"boundary": boundary, "hits": hits, "lines": lines, **_lexicon(lexicon)}
    question = Freq.of(None, patterns=patterns, share=share, interval=interval, unit=unit, **rules)
    return list(rows_of(question, index))


def count_hits_by(
    index: Index,
    patterns: str | Iterable[str],
    field: str,
    *,
    top: int = 0,
    boundary: str | None = None,
    hits: str | None = None,
    lexicon: Lexicon = (),
    share: bool = False,
    interval: bool = False,
    unit: str | None = None,
    lines: str | Sequence[str] = (),
    from_file: str | Path | None = None,
) -> list[Any]:
    """A row for each pattern in each group of documents, such as "party" or "year:10".

    The field "match" groups the hits by their terms, the commonest first. Two fields, as in
    "party,year:10", part each group into subgroups. `top` keeps only so many matches or, failing
    that, of the last field's groups, those with the most hits first; 0 is all. With no patterns,
    it counts the coded hits of `from_file`. The other options are those of `count_hits`.
    """
    rules = {"boundary": boundary, "hits": hits, "lines": lines, **_lexicon(lexicon)}
    rules |= {"share": share, "interval": interval, "unit": unit, "from_file": from_file}
    return list(rows_of(Freq.of(None, patterns=patterns, by=field, top=top, **rules), index))


def list_documents(
    index: Index,
    *,
    by: str | None = None,
    count: str | Iterable[str] = (),
    lexicon: Lexicon = (),
    fields: str | Sequence[str] | None = None,
    boundary: str | None = None,
    hits: str | None = None,
) -> Iterator[Any]:
    """A row for each selected document: its size, its lexical diversity and its fields.

    `fields` chooses among the fields. Each pattern of `count`, and each category of the lexicon,
    adds a column of hits; one that is named like another column gets `hits.` before its name.
    With `by`, each row is a group of documents, such as a "party" or a "year:10".
    """
    chosen = () if fields is None else fields or ""  # an empty list chooses none
    question = Documents.of(
        None, by=by, count=count, fields=chosen, boundary=boundary, hits=hits, **_lexicon(lexicon)
    )
    return rows_of(question, index)


def document_matrix(index: Index, *, terms: Iterable[str] | None = None) -> DocumentMatrix:
    """The counts of the selected documents × the terms that they have, with both sets of labels.

    `terms` chooses the columns instead, so that a test set can have those of a training set.
    """
    return DocumentMatrix(*term_matrix(index, terms), list(list_documents(index)))


def frequent_terms(
    index: Index,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
    within: Eraser | str | None = None,
    lines: str | Sequence[str] = (),
    runtime: Runtime | None = None,
) -> list[Any]:
    """The frequency list, of the whole selection or `within` what an eraser keeps.

    `no_names` drops words that are almost always capitalised.

    >>> frequent_terms(index_text("to be or not to be"), TermListOptions(ngram=2), top=1)
    [Term(term='to be', count=2, docs=1)]
    """
    eraser = None if within is None else str(within)
    question = Terms.of(options, top=top, no_names=no_names, within=eraser, lines=lines)
    return list(rows_of(question, index, runtime=runtime))


def distinctive_terms(
    tfidf: Model,
    document: str,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
) -> list[Any]:
    """A document's words by tf-idf, with their count in it and their df."""
    question = Terms.of(options, doc=document, top=top, no_names=no_names)
    return list(rows_of(question, cast(Matrix, tfidf)))


def collocates(
    ppmi: Model,
    word: str,
    options: TermListOptions | None = None,
    *,
    top: int = 20,
    no_names: bool = False,
) -> list[Any]:
    """A word's contexts by PPMI, with how many such pairs there are, in how many documents.

    If the matrix keeps the two sides apart, each row has its `side`.
    """
    question = Terms.of(options, near=word, top=top, no_names=no_names)
    return list(rows_of(question, cast(Matrix, ppmi)))


def find_collocates(
    index: Index,
    pattern: str | None = None,
    options: CollocateOptions | None = None,
    *,
    within: Eraser | str | None = None,
    why: bool = False,
    lines: str | Sequence[str] = (),
    from_file: str | Path | None = None,
) -> list[Any]:
    """The terms near a pattern's hits, or in its marked slot, with four measures of association.

    In place of a pattern, they may be counted `within` what an eraser keeps, or near the hits of
    `from_file`. `why` cites a line for each, and `lines` gives all those of one term instead.
    """
    eraser = None if within is None else str(within)
    sources = {"pattern": pattern, "within": eraser, "from_file": from_file}
    return list(rows_of(Collocates.of(options, why=why, lines=lines, **sources), index))


def compare_collocates(
    index: Index, a: str, b: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[Any]:
    """The terms that go with one of two patterns. Each needs its support on its own side.

    `why` cites a line from that side.
    """
    return list(rows_of(Collocates.of(options, pattern=a, other=b, why=why), index))


def word_sketch(
    index: Index, pattern: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[Any]:
    """A pattern's best collocates in each grammatical relation. Its bare words are lemmas.

    `why` cites a line for each.
    """
    return list(rows_of(Collocates.of(options, pattern=pattern, by="relation", why=why), index))


def sketch_difference(
    index: Index, a: str, b: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[Any]:
    """In each relation, the collocates that most favour one pattern, and then the other."""
    return list(rows_of(Collocates.of(options, pattern=a, other=b, by="relation", why=why), index))
