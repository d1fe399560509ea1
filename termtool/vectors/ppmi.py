"""PPMI: max(0, log2(P(w,c) / (P(w) Pα(c))) − log2(shift)), in a matrix of words by contexts.

With C the counts, the totals cancel: P(w,c) / P(w) = C[w,c] / count(w). So the ratio is that of
the observed count to an expected one, count(w) × shift × Pα(c).
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.index.index import Index
from termtool.parallel.runtime import Runtime
from termtool.stats.association import pmi
from termtool.vectors.add_k import AddK
from termtool.vectors.adjustment import write_adjustment
from termtool.vectors.counting.cooccurrence import Contexts, count_pairs
from termtool.vectors.counting.count_table import CountTable
from termtool.vectors.counting.counts import (
    Counts,
    NoTermsLeft,
    choose,
    chosen_terms,
    counts_of_terms,
)
from termtool.vectors.counting.window import Window
from termtool.vectors.model import Matrix
from termtool.vectors.screening import stop_terms
from termtool.vectors.stage_options import PpmiOptions, counting_conditions
from termtool.vectors.weighting import Association, Weighted, matrix_output, weigh, write_matrix


class Ppmi(Association):
    """The formula, given count(w) for each word and count(c) for each context."""

    def __init__(
        self,
        words: Array,
        contexts: Array,
        alpha: float = 0.75,
        shift: float = 1,
        discount: float | None = None,
    ) -> None:
        # Pα(c) = count(c)^α / Σ count(c')^α. Scaling the counts first keeps the powers finite.
        smoothed = np.where(contexts > 0, (contexts / contexts.max()) ** alpha, 0)
        super().__init__(words, shift * smoothed / smoothed.sum())
        self._discount = discount

    def score(self, observed: Array, expected: Array) -> Array:
        weights = pmi(observed, expected)
        if self._discount:
            weights *= observed / (observed + self._discount)
        return weights


def build_ppmi(
    source: Index | CountTable,
    output: str | Path,
    options: PpmiOptions | None = None,
    *,
    runtime: Runtime | None = None,
) -> Matrix:
    """Weight the co-occurrence counts of an index or a table, and write them to `output`."""
    options, runtime = options or PpmiOptions(), runtime or Runtime()
    from_table = isinstance(source, CountTable)
    options.held_to(counting_conditions(lambda _: not from_table))
    if isinstance(source, Index) and options.contexts == source.layer:
        options = replace(options, contexts=None)
    settled = options.settled(source.token_count if isinstance(source, Index) else None)
    target, options = matrix_output(output, "ppmi", source, options, settled)
    if not (runtime.reuse and target.is_current()):
        with target.writing() as writer:
            counts = _counts(source, options, writer.scratch, runtime)
            weights = _weights(counts, options, runtime)
            if options.adjust:
                write_adjustment(writer, counts, weights.rows, weights.norms, runtime)
            write_matrix(writer, counts, weights, options.compact)
            if from_table:  # there is no index to ask for them later
                counts.rows.write(writer, "count_")
    return Matrix(output)


def _counts(
    source: Index | CountTable, options: PpmiOptions, scratch: Path, runtime: Runtime
) -> Counts:
    if isinstance(source, CountTable):
        return source.counts(options, scratch, columns_are_terms=True)
    terms = chosen_terms(source, options)
    contexts = _other_contexts(source, options) or Contexts(source, terms)
    window = Window.from_record(options.record())
    rows = count_pairs(source, terms, window, scratch, runtime, contexts)
    if not rows.indptr[-1]:
        raise NoTermsLeft(
            "no two terms share a window; lower --min-count, widen --window, or index more text"
        )
    symmetric = options.direction in ("both", "split") and not options.contexts
    return counts_of_terms(source, terms, rows, contexts.labels(window), symmetric)


def _other_contexts(index: Index, options: PpmiOptions) -> Contexts | None:
    """The terms of the layer of --contexts, chosen as its rows would be under --layer."""
    if not options.contexts:
        return None
    layer = index.on_layer(options.contexts)
    stops = stop_terms(layer.tokenizer, options)
    return Contexts(layer, choose(layer.terms, layer.term_counts, stops, options.min_count))


def _weights(counts: Counts, options: PpmiOptions, runtime: Runtime) -> Weighted:
    words, contexts = counts.marginals(runtime)
    k = options.add_k
    words, contexts = words + k * len(contexts), contexts + k * len(words)
    formula = Ppmi(words, contexts, options.alpha, options.shift, options.discount)
    if not k:
        return weigh(counts, formula, runtime)
    smoothed = AddK(formula, k, options.observed_only)
    return weigh(counts, smoothed, runtime, extra_cells=smoothed.unseen)
