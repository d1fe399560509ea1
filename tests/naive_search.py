"""The search formulas on lists of tokens, where None is a gap. Each scores every document."""

from collections import Counter
from math import hypot, log, log10, sqrt

import numpy as np
from naive_erasers import keeps

from termtool.erasers.algebra import E


def df(term, docs):
    return sum(term in doc for doc in docs)


def idf(term, docs):
    return log(1 + (len(docs) - df(term, docs) + 0.5) / (df(term, docs) + 0.5))


def saturations(docs, k1, b):
    lengths = [len(doc) - doc.count(None) for doc in docs]
    return [k1 * (1 - b + b * length / np.mean(lengths)) for length in lengths]


def bm25(query, docs, k1=1.2, b=0.75):
    return [
        sum(idf(t, docs) * (k1 + 1) * doc.count(t) / (doc.count(t) + k) for t in query if t in doc)
        for doc, k in zip(docs, saturations(docs, k1, b), strict=True)
    ]


def cosine(query, docs):
    asked = unit_vector(query, docs)
    return [sum(w * asked.get(t, 0) for t, w in unit_vector(doc, docs).items()) for doc in docs]


def density(query, docs, gamma=0.3, k1=1.2, b=0.75):
    terms = sorted({t for t in query if df(t, docs)})

    def operator(tokens, tf):
        alive = [p for p, token in enumerate(tokens) if token]
        kept = [keeps(E(t, 2), tokens, alive) for t in terms]
        c = np.array([[len(s & t) / sqrt(len(s) * len(t) or 1) for t in kept] for s in kept])
        return np.sqrt(np.outer(tf, tf)) * ((1 - gamma) * np.eye(len(terms)) + gamma * c)

    q = operator(query, [query.count(t) * idf(t, docs) for t in terms])
    return [
        (k1 + 1) * np.trace(q @ m @ np.linalg.inv(m + k * np.eye(len(terms))))
        for doc, k in zip(docs, saturations(docs, k1, b), strict=True)
        for m in [operator(doc, [doc.count(t) for t in terms])]
    ]


def unit_vector(tokens, docs):
    counts = Counter(t for t in tokens if t and df(t, docs))
    weights = {t: log10(n + 1) * log10(len(docs) / df(t, docs)) for t, n in counts.items()}
    return {t: w / hypot(*weights.values()) for t, w in weights.items() if w}


def feedback(query, docs, allowed=lambda doc: True):
    """The scores, and the terms that were added."""
    first = [score * allowed(doc) for score, doc in zip(bm25(query, docs), docs, strict=True)]
    best = sorted((n for n, s in enumerate(first) if s), key=lambda n: -round(first[n], 12))[:20]
    f = Counter()
    for rank, n in enumerate(best, 1):
        f.update({t: w / rank for t, w in unit_vector(docs[n], docs).items()})
    f = dict(sorted(f.items(), key=lambda item: (-round(item[1], 12), item[0]))[:30])
    known = [t for t in query if df(t, docs)]
    weights = Counter({t: 0.4 * known.count(t) / len(known) for t in known})
    weights.update({t: 0.6 * w / sum(f.values()) for t, w in f.items()})
    scores = sum(w * np.array(bm25([t], docs)) for t, w in weights.items())
    return scores * list(map(allowed, docs)), [t for t in f if t not in known]


def snippet(query, doc, docs):
    """The start of the best window of 12 tokens, and the 16 tokens around it."""

    def window(start):
        firsts = {t: doc.index(t, start) for t in set(query) & set(doc[start : start + 12])}
        return round(sum(idf(t, docs) for t in firsts), 9), start - max(firsts.values())

    hits = [p for p, token in enumerate(doc) if token in query]
    first = max(hits, key=window)
    last = max(p for p in hits if p < first + 12)
    start = max(min((first + last + 1 - 16) // 2, len(doc) - 16), 0)
    return first, slice(start, start + 16)
