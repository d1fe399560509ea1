"""What decides the contents of an index."""

from dataclasses import dataclass

from termtool.options import option
from termtool.sources.options import SourceOptions
from termtool.store.options import StorageOptions
from termtool.tokens.lemmas import checked_lemma_language
from termtool.tokens.options import TokenOptions


@dataclass(frozen=True, kw_only=True)
class IndexOptions(StorageOptions, SourceOptions, TokenOptions):
    """The options of `termtool index`, under the same names."""

    lemma: str | None = option(
        None,
        "Add a layer of lemmas, as in english.",
        "LANGUAGE",
        parse=checked_lemma_language,
        added=True,
    )
