"""The evidence for a count: the spans that were counted. --why cites one, and --lines shows all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import permutations
from typing import Any

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, did_you_mean, listing, quoted
from termtool.index.index import Index
from termtool.index.lookup import find_document
from termtool.questions.columns import widened_type
from termtool.questions.corpus import Corpus
from termtool.questions.question import Answer


@dataclass(frozen=True, eq=False)
class Evidence:
    """One span of positions for each thing that was counted, in the order of the corpus."""

    index: Index  # the selection and the layer in which they were counted
    starts: Array
    ends: Array
    # Gives the positions of the use that shows the row best, if that is not simply the first span.
    typical: Callable[[], Sequence[int]] | None = None
    reach: int = 0  # how far from a span the reason for counting it may stand, in tokens

    def __len__(self) -> int:
        return len(self.starts)

    def citation(self) -> str:
        """The file, line and words of one use, or nothing if there is none."""
        from termtool.index.text.passages import Passages  # only --why pays for the import

        if not len(self):
            return ""
        positions = self.typical() if self.typical else range(self.starts[0], self.ends[0])
        return Passages(self.index).citation(list(positions))


def cited(answer: Answer) -> Answer:
    """The answer with a column `source`, which cites each row's main evidence."""
    row_type = widened_type(answer.row_type, ("source",), str, own_line=True)
    rows = [row_type(*vars(r).values(), answer.evidence_of(r).citation()) for r in answer.rows]
    return replace(answer, row_type=row_type, rows=rows)


def opened(answer: Answer, values: Sequence[str], corpus: Corpus) -> Answer:
    """--lines: the concordance of what the row with these values counted."""
    from termtool.questions.lines.concordance import Concordance
    from termtool.questions.lines.hit_set import HitSet
    from termtool.questions.lines.options import WIDTH, KwicOptions

    if not answer.evidence:
        raise UsageError("these rows count no tokens, so they have no lines; drop --lines")
    headings = {each.metadata.get("column"): each.name for each in fields(answer.row_type)}
    column = headings.get(values[-1], values[-1])
    if len(values) > 1 and len(answer.evidence) > 1 and column in answer.evidence:
        evidence = answer.evidence_of(_chosen_row(answer, values[:-1], corpus), column)
    else:
        evidence = answer.evidence_of(_chosen_row(answer, values, corpus))
    starts, ends = (np.asarray(each, np.int64) for each in (evidence.starts, evidence.ends))
    hits = HitSet(evidence.index, starts, ends)
    return Concordance.of_hits(hits, KwicOptions(), max(evidence.reach, WIDTH)).answer()


def named_terms(index: Index, values: Sequence[str]) -> Array:
    """The numbers of the terms that these words are, as listed or as a user would type them."""
    words = {word for value in values for word in (value, value.lower(), _as_terms(index, value))}
    numbers = {index.terms.find(word) for word in words}
    return np.array(sorted(number for number in numbers if number is not None), np.int64)


def _as_terms(index: Index, value: str) -> str:
    return " ".join(index.tokenizer.terms(value))


def _chosen_row(answer: Answer, values: Sequence[str], corpus: Corpus) -> Any:
    """The one row that has each of the values in a key column of its own."""
    if len(values) > len(answer.keys):
        raise UsageError(
            f"--lines chooses a row by its {' and '.join(answer.keys)}, so it cannot take "
            f"{listing(values)}; run the command once for each row"
        )
    rows = list(answer.rows)
    cells = {key: [getattr(row, key) for row in rows] for key in answer.keys}
    columns = {key: ["" if c is None else str(c) for c in cells[key]] for key in answer.keys}

    def loosely(key: str, value: str) -> list[int]:
        """The rows that have the value in another letter case, or as a term or an id."""
        forms = {value.casefold()}
        if key == "term":
            forms.add(_as_terms(corpus.index, value).casefold())
        elif key == "doc":
            with suppress(DataError):
                documents = corpus.index.documents
                forms = {documents[find_document(documents, value)].casefold()}
        return [n for n, cell in enumerate(columns[key]) if cell.casefold() in forms]

    def exactly(key: str, value: str) -> list[int]:
        return [n for n, cell in enumerate(columns[key]) if cell == value]

    several: list[int] = []
    for having in exactly, lambda key, value: exactly(key, value) or loosely(key, value):
        for keys in permutations(answer.keys, len(values)):
            found = sorted(set.intersection(*map(set, map(having, keys, values))))
            if len(found) == 1:
                return rows[found[0]]
            several = several or found
    asked = quoted(*(word for value in values for word in ("--lines", value)))
    if several:
        differing = {key: [*dict.fromkeys(columns[key][n] for n in several)] for key in columns}
        key, choices = max(differing.items(), key=lambda pair: len(pair[1]))
        raise UsageError(
            f"{asked} fits {len(several):,} rows, whose {key} is {listing(choices)}; "
            f"choose one, as in {asked} {quoted('--lines', choices[0])}"
        )
    known = [cell for column in columns.values() for cell in column[:20_000]]
    absent = next((value for value in values if value not in known), None)
    hint = did_you_mean(absent, set(known)) if absent else ""
    raise DataError(
        f"no row has {' and '.join(values)} as its {' or '.join(answer.keys)}"
        f"{hint or '; drop --lines to see the rows, and mind any --min-count or stop list'}"
    )
