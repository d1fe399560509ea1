"""The search formulas on lists of tokens, where None is a gap. Each scores every document."""

from collections import Counter
from math import hypot, log, log10, sqrt

import numpy as np
import Stemmer


def slips(word, letters):
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    found = {a + b[1:] for a, b in cuts} | {a + b[1:2] + b[:1] + b[2:] for a, b in cuts}
    return found | {a + letter + b[n:] for a, b in cuts for letter in letters for n in (0, 1)}


def family(word, vocabulary, language=None):
    stem = Stemmer.Stemmer(language).stemWord if language else str
    found = {term for term in vocabulary if stem(term) == stem(word)}
    if word[0].isdigit():
        return found
    for term in vocabulary:
        shared = max(n for n in range(len(word) + 1) if term.startswith(word[:n]))
        if shared >= 4 and 10 * shared >= 6 * max(len(word), len(term)):
            found.add(term)
    near = slips(word, set("".join(vocabulary))) & set(vocabulary)
    if len(word) >= 5:
        found |= {term for term in near if term[0] == word[0]}
    return found if found or len(word) < 4 else near


def families(query, docs, language=None):
    vocabulary = {term for doc in docs for term in doc if term}
    return {word: frozenset(family(word, vocabulary, language)) for word in query}


def tiers(query, related=None):
    """(a(u), each word's set of terms) for the words themselves, and then for their families."""
    alone = {word: frozenset([word]) for word in query}
    return [(0.3, alone), (0.7, alone | (related or {}))]


def df(terms, docs):
    return sum(
        not set(doc).isdisjoint({terms} if isinstance(terms, str) else terms) for doc in docs
    )


def idf(terms, docs):
    return log(1 + (len(docs) - df(terms, docs) + 0.5) / (df(terms, docs) + 0.5))


def saturations(docs, k1, b):
    lengths = [len(doc) - doc.count(None) for doc in docs]
    return [k1 * (1 - b + b * length / np.mean(lengths)) for length in lengths]


def bm25(query, docs, k1=1.2, b=0.75, related=None):
    units = [(a, terms[word]) for a, terms in tiers(query, related) for word in query]
    weighted = [(a * idf(terms, docs), terms) for a, terms in units]
    return [
        sum(w * (k1 + 1) * tf / (tf + k) for w, u in weighted if (tf := sum(t in u for t in doc)))
        for doc, k in zip(docs, saturations(docs, k1, b), strict=True)
    ]


def cosine(query, docs):
    asked = unit_vector(query, docs)
    return [sum(w * asked.get(t, 0) for t, w in unit_vector(doc, docs).items()) for doc in docs]


def density(query, docs, gamma=0.3, k1=1.2, b=0.75, related=None):
    def operator(tokens, units, tf):
        alive = {p for p, token in enumerate(tokens) if token}
        near = [[set(tokens[max(p - 2, 0) : p + 3]) & u for p in range(len(tokens))] for u in units]
        kept = [{p for p in alive if found[p]} for found in near]
        c = np.array([[len(s & t) / sqrt(len(s) * len(t) or 1) for t in kept] for s in kept])
        return np.sqrt(np.outer(tf, tf)) * ((1 - gamma) * np.eye(len(units)) + gamma * c)

    words, scores = sorted(set(query)), np.zeros(len(docs))
    for a, terms in tiers(query, related):
        weights = [query.count(word) * idf(terms[word], docs) for word in words]
        q, units = operator(query, [{word} for word in words], weights), [terms[w] for w in words]
        for n, (doc, k) in enumerate(zip(docs, saturations(docs, k1, b), strict=True)):
            m = operator(doc, units, [sum(t in unit for t in doc) for unit in units])
            scores[n] += a * (k1 + 1) * np.trace(q @ m @ np.linalg.inv(m + k * np.eye(len(m))))
    return scores.tolist()


def unit_vector(tokens, docs):
    counts = Counter(t for t in tokens if t and df(t, docs))
    weights = {t: log10(n + 1) * log10(len(docs) / df(t, docs)) for t, n in counts.items()}
    return {t: w / hypot(*weights.values()) for t, w in weights.items() if w}


def feedback(query, docs, allowed=lambda doc: True, related=None):
    """The scores, and the terms that were added."""
    first = np.array(bm25(query, docs, related=related)) * list(map(allowed, docs))
    best = sorted((n for n, s in enumerate(first) if s), key=lambda n: -round(first[n], 12))[:20]
    f = Counter()
    for rank, n in enumerate(best, 1):
        f.update({t: w / rank for t, w in unit_vector(docs[n], docs).items()})
    f = dict(sorted(f.items(), key=lambda item: (-round(item[1], 12), item[0]))[:30])
    known = [t for t in query if df((related or {}).get(t, t), docs)]
    weights = Counter({t: 0.4 * known.count(t) / len(known) for t in known})
    weights.update({t: 0.6 * w / sum(f.values()) for t, w in f.items()})
    scores = sum(w * np.array(bm25([t], docs, related=related)) for t, w in weights.items())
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
