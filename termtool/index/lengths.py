"""Whether documents are so long that a question is better put to their passages."""

import numpy as np

from termtool.base.arrays import Array

LONG_DOCUMENT = 1_000  # tokens


def are_long(lengths: Array, limit: int = LONG_DOCUMENT) -> bool:
    """Whether most of the text is in documents of more than `limit` tokens.

    Tokens are counted and not documents, so that a novel among fifty short notes is still long.
    """
    return bool(2 * np.sum(lengths, where=lengths > limit) > lengths.sum())
