"""How the words of a query become the terms of a layer, in an index that has layers."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from termtool.index.schema import LEMMA, WORD
from termtool.tokens.rule import Tokenizer

if TYPE_CHECKING:
    from termtool.index.layer import Layer

_MOST_JOINED = 8  # tokens of the rule, in one of a tagger's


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
        if self.name == LEMMA and self._spelt(text):  # a lemma may be several words
            return [text]
        return [token for part in rule.prepared(text).split() for token in self._cut(part, rule)]

    def _cut(self, part: str, rule: Tokenizer) -> list[str]:
        """The rule's tokens of text with no space, joined into the longest that the index has.

        The rule cuts 中国政府 into four characters, where a tagger has made two words.
        """
        for whole in part, part.rstrip(",;:!?"), part.rstrip(",;:!?."):
            if whole and self._is_known(whole):
                return [whole]
        pieces, tokens = rule.terms(part), []
        while pieces:
            count = min(len(pieces), _MOST_JOINED)
            while count > 1 and not (
                (run := "".join(pieces[:count])) in part and self._is_known(run)
            ):
                count -= 1
            tokens.append("".join(pieces[:count]))
            pieces = pieces[count:]
        return tokens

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
        """A term of the layer means itself. Any other word has the label of most of its tokens.

        So `went` gives go, and `dog` NOUN.
        """
        if spelt := self._spelt(token):
            return spelt
        if (word := self._word(token)) is not None and len(uses := self.words.postings(word)):
            return self.layer.terms[int(np.bincount(self.layer.tokens[uses]).argmax())]
        if self.lemma and self.name == LEMMA:
            from termtool.tokens.lemmas import lemmas_of, lemmatizer_version

            lemmatizer_version()  # it refuses if the extra is missing
            (token,) = lemmas_of([token], self.lemma)
        return replace(self.words.tokenizer, stem=None).terms_of([token])[0]
