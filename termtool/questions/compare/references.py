"""The reference that keywords are found against: another index, or a table of words and counts.

One that would make false keywords is refused. A list of only the commonest words makes every rarer
word look like one. And a treebank has `do` and `n't` where plain text has `don't`, so that these
three lead when the two are compared.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from heapq import nlargest
from math import gcd
from pathlib import Path
from typing import NamedTuple

import numpy as np

from termtool.base.errors import DataError, UsageError, listing, plural, quoted
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.index.text.spellings import has_own_tokens, unstemmed_rule
from termtool.linalg.top import top_k
from termtool.questions.compare.frequencies import Table
from termtool.tokens.options import TokenOptions
from termtool.tokens.rule import Tokenizer

_RARE = 5e-6  # of the tokens; a list that goes down to such words has all that matter
_LISTED = 2 / 3  # of our different words; a list that has them misses few that matter
_COMMONEST = 2000  # words of each side that tell how it was cut into tokens
_SIGN = 0.001  # the share of a side's tokens that may be cut differently
_LOPSIDED = 10  # a word is one side's alone if the other has it this many times less often


def open_reference(reference: Index | str | Path, ours: Index, n: int) -> Index | Table:
    """An index on the same layer as ours, or a table's counts of n-grams of our terms."""
    if isinstance(reference, Index):
        return _matching(reference, ours)
    path = Path(reference)
    if path.is_dir():
        command = quoted("termtool", "index", path, "-o", "reference.npz")
        raise DataError(
            f"{path} is a folder; give its index.npz or, if it holds texts, index it first "
            f"with `{command}`"
        )
    return _matching(Index(path), ours) if path.suffix.lower() == ".npz" else _table(path, ours, n)


def _matching(reference: Index, index: Index) -> Index:
    path = reference.archive.path
    if (ours := _spelling_flags(index)) != (theirs := _spelling_flags(reference)):
        raise DataError(
            f"the terms of {path} cannot be compared with ours: it was indexed with {theirs}, "
            f"and {index.archive.path} with {ours}; index both alike"
        )
    if index.layer not in reference.layers:
        raise DataError(f"{path} has no layer {index.layer}; index it with one, or drop --layer")
    if not reference.token_count:
        raise DataError(f"{path} holds no tokens; give another reference")
    _refuse_other_tokens(index, _CommonWords.of_index(reference), path)
    return reference.on_layer(index.layer)


def _spelling_flags(index: Index) -> str:
    """The options that decide how terms are spelt.

    Cleaning only takes text away, and whether two tokenizers differ depends on the text.
    """
    options = TokenOptions.from_record(index.archive.meta["options"])
    usual = TokenOptions()
    spelling = replace(options, clean=usual.clean, tokenizer=usual.tokenizer)
    return " ".join(spelling.flags()) or "no token option"


def _table(path: Path, index: Index, n: int) -> Table:
    """Each entry counts as its text would: `Well-met 3` gives 3 to "well" and 3 to "met"."""
    from termtool.vectors.counting.count_table import read_frequencies

    table: Table = Counter()
    entries, fitting = read_frequencies(path), 0
    for entry, count in entries.items():
        if count % 1:
            raise DataError(
                f"{path} gives {entry} {count:g}, which is no count; the scores depend on the "
                "size of the reference, so give its raw counts and not rates"
            )
        terms = index.tokenizer.terms(entry)
        fitting += len(entry.split()) <= n <= len(terms)
        if count > 0:
            for start in range(len(terms) - n + 1):
                table[tuple(terms[start : start + n])] += int(count)
    if 2 * fitting < len(entries):
        raise UsageError(
            f"most entries of {path} do not have {plural(n, 'word')}; give --ngram the number "
            "that they have, or give an index as the reference"
        )
    if not table:
        raise DataError(f"{path} has no word with a count above 0; give another reference")
    if n == 1:
        _refuse_other_tokens(index, _CommonWords.of_list(entries, index), path)
    if _is_cut_short(table, index):
        raise DataError(
            f"{path} is cut short: its rarest entry has a count of {min(table.values()):,}, so "
            "every rarer word would count as 0 and look like a keyword; give the whole list, as "
            "`termtool terms --top 0` writes it, or give an index as the reference"
        )
    return table


def _is_cut_short(table: Table, index: Index) -> bool:
    """Whether the list stops above the rare words, and our side has many that it lacks."""
    least = min(table.values())
    is_scaled = len(table) > 2 and gcd(*table.values()) == least  # `least` then stands for once
    if is_scaled or least <= max(2, _RARE * table.total()):
        return False
    words, is_ours = set().union(*table), index.term_counts > 0
    listed = [number for number in map(index.terms.find, words) if number is not None]
    return bool(is_ours[listed].sum() < _LISTED * is_ours.sum())


class _CommonWords(NamedTuple):
    shares: dict[str, float]  # of the tokens, for the commonest words
    rule: Tokenizer
    are_given: bool  # a tagger or the files cut the tokens, and not the rule

    @classmethod
    def of_index(cls, index: Index) -> "_CommonWords":
        words = index.on_layer(WORD)
        counts = np.diff(words.term_starts)
        commonest, total = top_k(words.terms, counts, _COMMONEST), int(counts.sum())
        shares, rule = {words.terms[n]: counts[n] / total for n in commonest}, _rule_of(index)
        foreign = sum(share for word, share in shares.items() if rule.terms(word) != [word])
        return cls(shares, rule, has_own_tokens(index) or foreign > _SIGN)

    @classmethod
    def of_list(cls, counts: Mapping[str, float], index: Index) -> "_CommonWords":
        """A list has a tagger's tokens if it lists the halves of contractions, as in 's."""
        total, rule = sum(counts.values()), _rule_of(index)
        commonest = nlargest(_COMMONEST, counts, key=counts.__getitem__)
        shares = {word.lower().replace("’", "'"): counts[word] / total for word in commonest}
        halves = (w for w in shares if w.strip("'") not in ("", w) and rule.terms(w) != [w])
        if sum(map(shares.__getitem__, halves)) > _SIGN:
            return cls(shares, rule, are_given=True)
        cut: Counter[str] = Counter()  # the entries, as our rule cuts them
        for word in commonest:
            cut.update(dict.fromkeys(rule.terms(word), counts[word]))
        return cls({term: count / total for term, count in cut.items()}, rule, are_given=False)

    def cut_otherwise_by(self, other: "_CommonWords") -> dict[str, float]:
        """The words that the other side lacks because of how it cuts its text."""
        one_is_given = self.are_given != other.are_given
        return {
            word: share
            for word, share in self.shares.items()
            if share > _LOPSIDED * other.shares.get(word, 0)
            and (other.rule.terms(word) not in ([word], []) or (one_is_given and "'" in word))
        }


def _refuse_other_tokens(index: Index, theirs: _CommonWords, path: Path) -> None:
    ours = _CommonWords.of_index(index)
    if index.layer not in (WORD, LEMMA) or (ours.are_given and theirs.are_given):
        return
    sides = {
        "ours": ours.cut_otherwise_by(theirs),
        "the reference's": theirs.cut_otherwise_by(ours),
    }
    if signs := [
        f"{listing(list(words)[:3])} and the like are {sum(words.values()):.1%} of {whose}"
        for whose, words in sides.items()
        if sum(words.values()) > _SIGN
    ]:
        raise DataError(
            f"{path} was cut into tokens differently from this index, which makes false keywords: "
            f"of all tokens, {'; '.join(signs)}; index both from plain text in the same way, or "
            "both with one tagger"
        )


def _rule_of(index: Index) -> Tokenizer:
    return replace(unstemmed_rule(index), clean=())
