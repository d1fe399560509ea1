"""Warnings that a fresh index would be better with another option.

They look at the finished index, so they do not depend on how the work was shared out.
"""

import re

import numpy as np

from termtool.base.arrays import Array, ranges
from termtool.base.errors import plural
from termtool.base.messages import Message, tell
from termtool.index.index import Index
from termtool.index.text.passages import Passages
from termtool.indexing.options import IndexOptions
from termtool.tokens.signs import frequent_signs

_UNSPACED = "ก", "ກ", "က", "ក"  # where the letters of Thai, Lao, Myanmar and Khmer begin
_SAMPLES, _SAMPLE_TOKENS = 40, 400  # so many runs of so many tokens, evenly spread
_ADVICE = {  # for each sign: what is wrong, and the remedy
    "hyphens": ("words that are cut at a line end count as two", "--clean hyphens to join them"),
    "urls": ("web addresses count as words", "--clean urls to leave them out"),
    "html": ("HTML tags or entities count as words", "--clean html to read them as HTML"),
    "tagged": ("tags count as words", "--tagged to make them a layer"),
    "conllu": (
        "the columns of CoNLL-U count as words",
        "--read-as conllu, or such files with names that end in .conllu",
    ),
}


class Advice(Message):
    """A `fault` in the tokens, and the `remedy`: what to pass to `termtool index`."""

    fault: str
    remedy: str


class TidyingAdvice(Advice):
    """The words are right but for some debris, which one who types a short text can see."""


def _advise(fault: str, remedy: str, kind: type[Advice] = Advice) -> None:
    advice = kind(f"{fault}; pass {remedy}")
    advice.fault, advice.remedy = fault, remedy
    tell(advice)


def advise(index: Index, options: IndexOptions, annotated: bool) -> None:
    """`annotated` files mark their own tokens, so the token rule can do nothing for them."""
    if options.token_pattern:
        return
    _warn_if_unspaced(index)
    if options.tokenizer != "whitespace" and not annotated:
        _warn_of_signs(index, options)


def _warn_if_unspaced(index: Index) -> None:
    """Long runs of a script that is written without spaces are phrases, not words."""
    runs = []
    for first in _UNSPACED:
        start = index.terms.with_prefix(first).start
        end = index.terms.with_prefix(chr(ord(first) + 0x7F)).stop
        runs += [n for n in range(start, min(end, start + 1000)) if len(index.terms[n]) > 20]
    if len(runs) >= 3 or (runs and len(index.terms) < 100):
        documents = np.unique(index.document_of(np.concatenate(list(map(index.postings, runs)))))
        _advise(
            f"words are not spaced in {plural(len(documents), 'document')} (such as "
            f"{index.documents[documents[0]]}), so whole phrases of Thai, Lao, Khmer or Burmese "
            "count as tokens",
            "--tokenizer whitespace, after you have segmented the text",
        )


def _warn_of_signs(index: Index, options: IndexOptions) -> None:
    total = int(index.doc_starts[-1])
    firsts = np.arange(0, total, max(total // _SAMPLES, _SAMPLE_TOKENS))
    sizes = np.minimum(total - firsts, _SAMPLE_TOKENS)
    starts, ends = Passages(index).byte_spans(ranges(firsts, sizes))
    cuts = np.cumsum(sizes)[:-1]
    runs = zip(np.split(starts, cuts), np.split(ends, cuts), strict=True)
    samples = [_as_indexed(index, *run) for run in runs]
    text = "".join(samples)
    for sign, offset in frequent_signs(text).items():
        if sign not in options.clean:
            before = re.findall(r"\S*\Z", text[max(offset - 25, 0) : offset])[0]
            example = " ".join((before + text[offset : offset + 25]).split()[:2])
            fault, remedy = _ADVICE[sign]
            kind = Advice if sign in ("tagged", "conllu") else TidyingAdvice
            _advise(f"{fault}, as in {example!r}" if example else fault, remedy, kind)


def _as_indexed(index: Index, starts: Array, ends: Array) -> str:
    """The text of a run of tokens, without the letters that --exclude or --clean has left out."""
    first = max(int(starts[0]) - 2, 0)  # a tag or an entity opens before its token
    data = np.frombuffer(Passages(index).raw(first, int(ends[-1]) + 2), np.uint8).copy()
    left_out = (data | 0x20) - np.uint8(ord("a")) < 26
    left_out[ranges(starts - first, ends - starts)] = False
    data[left_out] = ord(" ")
    return data.tobytes().decode(errors="ignore")
