"""Which word each word depends on, in an index of parsed text."""

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError
from termtool.index import schema
from termtool.index.index import Index

NO_HEAD = -1


def has_heads(index: Index) -> bool:
    return schema.HEADS in index.archive


def require_heads(index: Index) -> None:
    if has_heads(index):
        return
    if "deprel" in index.layers:
        raise DataError(
            f"{index.archive.path} has relations but no heads, which releases before 1.2 did not "
            "keep; build it again with `termtool index`, from files whose HEAD column is filled"
        )
    raise DataError(
        f"{index.archive.path} has no heads; build it again with `termtool index --tag MODEL`, "
        "or from parsed CoNLL-U files"
    )


def heads_of(index: Index, positions: Array) -> Array:
    """The position of each token's head, which is in the same document, or NO_HEAD.

    In "old women sing", the positions [0, 1, 2] give [1, 2, NO_HEAD]. A token also has no head
    if that takes no position, as the % of "5 %" does not, or if either of the two is erased.
    """
    require_heads(index)
    steps = index.archive[schema.HEADS][positions]
    heads, linked = positions + steps.astype(np.int64), steps != 0
    if schema.KEPT_STARTS in index.archive:
        linked &= (index.tokens[positions] != schema.GAP) & (index.tokens[heads] != schema.GAP)
    return np.where(linked, heads, NO_HEAD)
