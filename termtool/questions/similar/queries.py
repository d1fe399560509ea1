"""How a comparison names the documents that it asks about."""

import re
from collections.abc import Iterable
from pathlib import Path

from termtool.base.errors import DataError
from termtool.index.lookup import find_document
from termtool.store.labels import Labels

Names = str | Iterable[str]
Paths = str | Path | Iterable[str | Path]


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def named_documents(documents: Labels, name: str) -> list[int] | None:
    """The document with this name, or all for '*'. None means that the name is a filter."""
    if name == "*":
        return list(range(len(documents)))
    try:
        return [find_document(documents, name)]
    except DataError:
        if re.search("[=<>]", name):
            return None
        raise
