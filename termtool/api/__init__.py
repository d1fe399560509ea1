"""Everything that `import termtool` offers."""

from termtool.base.errors import DataError, TermtoolError, TermtoolWarning, UsageError
from termtool.concordance.excerpts import erase
from termtool.concordance.kept_counts import count_by, count_kept, count_total
from termtool.concordance.kwic import kwic
from termtool.concordance.options import KwicOptions
from termtool.contrast.keywords import find_keywords, keywords
from termtool.contrast.meaning_change import changed_words
from termtool.contrast.options import ContrastOptions, KeywordOptions
from termtool.contrast.word_contrast import contrast_word
from termtool.erasers.algebra import E, Eraser
from termtool.erasers.compare.comparison import compare_by_document, compare_erasers
from termtool.erasers.compare.violations import explain_erasers
from termtool.erasers.density.operators import build_density
from termtool.erasers.density.options import DensityOptions
from termtool.erasers.erased_index import build_erased
from termtool.erasers.parser import parse
from termtool.evaluation.correlation import evaluate
from termtool.frequency.counts import count_hits, count_hits_by
from termtool.frequency.documents import document_matrix, list_documents
from termtool.index.building.stage import build_index
from termtool.index.building.transient import index_text
from termtool.index.index import Index
from termtool.index.info import describe
from termtool.index.options import IndexOptions
from termtool.index.skipped import skipped_files
from termtool.lexicon.collocation import collocates_in, find_collocates
from termtool.lexicon.frequency_list import frequent_terms
from termtool.lexicon.options import CollocateOptions, TermListOptions
from termtool.lexicon.rival_collocates import compare_collocates
from termtool.lexicon.term_lists import collocates, distinctive_terms
from termtool.parallel.runtime import Runtime
from termtool.report.options import ReportOptions
from termtool.report.page import write_report
from termtool.retrieval.options import SearchOptions
from termtool.retrieval.search import explain_passages, search
from termtool.reuse.duplicates import explain_duplicates, find_duplicates
from termtool.reuse.options import DuplicateOptions
from termtool.senses.classes import cluster_by_relations
from termtool.senses.clusters import cluster_senses
from termtool.senses.relations import find_relations
from termtool.senses.themes import cluster_themes, summarize_themes
from termtool.sketch.sketches import sketch_difference, word_sketch
from termtool.survey.config_file import write_config
from termtool.vectors.counting.count_table import read_counts
from termtool.vectors.export import export
from termtool.vectors.model import Model, open_model
from termtool.vectors.neighbours.delta import similar_styles
from termtool.vectors.neighbours.documents import similar_documents
from termtool.vectors.neighbours.explain import explain_documents, explain_words
from termtool.vectors.neighbours.options import DeltaOptions
from termtool.vectors.neighbours.similar import similar_words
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
    "collocates_in",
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
    "keywords",
    "kwic",
    "list_documents",
    "open_model",
    "parse",
    "read_counts",
    "search",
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
