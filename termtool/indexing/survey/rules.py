"""The rules that leave text out. Each is tried on the sample before it is offered."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from termtool.indexing.masking import Masker
from termtool.indexing.messages.account import percent
from termtool.indexing.survey.labels import exclusions, stock_lines
from termtool.indexing.survey.sampling import Sample
from termtool.indexing.survey.settings import Offer, Omission, Setting, example
from termtool.sources.skips import Skips
from termtool.tokens.counting import token_count
from termtool.tokens.signs import frequent_signs

_CLEANING = {
    "hyphens": "words cut at line ends",
    "urls": "web addresses",
    "html": "HTML tags or entities",
}
ELEMENTS = {"note": "notes", "ref-list": "references", "stage": "stage directions", "nav": "menus"}
_FEW_FILES, _PIECE = 10, 2_000
_LEAST_STOCK, _MOST_STOCK = 0.01, 0.7  # fewer lines are not worth a word, and more are the text


def holds_the_text(sample: Sample) -> bool:
    """Whether the ELEMENTS, without which it was read, have too much of the text to be dropped."""
    taken = sum(sample.skips.taken[f"--drop {name}"] for name in ELEMENTS)
    return bool(taken and taken >= sample.document_lengths.sum())


def drops(sample: Sample) -> Iterator[Setting]:
    for name, what in ELEMENTS.items():
        if share := sample.skips.share(rule := f"--drop {name}", sample.document_lengths.sum()):
            shown = example(sample.skips.examples.get(rule, name))
            yield Omission("index", "drop", [name], f"{what}, such as {shown}{_of_the_text(share)}")


def text_rules(sample: Sample) -> Iterator[Setting]:
    """--clean and --exclude, and an offer of --split where the texts could be more documents."""
    steps = dict(_cleaning(sample))
    texts = [e.text for e in sample.excerpts if e.layers is None and e.file.kind != "xml"]
    found = list(exclusions(texts, sample.size / sample.characters))
    stock = stock_lines(texts, [each.pattern for each in found])
    shares = _shares(sample, [each.pattern for each in found], list(steps))
    for step, what in steps.items():
        if share := shares[f"--clean {step}"]:
            kind = Setting if step == "hyphens" else Omission  # joining a word loses nothing
            yield kind("index", "clean", [step], what + _of_the_text(share))
    for each in found:
        if share := shares[f"--exclude {each.pattern}"]:
            yield Omission("index", "exclude", [each.pattern], each.what + _of_the_text(share))
    if stock:
        share = _shares(sample, [stock.pattern], [])[f"--exclude {stock.pattern}"]
        if _LEAST_STOCK <= share <= _MOST_STOCK:
            yield Omission("index", "exclude", [stock.pattern], stock.what + _of_the_text(share))
            found.insert(0, stock)
    longest = np.sort(lengths := sample.document_lengths)[-2:].sum()
    records = sum(len(each.text) for each in sample.excerpts if each.records)
    can_split = 2 * records < sample.characters  # a pattern leaves records whole
    if split := next((each for each in found if each.split and can_split), None):
        yield Offer("index", "split", f"pattern:{split.split}", split.parts)
    elif len(sample.files) < _FEW_FILES and longest >= max(0.9 * lengths.sum(), 2 * _PIECE):
        reason = "pieces of so many tokens, since tf-idf needs several documents to compare"
        yield Offer("index", "split", _PIECE, reason)


def _cleaning(sample: Sample) -> Iterator[tuple[str, str]]:
    """Each step of --clean that some text needs, and what it takes."""
    signs = [frequent_signs(excerpt.text) for excerpt in sample.excerpts]
    for step, what in _CLEANING.items():
        if examples := [found[step] for found in signs if step in found]:
            yield step, f"{what}, as in {example(examples[0])}"


def _shares(sample: Sample, patterns: list[str], steps: list[str]) -> dict[str, float]:
    """The part of the tokens that each rule takes, by the account that `index` would give."""
    rules = [*(f"--exclude {each}" for each in patterns), *(f"--clean {each}" for each in steps)]
    if not rules:
        return {}
    options = replace(sample.options, exclude=patterns, clean=steps)
    skips = Skips(options)
    skips.taken.update(sample.skips.taken)
    masker = Masker(options, skips)
    shown = (masker.texts(each.document).masked.decode() for each in sample.excerpts)
    kept = sum(token_count(text, skips.tokenizer) for text in shown)
    return {rule: abs(skips.share(rule, kept)) for rule in rules}


def _of_the_text(share: float) -> str:
    return f" ({percent(share)} of the text)"
