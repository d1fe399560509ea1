"""Which rows a list may show. Dropping a row changes no figure of another."""

import numpy as np

from termtool.base.arrays import Array
from termtool.lexicon.ngram_counts import NgramCounts
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer
from termtool.vectors.options import TermOptions


def has_stop_words(options: TermOptions) -> bool:
    return bool(options.stop_words or options.stop_file or options.stop_list)


def stopped(tokenizer: Tokenizer, options: TermOptions) -> set[str]:
    """The terms that the stop options drop."""
    if not has_stop_words(options):
        return set()
    from termtool.vectors.counting.counts import stop_terms  # most look-ups are spared the import

    return stop_terms(tokenizer, options)


class Screen:
    """The stop words among some `terms`, and the `names` if those are to be dropped too."""

    def __init__(
        self, terms: Labels, tokenizer: Tokenizer, options: TermOptions, names: Array | None
    ) -> None:
        stops = map(terms.find, stopped(tokenizer, options))
        self._is_stop = np.zeros(len(terms), bool)
        self._is_stop[[number for number in stops if number is not None]] = True
        self._is_name = names

    def passes(self, terms: Array) -> Array:
        """Of n × n-grams, those that hold no name, and neither begin nor end with a stop word.

        So "secretary of state" passes a list that has "of", and "of state" does not.
        """
        dropped = self._is_stop[terms[0]] | self._is_stop[terms[-1]]
        if self._is_name is not None:
            dropped |= self._is_name[terms].any(axis=0)
        return np.asarray(~dropped)

    def listed(self, table: NgramCounts, min_count: int, min_docs: int) -> NgramCounts:
        """The rows of a table of one part that pass, and reach these floors."""
        enough = (table.counts[0] >= min_count) & (table.docs[0] >= min_docs)
        passing = enough & self.passes(table.terms)
        return table if passing.all() else table.take(passing)
