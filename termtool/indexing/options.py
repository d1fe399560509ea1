"""What decides the contents of an index."""

import re
from dataclasses import dataclass

from termtool.base.errors import UsageError, quoted
from termtool.base.options import option
from termtool.sources.options import SourceOptions
from termtool.tokens.lemmas import checked_lemma_language
from termtool.tokens.options import TokenOptions
from termtool.tokens.regexes import compiled


def _with_named_groups(pattern: str) -> str:
    if not compiled(pattern).groupindex:
        example = quoted(r"(?P<year>\d{4})-(?P<author>\w+)")
        raise UsageError(f"--name-fields needs a named group for each field, as in {example}")
    return pattern


def _date_format(form: str) -> str:
    from datetime import datetime

    try:  # it must read the year back from a date that it has written
        date = datetime.fromisoformat("2001-02-03T04:05:06+00:00")
        has_year = re.search("%[YyGcx]", form)  # Python warns of a day with none
        if has_year and datetime.strptime(date.strftime(form), form).year == date.year:
            return form
    except (ValueError, re.error):
        pass
    raise UsageError(
        f"--date-format needs the codes of strptime, with a year, and {form} will not do; "
        f"28/02/2005 is {quoted('%d/%m/%Y')}, and March 1, 2020 is {quoted('%B %d, %Y')}"
    )


@dataclass(frozen=True, kw_only=True)
class IndexOptions(SourceOptions, TokenOptions):
    """The options of `termtool index`, under the same names."""

    compact: bool = option(False, "Compress the index to about a third of its size.")
    lemma: str | None = option(
        None,
        "Add a layer of lemmas, as in english.",
        "LANGUAGE",
        parse=checked_lemma_language,
    )
    name_fields: str | None = option(
        None,
        "Make fields of the named groups that match in each id.",
        "REGEX",
        parse=_with_named_groups,
    )
    date_format: str | None = option(
        None,
        "How the metadata's dates are written, as in %d/%m/%Y. They are stored as YYYY-MM-DD.",
        "FORMAT",
        parse=_date_format,
    )
    tag: str | None = option(
        None,
        "Add lemmas, tags and relations with a spaCy pipeline, given by name or folder, "
        "as in en_core_web_sm.",
        "MODEL",
    )

    def check(self) -> None:
        super().check()
        if self.tag and (self.token_pattern or self.tokenizer == "whitespace"):
            raise UsageError(
                "--tag finds its own tokens; drop --token-pattern or --tokenizer whitespace"
            )
