"""The question behind `termtool kwic`."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.conditions import only
from termtool.base.errors import UsageError
from termtool.base.options import argument
from termtool.questions.corpus import Corpus
from termtool.questions.lines.options import KwicOptions
from termtool.questions.question import Answer, HitsQuestion


@dataclass(frozen=True, kw_only=True)
class Kwic(KwicOptions, HitsQuestion):
    """Show a word, phrase or pattern in its context.

    A pattern is a phrase whose words may be *ness, man|woman, * (any token), []{0,3} (a gap),
    (have to | must), [pos=ADJ]+, [form="US"], a mark such as "," or a sentence's start, <s>.
    A line has 7 tokens on each side, and is centred on the slot marked with @ if there is one.
    The pattern - reads one from each line of stdin, and adds the column query.
    """

    command = "kwic"

    pattern: str | None = argument("A word, a phrase or a pattern.", default=None)
    queries: Sequence[str] | None = None  # several patterns in its place, as - gives them

    conditions = (
        *only("from_file", lambda o: o.pattern is None, "replaces the pattern; keep one of them"),
        *only(
            "hits",
            lambda o: not o.from_file,
            "chooses among a pattern's matches, so it does not go with --from; drop it",
        ),
        *only(
            "layer",
            lambda o: not o.from_file or o.tags or o.sort,
            "changes no line of --from; add --tags or --sort, or drop it",
        ),
    )

    def answer(self, corpus: Corpus) -> Answer:
        from termtool.patterns.query import bind_patterns
        from termtool.patterns.reading import parse_pattern
        from termtool.questions.lines.concordance import Concordance, by_query

        if self.from_file:
            return Concordance.of_hits(self.hit_set(corpus), self).answer()
        if self.pattern is None:
            raise UsageError("give a PATTERN, as in `termtool kwic king`, or hits with --from FILE")
        patterns = [self.pattern] if self.queries is None else list(dict.fromkeys(self.queries))
        for pattern in patterns:
            parse_pattern(pattern)  # its mistakes are told before those of the corpus
        index = self.selection(corpus)
        queries = bind_patterns(index, patterns, self)
        if self.queries is not None:
            return by_query(index, queries, self)
        return Concordance.of_pattern(index, queries[0], self).answer()
