"""What the index in the scratch folder holds, in a form that a test can spell out."""

import numpy as np

from termtool.index.index import Index
from termtool.index.text.passages import Passages

PATH = "termtool-out/index.npz"


def texts():
    """Each document's terms, joined by spaces, by its id."""
    index = Index(PATH)
    parts = np.split(index.tokens, index.doc_starts[1:-1])
    joined = (" ".join(index.terms[term] for term in part) for part in parts)
    return dict(zip(index.documents, joined, strict=True))


def lines():
    """Every token as 'term:line'."""
    index = Index(PATH)
    numbers = Passages(index).lines(np.arange(len(index.tokens)))
    return " ".join(f"{index.terms[t]}:{n}" for t, n in zip(index.tokens, numbers, strict=True))


def field(name):
    codes, values = Index(PATH).field(name)
    return [values[code] if code >= 0 else None for code in codes]
