"""Everything that `import termtool` offers."""

from termtool.api.compare import (
    changed_words,
    compare_by_document,
    compare_erasers,
    contrast_word,
    explain_duplicates,
    explain_erasers,
    find_duplicates,
    find_keywords,
)
from termtool.api.counts import (
    collocates,
    compare_collocates,
    count_hits,
    count_hits_by,
    distinctive_terms,
    document_matrix,
    find_collocates,
    frequent_terms,
    list_documents,
    sketch_difference,
    word_sketch,
)
from termtool.api.lines import (
    count_by,
    count_kept,
    count_total,
    erase,
    explain_passages,
    kwic,
    search,
    show,
)
from termtool.api.similar import (
    cluster_by_relations,
    cluster_senses,
    cluster_themes,
    evaluate,
    explain_documents,
    explain_words,
    find_relations,
    similar_documents,
    similar_styles,
    similar_words,
    summarize_themes,
)
from termtool.base.errors import DataError, TermtoolError, TermtoolWarning, UsageError
from termtool.erasers.algebra import E, Eraser
from termtool.erasers.density.operators import build_density
from termtool.erasers.density.options import DensityOptions
from termtool.erasers.erased_index import build_erased
from termtool.erasers.parser import parse
from termtool.index.index import Index
from termtool.index.info import describe
from termtool.index.skipped import skipped_files
from termtool.indexing.options import IndexOptions
from termtool.indexing.stage import build_index
from termtool.indexing.survey.config_file import write_config
from termtool.indexing.transient import index_text
from termtool.parallel.runtime import Runtime
from termtool.questions.collocates.collocates import CollocateOptions
from termtool.questions.compare.contrast import ContrastOptions
from termtool.questions.compare.duplicates import DuplicateOptions
from termtool.questions.compare.keywords import KeywordOptions
from termtool.questions.counts.terms import TermListOptions
from termtool.questions.lines.options import KwicOptions
from termtool.questions.search.search import SearchOptions
from termtool.questions.similar.similar import DeltaOptions
from termtool.report.options import ReportOptions
from termtool.report.page import write_report
from termtool.vectors.counting.count_table import read_counts
from termtool.vectors.export import export
from termtool.vectors.model import Model, open_model
from termtool.vectors.ppmi import build_ppmi
from termtool.vectors.stage_options import PpmiOptions, SvdOptions, TfidfOptions
from termtool.vectors.svd import build_svd
from termtool.vectors.tfidf import build_tfidf

__all__ = [
    "CollocateOptions",
    "ContrastOptions",
    "DataError",
    "DeltaOptions",
    "DensityOptions",
    "DuplicateOptions",
    "E",
    "Eraser",
    "Index",
    "IndexOptions",
    "KeywordOptions",
    "KwicOptions",
    "Model",
    "PpmiOptions",
    "ReportOptions",
    "Runtime",
    "SearchOptions",
    "SvdOptions",
    "TermListOptions",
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
    "cluster_themes",
    "collocates",
    "compare_by_document",
    "compare_collocates",
    "compare_erasers",
    "contrast_word",
    "count_by",
    "count_hits",
    "count_hits_by",
    "count_kept",
    "count_total",
    "describe",
    "distinctive_terms",
    "document_matrix",
    "erase",
    "evaluate",
    "explain_documents",
    "explain_duplicates",
    "explain_erasers",
    "explain_passages",
    "explain_words",
    "export",
    "find_collocates",
    "find_duplicates",
    "find_keywords",
    "find_relations",
    "frequent_terms",
    "index_text",
    "kwic",
    "list_documents",
    "open_model",
    "parse",
    "read_counts",
    "search",
    "show",
    "similar_documents",
    "similar_styles",
    "similar_words",
    "sketch_difference",
    "skipped_files",
    "summarize_themes",
    "word_sketch",
    "write_config",
    "write_report",
]
