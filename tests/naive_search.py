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
    def unit_vector(tokens):
        counts = Counter(t for t in tokens if t and df(t, docs))
        weights = {t: log10(n + 1) * log10(len(docs) / df(t, docs)) for t, n in counts.items()}
        return {t: w / hypot(*weights.values()) for t, w in weights.items() if w}

    asked = unit_vector(query)
    return [sum(w * asked.get(t, 0) for t, w in unit_vector(doc).items()) for doc in docs]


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
