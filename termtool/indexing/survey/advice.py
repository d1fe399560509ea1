"""The options that we recommend for a sample's tokens, dates, size and language."""

import re
from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec

from termtool.base.messages import held_messages
from termtool.index.metadata.values import OTHER_DATE, date_forms
from termtool.indexing.documents.metadata import MetadataTable
from termtool.indexing.messages.account import percent
from termtool.indexing.options import IndexOptions
from termtool.indexing.survey.sampling import Sample, spread
from termtool.indexing.survey.settings import Offer, Setting, example
from termtool.sources.finding import expanded
from termtool.tokens.regexes import compiled
from termtool.tokens.stop_lists import guess_language

# In these languages, a word's neighbours would follow its article and its gender.
_LEMMA_CONTEXTS = ("french", "italian", "portuguese")
_YEAR = r"(?<![0-9])(?P<year>1[0-9]{3}|20[0-9]{2})(?![0-9])"
_WORD = r"\w+(?:['’]\w+)*"
_CJK_RUN = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"
_CJK_WORD = 3  # characters, at most, in the mean; a clause is longer
_TAG, _LEAST_TAGS = r"(?<![\w&/#])[#@]\p{L}\w+", 0.005  # of the tokens
_LARGE = 50_000_000  # characters

_TABLES, _VALUES, _TRIED = 10, 1_000, 200  # that are looked at, and values that are parsed


def token_advice(sample: Sample) -> Iterator[Setting]:
    texts = [excerpt.text for excerpt in sample.excerpts if excerpt.layers is None]
    text, tokens = "\n".join(texts), sample.term_counts.total()
    runs = compiled(_CJK_RUN).findall(text)
    if tokens / 2 < sum(map(len, runs)) <= _CJK_WORD * len(runs):
        spaced = compiled(rf"{_CJK_RUN} (?={_CJK_RUN})").findall(text)
        if 2 * len(spaced) >= len(runs):
            reason = f"the words are spaced already, as in {example(' '.join(runs[:5]))}"
            yield Setting("index", "token-pattern", _WORD, reason)
            return
    if len(tags := compiled(_TAG).findall(text)) >= _LEAST_TAGS * tokens:
        reason = (
            f"keeps the # or @ of words such as {example(tags[0])} "
            f"({percent(len(tags) / tokens)} of the text)"
        )
        yield Offer("index", "token-pattern", rf"(?:\B[#@])?{_WORD}", reason)


def year_advice(sample: Sample) -> Iterator[Setting]:
    names = [file.name for file in sample.files if not file.holds_records]
    years = [year["year"] for name in names if (year := re.search(_YEAR, name))]
    # Serial numbers also run through 1000 to 2099, but they do not start there.
    if len(years) == len(names) and min(years, default="") >= "1400":
        yield Setting("index", "name-fields", _YEAR, f"a year in each name, as in {names[0]}")


def size_advice(sample: Sample) -> Iterator[Setting]:
    if sample.size >= _LARGE:
        yield Setting("index", "compact", True, "a large corpus; this takes a third of the disk")


def language_advice(sample: Sample) -> Iterator[Setting]:
    lemmatised = sum(len(each.text) for each in sample.excerpts if "lemma" in (each.layers or ()))
    if lemmatised > 0.9 * sample.characters:
        for stage in "tfidf", "ppmi":
            yield Setting(stage, "layer", "lemma", "the files give lemmas")
    language = guess_language(sample.term_counts)
    if language in _LEMMA_CONTEXTS and not lemmatised:
        kind, lack = (
            (Setting, "") if find_spec("simplemma") else (Offer, "; it needs the lemma extra")
        )
        yield kind("index", "lemma", language, f"for the contexts of ppmi{lack}")
        yield kind("ppmi", "contexts", "lemma", f"or neighbours follow articles and gender{lack}")


def date_formats(sample: Sample, options: IndexOptions) -> Iterator[Setting]:
    """For the first field of such dates, each format that fits them all: 1/2/1900 has two."""
    for name, values in _fields(sample, options).items():
        if not OTHER_DATE.fullmatch(values[0]):
            continue
        tried = spread(values, _TRIED)
        if forms := [form for form, count in date_forms(tried).items() if count == len(tried)]:
            for form in forms:
                read = datetime.strptime(values[0], form).date().isoformat()
                reason = f"the field {name} as dates, if {example(values[0])} is {read}"
                yield Offer("index", "date-format", form, reason)
            return


def _fields(sample: Sample, options: IndexOptions) -> dict[str, list[str]]:
    """The values of the records and of the metadata that have a digit, which n.d. lacks."""
    cells = [
        cell
        for excerpt in sample.excerpts
        for record in excerpt.records
        for cell in (record.fields or {}).items()
    ]
    with held_messages():
        for path in spread(expanded(options.tables), _TABLES):
            cells += MetadataTable.at(path, options).cells(_VALUES)
    fields: dict[str, list[str]] = {}
    for name, value in cells:
        if name and re.search(r"\d", value):
            fields.setdefault(name, []).append(value)
    return fields
