"""N-grams by the definition. A document is a list of sentences, and a sentence a list of words."""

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
    return " ".join(" ".join(sentence) + "!" for sentence in document)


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
