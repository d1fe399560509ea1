"""Everything that `import termtool` offers."""

from termtool.errors import DataError, TermtoolError, TermtoolWarning, UsageError
from termtool.index.build import build_index
from termtool.index.index import Index
from termtool.index.options import IndexOptions
from termtool.parallel.runtime import Runtime
from termtool.store.info import describe
from termtool.vectors.count_table import read_counts
from termtool.vectors.explain import explain_documents, explain_words
from termtool.vectors.model import Model, open_model
from termtool.vectors.ppmi import PpmiOptions, build_ppmi
from termtool.vectors.similar import similar_documents, similar_words
from termtool.vectors.terms import collocates, distinctive_terms, frequent_terms
from termtool.vectors.tfidf import TfidfOptions, build_tfidf

__all__ = [
    "DataError",
    "Index",
    "IndexOptions",
    "Model",
    "PpmiOptions",
    "Runtime",
    "TermtoolError",
    "TermtoolWarning",
    "TfidfOptions",
    "UsageError",
    "build_index",
    "build_ppmi",
    "build_tfidf",
    "collocates",
    "describe",
    "distinctive_terms",
    "explain_documents",
    "explain_words",
    "frequent_terms",
    "open_model",
    "read_counts",
    "similar_documents",
    "similar_words",
]
