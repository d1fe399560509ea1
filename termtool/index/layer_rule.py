"""How the words of a query become the terms of a layer, in an index that has layers."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from termtool.index.schema import LEMMA, WORD
from termtool.tokens.rule import Tokenizer

if TYPE_CHECKING:
    from termtool.index.layer import Layer


@dataclass(frozen=True, kw_only=True)
class LayerTokenizer(Tokenizer):
    """The index itself is the dictionary: `went` is `go` if its tokens have that lemma."""

    name: str
    words: "Layer" = field(compare=False, repr=False)  # both are of the whole corpus
    layer: "Layer" = field(compare=False, repr=False)
    lemma: str | None  # the language of --lemma

    def terms(self, text: str) -> list[str]:
        return self.terms_of(self.tokens(text))

    def tokens(self, text: str) -> list[str]:
        """A file's own tokens may hold punctuation, as e-mail, 's and the tag PRP$ do."""
        rule = replace(self.words.tokenizer, stem=None)
        if self.token_pattern:
            return rule.terms(text)
        parts = (
            [part] if self._is_known(part) else rule.terms(part)
            for part in rule.prepared(text).split()
        )
        return [token for tokens in parts for token in tokens]

    def terms_of(self, tokens: list[str]) -> list[str]:
        return super().terms_of(tokens) if self.name == WORD else list(map(self._label, tokens))

    def _is_known(self, token: str) -> bool:
        return self._word(token) is not None or self._spelt(token) is not None

    def _word(self, token: str) -> int | None:
        return self.words.terms.find(self.words.tokenizer.terms_of([token])[0])

    def _spelt(self, token: str) -> str | None:
        """The layer's own term that is spelt like this; a tag in any letter case."""
        if self.name in (WORD, LEMMA):
            (term,) = replace(self.words.tokenizer, stem=None).terms_of([token])
            return None if self.layer.terms.find(term) is None else term
        same = [tag for tag in self.layer.terms if tag.casefold() == token.casefold()]
        return token if token in same else next(iter(same), None)

    def _label(self, token: str) -> str:
        """The label that most of a word's tokens have: `went` gives go, and `dog` NOUN.

        A tag stays as it is. So does a word that is the lemma of any of its own tokens, as `saw`
        is of the tool.
        """
        spelt, word = self._spelt(token), self._word(token)
        if word is not None and (self.name == LEMMA or not spelt):
            counts = np.bincount(self.layer.tokens[self.words.postings(word)])
            labels = [self.layer.terms[n] for n in np.flatnonzero(counts).tolist()]
            if labels and spelt not in labels:
                return self.layer.terms[int(counts.argmax())]
        if spelt is None and self.lemma and self.name == LEMMA:
            from termtool.tokens.lemmas import lemmas_of, lemmatizer_version

            lemmatizer_version()  # it refuses if the extra is missing
            (token,) = lemmas_of([token], self.lemma)
        return spelt or replace(self.words.tokenizer, stem=None).terms_of([token])[0]
