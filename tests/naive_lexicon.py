"""N-grams and collocates by the definition. A document is a list of sentences, lists of words."""

import math
import random
from collections import Counter


def random_documents(seed, count=6, kinds=6):
    rng, words = random.Random(seed), [f"w{n}" for n in range(kinds)]
    odds = [1 / (n + 1) ** 1.5 for n in range(kinds)]
    return [
        [rng.choices(words, odds, k=rng.randint(1, 12)) for _ in range(rng.randint(1, 8))]
        for _ in range(count)
    ]


def as_text(document):
    return " ".join(" ".join(sentence).capitalize() + "!" for sentence in document)


def count_ngrams(documents, n):
    """Each n-gram's count, and its number of documents. None in a sentence is a gap."""
    counts, docs = Counter(), Counter()
    for document in documents:
        runs = [s[i : i + n] for s in document for i in range(len(s) - n + 1)]
        found = [" ".join(run) for run in runs if None not in run]
        counts.update(found)
        docs.update(set(found))
    return counts, docs


def near(document, word, width):
    """The document, with a gap for each token that is not within `width` of the word."""
    tokens = [token for sentence in document for token in sentence]
    kept = iter(
        token if word in tokens[max(i - width, 0) : i + width + 1] else None
        for i, token in enumerate(tokens)
    )
    return [[next(kept) for _ in sentence] for sentence in document]


def naive_collocates(documents, phrase, left, right, measure):
    """Each document is a list of units, which matches and windows never leave."""
    kept, hits, size = [], 0, len(phrase)
    for number, document in enumerate(documents):
        for unit in document:
            starts = [i for i in range(len(unit)) if unit[i : i + size] == phrase]
            span = {j for i in starts for j in range(i - left, i + size + right)}
            span -= {j for i in starts for j in range(i, i + size)}
            kept += [(unit[j], number) for j in span if 0 <= j < len(unit)]
            hits += len(starts)
    totals = Counter(token for document in documents for unit in document for token in unit)
    r, n, rows = len(kept), totals.total(), {}
    for term, o in Counter(term for term, _ in kept).items():
        f = totals[term]
        e = r * f / n
        cells = [(o, r, f), (r - o, r, n - f), (f - o, n - r, f), (n - r - f + o, n - r, n - f)]
        g2 = 2 * sum(x * math.log(x * n / (row * column)) for x, row, column in cells if x)
        score = {
            "mi": math.log2(o / e),
            "t": (o - e) / math.sqrt(o),
            "logdice": 14 + math.log2(2 * o / (hits + f)),
            "ll": g2 if o >= e else -g2,
        }[measure]
        rows[term] = [score, o, len({d for t, d in kept if t == term}), e, f]
    return rows
