"""A hint to the C allocator, for the main process and for its workers."""

_KEPT_BYTES = 16 << 20


def keep_freed_memory() -> None:
    """glibc returns freed blocks to the system, and pays for their pages again, until it has
    once freed a larger one. This frees such a block, without touching it. Counting n-grams takes
    about 15% longer without it."""
    bytes(_KEPT_BYTES)
