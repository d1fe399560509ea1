"""The reference that keywords are found against: another index, or a table of words and counts."""

from collections import defaultdict
from pathlib import Path

from termtool.errors import DataError, UsageError, plural, warn
from termtool.index.index import Index
from termtool.tokens.options import TokenOptions


def open_reference(
    reference: Index | str | Path, index: Index, n: int
) -> Index | dict[tuple[str, ...], float]:
    """An index on the same layer as ours, or a table's counts of n-grams of our terms."""
    if not isinstance(reference, Index):
        path = Path(reference)
        if path.is_dir():
            path /= "index.npz"
            if not path.exists():
                raise DataError(
                    f"{reference} is a folder with no index.npz; index it first, with "
                    f"`termtool index {reference} -o reference.npz`, and give that file"
                )
        if path.suffix.lower() != ".npz":
            return _table(path, index, n)
        reference = Index(path)
    return _matching(reference, index)


def _matching(reference: Index, index: Index) -> Index:
    path = reference.archive.path
    ours, theirs = (TokenOptions.from_record(i.archive.meta["options"]) for i in (index, reference))
    if ours.flags() != theirs.flags():
        ours_has, theirs_has = (" ".join(o.flags()) or "no token option" for o in (ours, theirs))
        raise DataError(
            f"the terms of {path} cannot be compared with ours: it was indexed with {theirs_has}, "
            f"and {index.archive.path} with {ours_has}; index both alike"
        )
    if index.layer not in reference.layers:
        raise DataError(f"{path} has no layer {index.layer}; index it with one, or drop --layer")
    if not reference.doc_lengths[reference.selected].any():
        raise DataError(f"{path} holds no tokens; give another reference")
    reference.expect_full_scan()
    return reference.on_layer(index.layer)


def _table(path: Path, index: Index, n: int) -> dict[tuple[str, ...], float]:
    """Each entry counts as its text would: `Well-met 3` gives 3 to "well" and 3 to "met"."""
    from termtool.vectors.counting.count_table import read_frequencies

    counts: dict[tuple[str, ...], float] = defaultdict(float)
    entries, fitting = read_frequencies(path), 0
    for entry, count in entries.items():
        terms = index.tokenizer.terms(entry)
        fitting += len(entry.split()) <= n <= len(terms)
        if count > 0:
            for start in range(len(terms) - n + 1):
                counts[tuple(terms[start : start + n])] += count
    if 2 * fitting < len(entries):
        raise UsageError(
            f"most entries of {path} do not have {plural(n, 'word')}; give --ngram the number "
            "that they have, or give an index as the reference"
        )
    if not counts:
        raise DataError(f"{path} has no word with a count above 0; give another reference")
    if any(count % 1 for count in counts.values()):
        warn(
            f"{path} has fractions, which are taken as counts; if they are rates, log_ratio "
            "holds for the words that it lists, but the scores need raw counts"
        )
    return counts
