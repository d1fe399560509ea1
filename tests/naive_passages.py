"""Passage search from its definition. A document is a list of words, with None in its gaps.

A unit is a tuple with the set of terms that each of its tokens may be.
"""

import math
from itertools import pairwise

from naive_search import bm25, tiers

WIDTHS = 4, 16, 64, 256


def hits(unit, doc):
    starts = range(len(doc) - len(unit) + 1)
    return [p for p in starts if all(doc[p + n] in terms for n, terms in enumerate(unit))]


def fraction(unit, width, docs):
    kept = 0
    for doc in docs:
        near = {x for p in hits(unit, doc) for x in range(p - width, p + len(unit) + width)}
        kept += sum(x in near for x, word in enumerate(doc) if word)
    return kept / sum(word is not None for doc in docs for word in doc)


def units(query, related=None):
    """Each unit's a(u)."""
    weights, (_, (_, families)) = {}, tiers(query, related)
    weighted = [(a, (terms[word],)) for a, terms in tiers(query, related) for word in set(query)]
    weighted += [(0.3, (families[x], families[y])) for x, y in set(pairwise(query))]
    for a, unit in weighted:
        weights[unit] = weights.get(unit, 0) + a
    return weights


def passages(query, docs, allowed=lambda document, position: True, related=None):
    """Each passage's (document, position, score, what each unit adds), best first."""
    a, of_documents = units(query, related), bm25(query, docs, related=related)
    found = {u: [(d, p) for d, doc in enumerate(docs) for p in hits(u, doc)] for u in a}
    found = {unit: places for unit, places in found.items() if places}
    surprise = {(u, w): -math.log(fraction(u, w, docs)) for u in found for w in WIDTHS}

    def added(unit, document, x):
        distances = [max(p - x, x - p - len(unit) + 1) for d, p in found[unit] if d == document]
        counts = {w: sum(distance <= w for distance in distances) for w in WIDTHS}
        return sum(a[unit] * surprise[unit, w] * 1.4 * n / (n + 0.4) for w, n in counts.items())

    size = sum(word is not None for doc in docs for word in doc)
    usable = {u: places for u, places in found.items() if any(allowed(*place) for place in places)}
    families = {(family,) for family in tiers(query, related)[1][1].values()}
    rarest = min((len(p) for u, p in usable.items() if u in families or len(u) == 2), default=0)
    rare = [
        places for places in usable.values() if len(places) <= rarest or len(places) < size / 300
    ]
    tried = {place for places in rare for place in places if allowed(*place)}
    parts = {place: {unit: added(unit, *place) for unit in found} for place in tried}
    for (document, _), part in parts.items():
        part["document"] = 2 * of_documents[document]
    taken = []
    for d, x in sorted(tried, key=lambda place: (-round(sum(parts[place].values()), 9), place)):
        if not any(d == other and abs(x - y) <= 60 for other, y, _, _ in taken):
            taken.append((d, x, sum(parts[d, x].values()), parts[d, x]))
    return taken
