"""From what the user typed to the term or the document that they meant."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, did_you_mean, listing
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer, normalize


def without_extension(name: str) -> str:
    """'a/hamlet.txt.gz' gives 'a/hamlet'."""
    return posixpath.splitext(re.sub(r"(?i)\.gz$", "", name))[0]


def one_term(tokenizer: Tokenizer, word: str) -> str:
    terms = tokenizer.terms(word)
    if not terms:
        raise UsageError(f"{word!r} holds no word; give one, such as king")
    if len(terms) > 1:
        raise UsageError(f"{word!r} is {len(terms)} tokens ({listing(terms)}); give one word")
    if word.rstrip().endswith("*") and not terms[0].endswith("*"):
        raise UsageError(f"{word!r} is a prefix; give one word (`termtool erase` takes prefixes)")
    return terms[0]


def suggestions(term: str, terms: Labels, counts: Array) -> str:
    """'; did you mean fool?': the most frequent terms one slip of the hand away, or else close."""
    letters = {*"abcdefghijklmnopqrstuvwxyz'", *term}
    cuts = [(term[:n], term[n:]) for n in range(len(term) + 1)] if len(term) < 40 else []
    slips = {a + b[1:] for a, b in cuts} | {a + b[1:2] + b[:1] + b[2:] for a, b in cuts}
    slips |= {a + letter + b[n:] for a, b in cuts for letter in letters for n in (0, 1)}
    slips |= {term.lower(), term.title()}
    near = [n for slip in slips if (n := terms.find(slip)) is not None and counts[n]]
    if near:
        near.sort(key=lambda n: (-counts[n], n))
        return f"; did you mean {' or '.join(terms[n] for n in near[:3])}?"
    alike = terms.with_prefix(term[:2])[:5_000] if cuts else ()
    return did_you_mean(term, (terms[n] for n in alike if counts[n]))


def _comparable(name: str) -> str:
    return " ".join(normalize(name).casefold().split()).replace("\\", "/").removeprefix("./")


def files_named(ids: Sequence[str], names: Iterable[str]) -> list[dict[str, list[int]]]:
    """For each name, the files that it may stand for, each with the numbers of its documents.

    A name is the end of a file's path, with or without its extension, in any letter case and with
    either slash. So plays/hamlet.txt#2 is named by Hamlet, by plays/hamlet and by hamlet.txt#2.
    """
    wanted = list(map(_comparable, names))
    found: dict[str, dict[str, list[int]]] = {name: {} for name in wanted}
    only_file = wanted[0].partition("#")[0] if len(wanted) == 1 else ""
    for number, whole in enumerate(ids):
        path, mark, piece = _comparable(whole).partition("#")
        if only_file not in path:  # most ids go no further
            continue
        steps = path.split("/")
        tails = {"/".join(steps[first:]) for first in range(len(steps))}
        tails |= set(map(without_extension, tails))
        for name in (tails | {tail + mark + piece for tail in tails}) & found.keys():
            found[name].setdefault(whole.partition("#")[0], []).append(number)
    return [found[name] for name in wanted]


def find_document(documents: Labels, name: str) -> int:
    """The document with this id or else this short name, as `files_named` takes it.

    A part of a file, such as `corpus.conllu#letter-3`, may be named by what follows the # alone.
    """
    for written in name, name.replace("\\\\", "/"):
        if (number := documents.find(written)) is not None:
            return number
    whole, labels = _comparable(name), list(documents)
    found = [number for own in files_named(labels, [name])[0].values() for number in own]
    if not found:
        ending = f"#{whole.removeprefix('#')}"
        found = [n for n, label in enumerate(labels) if _comparable(label).endswith(ending)]
    if len(found) > 1:
        raise DataError(f"{name} could be {listing([labels[n] for n in found])}; give a whole id")
    if not found:
        holding = [label for label in labels if whole.partition("#")[0] in label.casefold()]
        stems = (posixpath.basename(without_extension(label)) for label in labels[:20_000])
        hint = f"; did you mean {listing(holding, 3)}?" if holding else did_you_mean(name, stems)
        raise DataError(f"there is no document {name}{hint or f'; ids look like {labels[0]}'}")
    return found[0]
