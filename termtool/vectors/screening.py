"""Which terms a list may show or a matrix may keep: all but stop words, names and numbers.

Every list screens its rows after it has counted, so dropping a row changes no figure of another.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import is_number
from termtool.base.errors import listing
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.language import stop_list_of
from termtool.index.schema import LEMMA, WORD
from termtool.linalg.top import top_k
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer
from termtool.tokens.stop_lists import check_coverage, is_phrase
from termtool.vectors.options import TermOptions

# Names make up 4 to 9% of the tokens of English plays, speeches and encyclopedia articles.
_MOST_NAMES = 0.15


@dataclass(frozen=True, eq=False, repr=False)
class Screen:
    """What is dropped from a vocabulary: these stop words, these names, and perhaps numbers."""

    terms: Labels
    stops: set[str]
    names: Array | None = None  # true for each term that is dropped as a name
    no_numbers: bool = False

    @classmethod
    def of(
        cls, index: Index, options: TermOptions, *, no_names: bool = False, no_numbers: bool = False
    ) -> "Screen":
        """The screen of an index's own terms."""
        names = names_of(index) if no_names else None
        screen = cls(index.terms, stop_terms(index.tokenizer, options, index), names, no_numbers)
        if options.stop_list and index.layer in (WORD, LEMMA):
            stopped = index.term_counts[screen._is_stop].sum()
            check_coverage(options.stop_list, int(stopped), index.token_count)
        return screen

    def passes(self, terms: Array) -> Array:
        """Which of these term numbers may be shown, or which columns of an array of n × n-grams.

        An n-gram may hold no name or number, and neither begin nor end with a stop word. So
        "secretary of state" passes a list that has "of", and "of state" does not.
        """
        terms = np.atleast_2d(terms)
        is_stop, is_barred = self._is_stop, self._is_barred
        return np.asarray(~(is_stop[terms[0]] | is_stop[terms[-1]] | is_barred[terms].any(axis=0)))

    def allows(self, term: str) -> bool:
        """The same test of one term as it is spelt, which need not be in the vocabulary."""
        if term in self.stops or (self.no_numbers and is_number(term)):
            return False
        return self.names is None or (n := self.terms.find(term)) is None or not self.names[n]

    @cached_property
    def _is_stop(self) -> Array:
        is_stop = np.zeros(len(self.terms), bool)
        is_stop[[n for n in map(self.terms.find, self.stops) if n is not None]] = True
        return is_stop

    @cached_property
    def _is_barred(self) -> Array:
        """The names and numbers, which an n-gram may not hold anywhere."""
        barred = np.zeros(len(self.terms), bool) if self.names is None else self.names
        if self.no_numbers:
            return np.asarray(barred | np.fromiter(map(is_number, self.terms), bool))
        return barred


def names_of(index: Index) -> Array:
    """Which terms --no-names drops, with a warning if they are too many to be only names."""
    names, counts = index.is_name(), np.diff(index.term_starts)
    if (share := counts[names].sum() / max(counts.sum(), 1)) > _MOST_NAMES:
        commonest = [index.terms[n] for n in top_k(index.terms, counts * names, 3)]
        warn(
            f"--no-names drops {share:.0%} of the tokens, such as {listing(commonest)}, for it "
            "takes every word that is nearly always capitalised, as German nouns are; to keep "
            "such words, leave it out and give the names to --stop-words or --stop-file"
        )
    return names


def has_stop_words(options: TermOptions) -> bool:
    return bool(options.stop_words or options.stop_file or options.stop_list)


def own_stop_words(options: TermOptions) -> tuple[str, ...]:
    """The words of --stop-words and --stop-file, sorted."""
    words = [*options.stop_words]
    if options.stop_file:
        from termtool.sources.decoding import file_lines  # most look-ups are spared the import

        words += [line.partition("#")[0] for line in file_lines(options.stop_file)]
    words = [part.strip() for word in words for part in word.replace("\t", ",").split(",")]
    return tuple(sorted(set(words) - {""}))


def listed_stop_words(options: TermOptions, index: Index | None = None) -> list[str]:
    """The words of each --stop-list."""
    return [word for language in options.stop_list for word in stop_list_of(language, index)]


def all_stop_words(options: TermOptions, index: Index | None = None) -> tuple[str, ...]:
    """The user's own stop words, and then those of each --stop-list, as they are written."""
    listed = listed_stop_words(options, index)
    capitalised = [word.capitalize() for word in listed]  # for an index that keeps case
    return *own_stop_words(options), *listed, *capitalised


def stop_terms(tokenizer: Tokenizer, options: TermOptions, index: Index | None = None) -> set[str]:
    """The terms that --stop-words, --stop-file and --stop-list drop."""
    if not has_stop_words(options):
        return set()
    from termtool.index.layer_rule import LayerTokenizer

    words = (word for word in all_stop_words(options, index) if not is_phrase(word, tokenizer))
    terms = set(tokenizer.terms("\n".join(words)))
    if isinstance(tokenizer, LayerTokenizer) and tokenizer.name not in (WORD, LEMMA):
        # The word "more" stands for its tag, but must not drop every ADJ: only a named tag goes.
        named = {word.casefold() for line in own_stop_words(options) for word in line.split()}
        return {term for term in terms if term.casefold() in named}
    return terms
