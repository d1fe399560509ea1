"""What is amiss with a pipeline for these texts, said before the tagging starts."""

import re
from collections import Counter

from termtool.base.errors import UsageError, listing, plural
from termtool.base.messages import tell, warn
from termtool.indexing.messages.account import IdleOption
from termtool.indexing.tagging.pieces import Piece
from termtool.indexing.tagging.pipelines import Pipeline
from termtool.tokens.languages import name_of
from termtool.tokens.stop_lists import LANGUAGES, guess_language, stop_list

_SAMPLE_CHARACTERS = 1_000  # from the start of each piece
_SAMPLE_TYPES = 20_000  # after so many distinct words, the sample is large enough
_FEWEST_TYPES = 50  # and with fewer it tells nothing
_FOREIGN = 0.1  # of the tokens; a language's function words make up more of its own texts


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

    def check(self, pipeline: Pipeline) -> None:
        own, words = name_of(pipeline.language), self._words
        if own in LANGUAGES and len(words) >= _FEWEST_TYPES:
            is_foreign = sum(words[word] for word in stop_list(own)) < _FOREIGN * words.total()
            if is_foreign and (other := guess_language(words)):
                raise UsageError(
                    f"the texts are {other.title()}, and {pipeline.name} is for {own.title()}; "
                    "give --tag a pipeline for their language"
                )
        if names := list(self._retagged):
            warn(
                f"--tag replaces the tokens and tags that {plural(len(names), 'file')} had "
                f"({listing(names)}); to keep those, drop it"
            )
        if not pipeline.gives_sketch:
            text = (
                f"{pipeline.name} will give no word sketch; for that, use one with a tagger, "
                "and a parser with the labels of Universal Dependencies or spaCy's own"
            )
            tell(IdleOption(text))  # `similar --file` does not repeat this sort
