"""Covering widths and mined relations from their definitions, and corpora to try them on."""

import math
from collections import Counter

from conftest import write_files
from naive_erasers import keeps, matches

from termtool import IndexOptions, build_index
from termtool.erasers.erased_index import build_erased
from termtool.erasers.parser import parse
from termtool.index.index import Index

WORDS = "a b ba c d e f g h".split()


def random_corpus(rng, *, documents=24, gaps=False, part=False):
    """An index, and each selected document's tokens by id, with None in the gaps."""
    weights = [rng.random() ** 2 + 0.05 for _ in WORDS]
    tokens = {
        f"{'xxy'[n % 3]}/{n:02}.txt": rng.choices(WORDS, weights, k=rng.choice([0, 1, 4, 9, 60]))
        for n in range(documents)
    }
    tokens["x/last.txt"] = ["a", "b", "c"]
    folder = write_files("texts", {name: " ".join(words) for name, words in tokens.items()})
    index = build_index(folder, "index.npz", IndexOptions())
    if gaps:
        eraser = parse("~E(h,1)")
        build_erased(index, eraser, "erased.npz")
        index = Index("erased.npz")
        for name, words in tokens.items():
            alive = keeps(eraser, words)
            tokens[name] = [word if p in alive else None for p, word in enumerate(words)]
    if part:
        return index.where("folder=x"), {n: t for n, t in tokens.items() if n[0] == "x"}
    return index, tokens


def covering(tokens, word):
    """For each other term, the largest distance from any `word` to its nearest occurrence."""
    centres = [p for p, token in enumerate(tokens) if matches(word, token)]
    others = {token for token in tokens if token and not matches(word, token)} if centres else ()
    return {
        term: max(min(abs(p - q) for q, t in enumerate(tokens) if t == term) for p in centres)
        for term in others
    }


def relations(documents, word):
    """Each term's best (score, width, support, expected)."""
    counts = Counter(token for tokens in documents for token in tokens if token)
    frequencies = [sum(matches(word, token) for token in tokens) for tokens in documents]
    widths, best = [covering(tokens, word) for tokens in documents], {}
    for term, count in counts.items():
        for w in 1, 2, 4, 8, 16:
            o = sum(c.get(term, math.inf) <= w for c in widths)
            x = sum((1 - (1 - count / counts.total()) ** (2 * w)) ** tf for tf in frequencies if tf)
            if o >= 3 and o > x and (s := o * math.log(o / x) - (o - x)) > best.get(term, [0])[0]:
                best[term] = s, w, o, x
    return best
