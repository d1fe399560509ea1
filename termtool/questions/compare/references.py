"""The reference that keywords are found against: another index, or a table of words and counts."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from termtool.base.errors import DataError, UsageError, plural, quoted
from termtool.base.messages import warn
from termtool.index.index import Index
from termtool.index.schema import LEMMA, WORD
from termtool.questions.compare import token_mismatch
from termtool.questions.compare.frequencies import Table
from termtool.tokens.options import TokenOptions

_COMMON = 1e-4  # of the tokens; a whole list has rarer words than this


def open_reference(reference: Index | str | Path, index: Index, n: int) -> Index | Table:
    """An index on the same layer as ours, or a table's counts of n-grams of our terms."""
    if not isinstance(reference, Index):
        path = Path(reference)
        if path.is_dir():
            command = quoted("termtool", "index", path, "-o", "reference.npz")
            raise DataError(
                f"{path} is a folder; give its index.npz or, if it holds texts, index it first "
                f"with `{command}`"
            )
        if path.suffix.lower() != ".npz":
            return _table(path, index, n)
        reference = Index(path)
    return _matching(reference, index)


def _matching(reference: Index, index: Index) -> Index:
    path = reference.archive.path
    if (ours := _token_flags(index)) != (theirs := _token_flags(reference)):
        raise DataError(
            f"the terms of {path} cannot be compared with ours: it was indexed with {theirs}, "
            f"and {index.archive.path} with {ours}; index both alike"
        )
    if index.layer not in reference.layers:
        raise DataError(f"{path} has no layer {index.layer}; index it with one, or drop --layer")
    if not reference.doc_lengths[reference.selected].any():
        raise DataError(f"{path} holds no tokens; give another reference")
    if index.layer in (WORD, LEMMA):
        token_mismatch.warn_if_cut_differently(index, token_mismatch.of_index(reference), path)
    reference.expect_full_scan()
    return reference.on_layer(index.layer)


def _token_flags(index: Index) -> str:
    """The options that decide how terms are spelt. Cleaning only takes text away."""
    options = replace(TokenOptions.from_record(index.archive.meta["options"]), clean=())
    return " ".join(options.flags()) or "no token option"


def _table(path: Path, index: Index, n: int) -> Table:
    """Each entry counts as its text would: `Well-met 3` gives 3 to "well" and 3 to "met"."""
    from termtool.vectors.counting.count_table import read_frequencies

    counts: Table = defaultdict(float)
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
    if n == 1 and index.layer in (WORD, LEMMA):
        listed = token_mismatch.of_word_list(entries, index)
        token_mismatch.warn_if_cut_differently(index, listed, path)
    if (least := min(counts.values())) > max(_COMMON * sum(counts.values()), 2):
        warn(
            f"{path} seems cut short, since its rarest word has a count of {least:g}, and a word "
            "that it lacks counts as 0; give the whole list, as `termtool terms --top 0` writes it"
        )
    if any(count % 1 for count in counts.values()):
        warn(
            f"{path} has fractions, which are taken as counts; if they are rates, log_ratio "
            "holds for the words that it lists, but the scores need raw counts"
        )
    return counts
