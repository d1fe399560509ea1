"""Everything that `import termtool` offers."""

from termtool.analysis.duplicates import DuplicateOptions, explain_duplicates, find_duplicates
from termtool.analysis.evaluate import evaluate
from termtool.analysis.keywords import keywords
from termtool.analysis.meaning import changed_words
from termtool.analysis.search import SearchOptions, search
from termtool.analysis.sides import ContrastOptions
from termtool.analysis.word_contrast import contrast_word
from termtool.erasers.algebra import E, Eraser
from termtool.erasers.breaches import explain_erasers
from termtool.erasers.classes import cluster_by_relations
from termtool.erasers.compare import compare_by_document, compare_erasers
from termtool.erasers.density import DensityOptions, build_density
from termtool.erasers.erased_index import build_erased
from termtool.erasers.excerpts import erase
from termtool.erasers.kwic import KwicOptions, kwic
from termtool.erasers.parser import parse
from termtool.erasers.relations import find_relations
from termtool.erasers.senses import cluster_senses
from termtool.erasers.tallies import count_by, count_kept, count_total
from termtool.errors import DataError, TermtoolError, TermtoolWarning, UsageError
from termtool.index.build import build_index
from termtool.index.index import Index
from termtool.index.options import IndexOptions
from termtool.index.transient import index_text
from termtool.parallel.runtime import Runtime
from termtool.report.page import ReportOptions, write_report
from termtool.store.info import describe
from termtool.vectors.count_table import read_counts
from termtool.vectors.explain import explain_documents, explain_words
from termtool.vectors.export import export
from termtool.vectors.model import Model, open_model
from termtool.vectors.ppmi import PpmiOptions, build_ppmi
from termtool.vectors.similar import similar_documents, similar_words
from termtool.vectors.svd import SvdOptions, build_svd
from termtool.vectors.terms import collocates, distinctive_terms, frequent_terms
from termtool.vectors.tfidf import TfidfOptions, build_tfidf

__all__ = [
    "ContrastOptions",
    "DataError",
    "DensityOptions",
    "DuplicateOptions",
    "E",
    "Eraser",
    "Index",
    "IndexOptions",
    "KwicOptions",
    "Model",
    "PpmiOptions",
    "ReportOptions",
    "Runtime",
    "SearchOptions",
    "SvdOptions",
    "TermtoolError",
    "TermtoolWarning",
    "TfidfOptions",
    "UsageError",
    "build_density",
    "build_erased",
    "build_index",
    "build_ppmi",
    "build_svd",
    "build_tfidf",
    "changed_words",
    "cluster_by_relations",
    "cluster_senses",
    "collocates",
    "compare_by_document",
    "compare_erasers",
    "contrast_word",
    "count_by",
    "count_kept",
    "count_total",
    "describe",
    "distinctive_terms",
    "erase",
    "evaluate",
    "explain_documents",
    "explain_duplicates",
    "explain_erasers",
    "explain_words",
    "export",
    "find_duplicates",
    "find_relations",
    "frequent_terms",
    "index_text",
    "keywords",
    "kwic",
    "open_model",
    "parse",
    "read_counts",
    "search",
    "similar_documents",
    "similar_words",
    "write_report",
]
