"""Whether a reference was cut into tokens as our corpus was.

A treebank has `do` and `n't` where plain text has `don't`, though both were indexed with the same
options. Compared with each other, those three are the leading keywords.
"""

from collections.abc import Mapping
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from termtool.base.errors import listing
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.index.text.spellings import unstemmed_rule
from termtool.linalg.top import top_k
from termtool.tokens.rule import Tokenizer

_COMMONEST = 2000  # words that are looked at on each side
_SIGN = 0.001  # the share of a side's tokens that tells how it was cut
_LOPSIDED = 10  # a word is one side's alone if the other has it this many times less often


class CommonWords(NamedTuple):
    shares: dict[str, float]  # of the tokens, for the commonest words
    has_own_tokens: bool  # they came with the file, and not from the token rule


def of_index(index: Index) -> CommonWords:
    words = index.on_layer(WORD)
    counts = np.diff(words.term_starts)
    total = int(counts.sum())
    shares = {words.terms[n]: counts[n] / total for n in top_k(words.terms, counts, _COMMONEST)}
    made_here = {WORD, LEMMA} if index.archive.meta["options"].get("lemma") else {WORD}
    rule = _rule_of(index)
    foreign = sum(share for word, share in shares.items() if rule.terms(word) != [word])
    return CommonWords(shares, foreign > _SIGN or not made_here.issuperset(index.layers))


def of_word_list(counts: Mapping[str, float], index: Index) -> CommonWords:
    """A list has a tagger's tokens if it lists the halves of contractions, as in 's or l'."""
    total = sum(counts.values())
    commonest = nlargest(_COMMONEST, counts, key=counts.__getitem__)
    shares = {word.lower().replace("’", "'"): counts[word] / total for word in commonest}
    rule = _rule_of(index)
    halves = (w for w in shares if w.strip("'") not in ("", w) and rule.terms(w) != [w])
    return CommonWords(shares, sum(map(shares.__getitem__, halves)) > _SIGN)


def warn_if_cut_differently(index: Index, theirs: CommonWords, name: object) -> None:
    ours, rule = of_index(index), _rule_of(index)
    if ours.has_own_tokens == theirs.has_own_tokens:
        return

    def alone(one: CommonWords, other: CommonWords) -> dict[str, float]:
        return {
            word: share
            for word, share in one.shares.items()
            if ("'" in word or rule.terms(word) not in ([word], []))
            and share > _LOPSIDED * other.shares.get(word, 0)
        }

    sides = {"ours": alone(ours, theirs), "the reference's": alone(theirs, ours)}
    if signs := [
        f"{listing(list(words)[:3])} and the like are {sum(words.values()):.1%} of {whose}"
        for whose, words in sides.items()
        if words
    ]:
        warn(
            f"{name} was cut into tokens differently from this index, which makes false keywords: "
            f"of all tokens, {'; '.join(signs)}; make both from plain text, or both with one tagger"
        )


def _rule_of(index: Index) -> Tokenizer:
    return replace(unstemmed_rule(index), clean=())
