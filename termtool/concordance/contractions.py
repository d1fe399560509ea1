"""A warning for words that a treebank has split, as it splits the French au into à and le."""

import re
from collections.abc import Iterable

import numpy as np

from termtool.base.errors import quoted, warn
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.passages import Passages

_SAMPLE = 20_000  # tokens, from the start; a look-up cannot read all, and contractions are common


def warn_of_contractions(index: Index, patterns: Iterable[str]) -> None:
    """The words of a contraction all stand on its letters, so they start at the same byte."""
    asked = {word for pattern in patterns for word in re.findall(r"\w+", pattern.lower())}
    words, passages, last = index.on_layer(schema.WORD), Passages(index), index.doc_starts[-1] - 1
    positions = np.arange(min(last, _SAMPLE))
    starts, ends = passages.byte_spans(positions)
    for first in np.flatnonzero(starts == passages.byte_spans(positions + 1)[0]).tolist():
        written = passages.between(starts[first], ends[first]).lower()
        if written not in asked:
            continue
        terms = words.tokens[first : first + max(int((starts == starts[first]).sum()), 2)]
        if schema.GAP not in terms:
            asked.remove(written)
            parts = quoted(" ".join(words.terms[n] for n in terms.tolist()))
            warn(f"the files split {written} into words; to find it there, search for {parts}")
