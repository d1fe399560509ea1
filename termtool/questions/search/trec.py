"""Search results as a TREC run, for trec_eval and ir_measures."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import quote

import numpy as np

from termtool.base.errors import DataError
from termtool.questions.search.search import Hit, SearchOptions


def run_tag(options: SearchOptions) -> str:
    """The last column of a run, which names the method."""
    method = "passages" if options.passages else options.model or "bm25"
    return f"termtool-{method}-feedback" if options.feedback else f"termtool-{method}"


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

    for hit, score in _falling_scores(hits):
        yield f"{column(hit.query)} Q0 {column(hit.doc)} {hit.rank} {score} {column(tag)}"


def _falling_scores(hits: Iterable[Hit]) -> Iterator[tuple[Hit, str]]:
    """Each hit with its score as text, lowered by the least step where it would tie.

    Evaluators ignore the ranks. They sort by score in single precision, and break ties their way.
    """
    above = np.float32(np.inf)
    for hit in hits:
        text = f"{hit.score:.12f}"
        if hit.rank > 1 and np.float32(float(text)) >= above:
            text = f"{float(np.nextafter(above, np.float32(-np.inf))):.12g}"
        above = np.float32(float(text))
        yield hit, text
