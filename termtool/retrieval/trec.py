"""Search results as a TREC run, for trec_eval and ir_measures."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote

from termtool.errors import DataError
from termtool.retrieval.search import Hit


def trec_run(hits: Iterable[Hit], tag: str = "termtool") -> Iterator[str]:
    """The lines of a run. Space parts its columns, so an id's own is written as in a URL: %20."""
    owners: dict[str, str] = {}

    @cache
    def column(label: str) -> str:
        written = re.sub(r"\s", lambda match: quote(match[0]), label)
        if owners.setdefault(written, label) != label:
            raise DataError(
                f"the ids {owners[written]} and {label} are the same in a TREC run; rename one"
            )
        return written

    for hit in hits:
        # Evaluators sort by score again, so it has every digit that the ranking used.
        yield f"{column(hit.query)} Q0 {column(hit.doc)} {hit.rank} {hit.score:.12f} {column(tag)}"
