"""The options that we recommend for a sample of texts, each with its reason."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from termtool.base.errors import plural
from termtool.sources.readers.annotated.tagged import tag_separator
from termtool.sources.skips import ASIDES
from termtool.survey.labels import exclusions
from termtool.survey.sampling import Sample
from termtool.tokens.signs import signs_of
from termtool.tokens.stop_lists import guess_language
from termtool.vectors.neighbours.options import RECIPE

_CLEANING = {
    "gutenberg": "Project Gutenberg's licence",
    "hyphens": "words cut at line ends",
    "urls": "many web addresses",
    "html": "HTML tags or entities",
}
_RECIPE_REASONS = {
    "window": "words on each side",
    "decay": "a nearer word counts for more",
    "boundary": "no context comes from another sentence",
    "direction": "left and right contexts are kept apart",
    "discount": "a pair that was seen once counts for half",
    "adjust": "holds back words that are close to everything",
}
_YEAR = r"(?<![0-9])(?P<year>1[0-9]{3}|20[0-9]{2})(?![0-9])"
# In characters.
_TINY, _SMALL, _LARGE = 20_000, 300_000, 50_000_000
_LONG_DOCUMENT = 10_000
_PIECE = 2_000  # tokens


class Setting(NamedTuple):
    """One line of a config. Settings with the same key, each in a list, are joined."""

    section: str
    key: str
    value: str | int | bool | list[str]
    reason: str


def is_tagged(sample: Sample) -> bool:
    marks = [tag_separator(text) for file, text in sample.texts if file.kind == "text"]
    return 2 * sum(map(bool, marks)) > len(marks)


def recommended(sample: Sample, has_metadata: bool) -> Iterator[Setting]:
    yield from _reading(sample)
    yield from _documents(sample, has_metadata)
    for key, *value in (each.split() for each in RECIPE.split("--")[1:]):
        yield Setting("ppmi", key, value[0] if value else True, _RECIPE_REASONS[key])
    if sample.size < _SMALL:
        count = 1 if sample.size < _TINY else 3
        reason = "the corpus is so small that most words' neighbours will mean little"
        yield Setting("ppmi", "min-count", count, reason)
    if _share_with_lemmas(sample) > 0.9:
        for stage in "tfidf", "ppmi":
            yield Setting(stage, "layer", "lemma", "the files give lemmas")
    if language := guess_language(sample.term_counts):
        yield Setting("terms", "stop-list", language, f"the texts seem to be in {language.title()}")
    yield Setting("terms", "no-numbers", True, "or figures lead a document's distinctive words")
    if _is_long(sample):
        yield Setting("duplicates", "shingle", 8, "long documents share shorter runs by chance")


def _reading(sample: Sample) -> Iterator[Setting]:
    annotated = {file for file, documents in sample.read if documents[0].annotation}
    signs = Counter(sign for _, text in sample.texts for sign in signs_of(text))
    for step, what in _CLEANING.items():
        if signs[step]:
            yield Setting("index", "clean", [step], f"{what} in {sample.share(signs[step])}")
    if 2 * signs["elision"] >= len(sample.read) > len(annotated):
        yield Setting("index", "tokenizer", "elision", "so that l'homme counts as homme")
    if any(file.kind in ("xml", "html") for file, _ in sample.read):
        yield from _elements(sample)
    plain = [
        text
        for file, text in sample.texts
        if file.kind not in ("xml", "subtitles") and file not in annotated
    ]
    scale = sample.size / sum(len(text) for _, text in sample.texts)
    for pattern, what in exclusions(plain, scale):
        yield Setting("index", "exclude", [pattern], what)


def _elements(sample: Sample) -> Iterator[Setting]:
    """The elements to drop, unless they hold most of the text, and so mean something else here."""
    reasons = {
        name: f"{plural(count, ASIDES[name])} in the text"
        for name, count in sorted(sample.skips.asides.items())
    }
    reasons |= {"stage": "stage directions", "nav": "menus"}
    without = sample.with_options(drop=list(reasons))
    if 2 * without.term_counts.total() > sample.term_counts.total():
        for name in filter(without.skips.matched.__contains__, reasons):
            yield Setting("index", "drop", [name], reasons[name])


def _documents(sample: Sample, has_metadata: bool) -> Iterator[Setting]:
    names = [file.name for file in sample.files if not file.holds_records]
    years = [year["year"] for name in names if (year := re.search(_YEAR, name))]
    # Serial numbers also run through 1000 to 2099, but they do not start there.
    if not has_metadata and len(years) == len(names) and min(years, default="") >= "1400":
        yield Setting("index", "name-fields", _YEAR, "each file's name holds a year")
    ids, lengths = zip(*((each.name, len(each.text)) for each in sample.documents), strict=True)
    if len(set(ids)) < len(ids):
        yield Setting("index", "id-field", "", "the ids repeat, so the documents are numbered")
    if len(sample.files) < 10 and sum(sorted(lengths)[-2:]) >= max(
        0.9 * sum(lengths), _LONG_DOCUMENT
    ):
        reason = "tokens a document, since tf-idf needs several documents to compare"
        yield Setting("index", "split", _PIECE, reason)
        yield Setting("tfidf", "min-count", 4, "or words that occur once lead every piece's list")
    if sample.size >= _LARGE:
        yield Setting("index", "compact", True, "a large corpus; this takes a third of the disk")


def _share_with_lemmas(sample: Sample) -> float:
    documents = list(sample.documents)
    given = [each for each in documents if each.annotation and "lemma" in each.annotation.layers]
    return sum(len(each.text) for each in given) / sum(len(each.text) for each in documents)


def _is_long(sample: Sample) -> bool:
    lengths = [len(document.text) for document in sample.documents]
    return sum(lengths) >= _LONG_DOCUMENT * len(lengths)
