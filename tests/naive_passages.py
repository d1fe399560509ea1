"""Passage search from its definition. A document is a list of words, with None in its gaps."""

import math
from itertools import pairwise

from naive_erasers import keeps

from termtool.erasers.algebra import E

WIDTHS = 4, 16, 64, 256


def hits(unit, doc):
    return [p for p in range(len(doc)) if tuple(doc[p : p + len(unit)]) == unit]


def fraction(unit, width, docs):
    alive = [[p for p, word in enumerate(doc) if word] for doc in docs]
    kept = (keeps(E(" ".join(unit), width), *each) for each in zip(docs, alive, strict=True))
    return sum(map(len, kept)) / sum(map(len, alive))


def passages(query, docs, allowed=lambda document, position: True):
    """Each passage's (document, position, score, what each unit adds), best first."""
    units = {*((word,) for word in query), *pairwise(query)}
    found = {u: [(d, p) for d, doc in enumerate(docs) for p in hits(u, doc)] for u in units}
    found = {unit: places for unit, places in found.items() if places}
    surprise = {(u, w): -math.log(fraction(u, w, docs)) for u in found for w in WIDTHS}

    def added(unit, document, x):
        distances = [max(p - x, x - p - len(unit) + 1) for d, p in found[unit] if d == document]
        counts = {w: sum(distance <= w for distance in distances) for w in WIDTHS}
        a = 1 if len(unit) == 1 else 0.3
        return sum(a * surprise[unit, w] * 1.4 * n / (n + 0.4) for w, n in counts.items())

    size = sum(word is not None for doc in docs for word in doc)
    usable = [places for places in found.values() if any(allowed(*place) for place in places)]
    rarest = min(map(len, usable), default=0)
    rare = [places for places in usable if len(places) == rarest or len(places) < size / 300]
    tried = {place for places in rare for place in places if allowed(*place)}
    parts = {place: {unit: added(unit, *place) for unit in found} for place in tried}
    taken = []
    for d, x in sorted(tried, key=lambda place: (-round(sum(parts[place].values()), 9), place)):
        if not any(d == other and abs(x - y) <= 60 for other, y, _, _ in taken):
            taken.append((d, x, sum(parts[d, x].values()), parts[d, x]))
    return taken
