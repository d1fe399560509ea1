"""From what the user typed to the term or the document that they meant."""

import posixpath
import re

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
    return normalize(name).casefold().replace("\\", "/")


def find_document(documents: Labels, name: str) -> int:
    """The document with this id or else, in any letter case, this file name or stem.

    A path may be written with backslashes. A part of a file, such as `corpus.conllu#letter-3`,
    may be named by what follows the # alone.
    """
    for written in name, name.replace("\\", "/"):
        if (number := documents.find(written)) is not None:
            return number
    whole = _comparable(name).removeprefix("./")
    wanted, marked, piece = whole.partition("#")
    labels = list(documents)
    found = [
        number
        for number, label in enumerate(labels)
        if wanted in (folded := _comparable(label))
        and (path := folded.partition("#"))
        and (not marked or path[2] == piece)
        and any(f"/{form}".endswith(f"/{wanted}") for form in (path[0], without_extension(path[0])))
    ]
    if not found:
        ending = f"#{whole.removeprefix('#')}"
        found = [n for n, label in enumerate(labels) if _comparable(label).endswith(ending)]
    if len(found) > 1:
        raise DataError(f"{name} could be {listing([labels[n] for n in found])}; give a whole id")
    if not found:
        holding = [label for label in labels if wanted in label.casefold()]
        stems = (posixpath.basename(without_extension(label)) for label in labels[:20_000])
        hint = f"; did you mean {listing(holding, 3)}?" if holding else did_you_mean(name, stems)
        raise DataError(f"there is no document {name}{hint or f'; ids look like {labels[0]}'}")
    return found[0]
