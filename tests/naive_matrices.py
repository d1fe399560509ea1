"""The formulas as a textbook writes them, over lists and dicts."""

import math
from collections import Counter
from statistics import mean, stdev

import numpy as np
import scipy.sparse

WORDS = [f"w{n}" for n in range(14)]
SEPARATORS = [" "] * 8 + [", ", ". ", "\n", "\n\n"]
CROSSES = {
    "document": (),
    "paragraph": ("\n\n",),
    "line": ("\n", "\n\n"),
    "sentence": (". ", "\n\n"),
}


def random_corpus(rng, documents=6, length=60):
    """Documents as lists of (word, the separator after it). Some are empty."""
    weights = [1 / rank for rank in range(1, len(WORDS) + 1)]
    sizes = [length, *(rng.choice([0, 1, rng.randrange(length)]) for _ in range(documents - 1))]
    return [
        [(word, rng.choice(SEPARATORS)) for word in rng.choices(WORDS, weights, k=size)]
        for size in sizes
    ]


def texts_of(corpus):
    return ["".join(word + after for word, after in document) for document in corpus]


def vocabulary(corpus, min_count=1, stop_words=()):
    counts = Counter(word for document in corpus for word, _ in document)
    return sorted(w for w, count in counts.items() if count >= min_count and w not in stop_words)


def term_document_counts(corpus, terms):
    return np.array([[[w for w, _ in d].count(term) for d in corpus] for term in terms], float)


def tfidf(counts):
    documents = len(counts[0])
    return np.array(
        [[math.log10(c + 1) * math.log10(documents / sum(row > 0)) for c in row] for row in counts]
    )


def pair_counts(
    corpus, terms, window, decay="flat", direction="both", boundary="document", contexts=None
):
    """`contexts` is (the columns, each word's label), if those are not the words themselves."""
    columns, labels = contexts or (terms, {})
    if direction == "split":
        sides = "left", "right"
        return np.hstack(
            [pair_counts(corpus, terms, window, decay, s, boundary, contexts) for s in sides]
        )
    counts = np.zeros((len(terms), len(columns)))
    for document in corpus:
        for i, (word, _) in enumerate(document):
            for j, (other, _) in enumerate(document):
                distance, context = abs(i - j), labels.get(other, other)
                between = [after for _, after in document[min(i, j) : max(i, j)]]
                if (
                    1 <= distance <= window
                    and {"both": True, "left": j < i, "right": j > i}[direction]
                    and not any(after in CROSSES[boundary] for after in between)
                    and word in terms
                    and context in columns
                ):
                    linear = (window - distance + 1) / window
                    weight = {"flat": 1, "linear": linear, "harmonic": 1 / distance}[decay]
                    counts[terms.index(word), columns.index(context)] += weight
    return counts


def ppmi(counts, alpha=0.75, add_k=0, shift=1, discount=0):
    counts = np.asarray(counts, float) + add_k
    joint = counts / counts.sum()
    smoothed = np.array([total**alpha if total else 0 for total in counts.sum(axis=0)])
    weights = np.zeros(counts.shape)
    for w, c in zip(*np.nonzero(counts), strict=True):
        ratio = joint[w, c] / (joint[w].sum() * smoothed[c] / smoothed.sum())
        weights[w, c] = max(0, math.log2(ratio) - math.log2(shift))
        weights[w, c] *= counts[w, c] / (counts[w, c] + discount)
    return weights


def cosine(u, v):
    return u @ v / math.sqrt((u @ u) * (v @ v)) if u @ v else 0.0


def adjusted_scores(weights, counts, docs, anchors=400):
    """(scores with the query by row, the same without g)."""
    size = len(weights)
    cosines = np.array([[cosine(u, v) for v in weights] for u in weights])
    frequent = sorted((n for n in range(size) if counts[n] >= 20), key=lambda n: -counts[n])
    chosen = frequent[:: max(1, len(frequent) // anchors)]
    nearest = [sorted(cosines[y, a] for a in chosen if a != y)[-10:] for y in range(size)]
    r = [max(sum(highest) / 10, 0.01) for highest in nearest]
    g = [seen / (seen + 5) for seen in (docs if max(docs) >= 5 else counts)]
    mutual = cosines / np.sqrt(np.outer(r, r))
    return mutual * [[min(1, g[y] / g[q]) for y in range(size)] for q in range(size)], mutual


def z_scorer(documents, features):
    """From lists of words: the commonest, and a function that gives any text's z-scores."""
    counts = Counter(word for words in documents for word in words)
    terms = sorted(counts, key=lambda term: (-counts[term], term))[:features]
    rates = {t: [words.count(t) / len(words) for words in documents if words] for t in terms}
    return terms, lambda words: [
        (words.count(t) / len(words) - mean(rates[t])) / stdev(rates[t]) for t in terms
    ]


def delta(z, others):
    """Burrows' Delta from z-scores to the mean of several other texts' z-scores."""
    return mean(abs(own - mean(theirs)) for own, *theirs in zip(z, *others, strict=True))


def load(path):
    """(dense weights, row labels, column labels), read with numpy and scipy alone."""
    with np.load(path) as members:
        labels = [members[n].tobytes().decode().split("\n") for n in ("row_labels", "col_labels")]
    return scipy.sparse.load_npz(path).toarray(), *labels
