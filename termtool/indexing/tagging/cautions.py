"""Warnings that the tags may not be what the user expects."""

import re
from collections import Counter
from collections.abc import Collection

from termtool.base.errors import listing, plural
from termtool.base.messages import warn
from termtool.index.schema import LEMMA
from termtool.indexing.options import IndexOptions
from termtool.indexing.tagging.pieces import Piece
from termtool.indexing.tagging.pipelines import Pipeline
from termtool.tokens.languages import name_of
from termtool.tokens.stop_lists import LANGUAGES, guess_language, stop_list

_SAMPLE_CHARACTERS = 1_000  # from the start of each piece
_SAMPLE_TYPES = 20_000  # after so many distinct words, the sample is large enough
_FOREIGN = 0.15  # of the tokens; a language's function words make up more of its own texts
_EXPECTED = {LEMMA: "lemmas", "pos": "word classes", "deprel": "relations"}


class Preview:
    """What is known of the texts before they are tagged, while it is still cheap to stop."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._retagged: dict[str, None] = {}

    def add(self, piece: Piece) -> None:
        if piece.retagged:
            self._retagged[piece.retagged] = None
        if len(self._words) < _SAMPLE_TYPES:
            sample = " ".join(piece.paragraphs)[:_SAMPLE_CHARACTERS]
            self._words.update(re.findall(r"\w+", sample.lower()))

    def warn(self, pipeline: Pipeline) -> None:
        if names := list(self._retagged):
            warn(
                f"--tag replaces the tokens and tags that {plural(len(names), 'file')} had "
                f"({listing(names)}); to keep those, drop it"
            )
        own, words = name_of(pipeline.language), self._words
        if (
            own not in LANGUAGES
            or sum(words[w] for w in stop_list(own)) >= _FOREIGN * words.total()
        ):
            return
        if other := guess_language(words):
            warn(
                f"the texts look {other.title()}, and {pipeline.name} is for {own.title()}, so "
                "most tags will be wrong; give --tag a pipeline for their language"
            )


def warn_of_layers(pipeline: Pipeline, layers: Collection[str], options: IndexOptions) -> None:
    """`layers` are those in which the pipeline has labelled any token."""
    if options.lemma and LEMMA in layers:
        warn(f"--lemma does nothing, since {pipeline.name} gives lemmas; drop it")
    given = {*layers, LEMMA} if options.lemma else layers
    if layers and (missing := [kind for name, kind in _EXPECTED.items() if name not in given]):
        warn(
            f"{pipeline.name} gives no {' or '.join(missing)}; for a word sketch, use a pipeline "
            "with a tagger, a lemmatizer and a parser"
        )
