"""Patterns from text.

    pattern = item {item}
    item    = word {"|" word}  |  '"' text '"' [flag]  |  "[]" [repeat]  |  "[" tests "]"
    repeat  = "{" n "}"  |  "{" [n] "," n "}"  |  "?"
    tests   = test {("&" | "|") test}
    test    = layer ("=" | "!=") (word {"|" word}  |  '"' regex '"') [flag]
    flag    = "%c"

Users paste queries from CQP and Sketch Engine. What those have and this grammar lacks is refused
by name, since to skip it, or to take it for a word, would give a wrong count.
"""

import re

from termtool.base.errors import UsageError
from termtool.base.limits import MAX_GAP, MAX_SLOTS
from termtool.patterns.syntax import (
    DOUBLE_QUOTES,
    OPERATORS,
    SINGLE_QUOTES,
    Bracket,
    Choice,
    Gap,
    Item,
    LayerTest,
    Pattern,
    Quotation,
    is_wildcard,
)

_IN_QUOTES = rf"[{DOUBLE_QUOTES}]((?:[^\\{DOUBLE_QUOTES}]|\\.)*)[{DOUBLE_QUOTES}]"
_DOUBLE_QUOTED = rf"{_IN_QUOTES}(\*?)"
# Single quotes are apostrophes too ('tis, o'er), so they quote only a whole pattern.
_SINGLE_QUOTED = rf"[{SINGLE_QUOTES}]([^()]*?)[{SINGLE_QUOTES}](\*?)"
_REGEX = rf"{_IN_QUOTES}|[{SINGLE_QUOTES}]((?:[^\\{SINGLE_QUOTES}]|\\.)*)[{SINGLE_QUOTES}]"
_REGEX += r"(?=\s*[]&|%])"
_WORD = rf"[^][{{}}()\s,{DOUBLE_QUOTES}{OPERATORS}]+"
_VALUE = rf"[^][{{}}()\s!%{DOUBLE_QUOTES}{OPERATORS}]+"
_FLAG = r"\s*%([a-z]+)"

# What is refused where an item could start, with the reason and the remedy.
_LACKING = {
    r"within\s+(?:<|(?:s|p)\s*(?:[;,]|$))": "CQP's `within` is not supported; use --boundary",
    r"</?\w+[^<>]*>": "CQP's structures, such as <s>, are not supported; use --boundary or --where",
    r"::": "CQP's global constraints (::) are not supported; use --where for metadata",
    rf"(?:@|\w+:)[\[{DOUBLE_QUOTES}]": "CQP's labels and targets are not supported; drop this one",
    r"[Ee]\s*\(.*,\s*\d+\s*\)": "this is an eraser, and a pattern is what goes inside E( ,5); "
    "`termtool erase` takes erasers",
    r"(?:MU\s*)?\(": "groups in ( ), `meet` and `union` are not supported; write one word's "
    "alternatives as man|woman, count longer ones separately, and put literal text in quotes",
    r"\{[^\W\d][^{}]*\}": "CQPweb's {lemma} is not supported; write [lemma=go]",
    r"\|": "| joins single bare words, with no spaces, as in man|woman; for phrases, give each its "
    'own pattern or eraser, as in E("my lord",5) | E(sire,5)',
    r"\w*%[cdl]+\b": 'a flag such as %c goes after a quoted value, as in [word="king"%c]',
    r"!\s*\[": "! before a token is not supported; write [pos!=NOUN]",
}
# The same, but only after a token in CQP's style, because elsewhere these are ordinary words.
_LACKING_AFTER_TOKEN = {
    r"within\s+(?:\d+(?:\s+\w+)?|text|doc|sentence|paragraph|line)\s*(?:[;,]|$)": "CQP's `within` "
    "is not supported; use --boundary, or a gap such as []{0,5}",
    r"!?containing\s*[\[<(]|expand\s+(?:left\s+|right\s+)?to\b|cut\s+\d+\s*(?:[;,]|$)": "CQP's "
    "`containing`, `expand` and `cut` are not supported; to match such a word, put it in quotes",
}
_NO_REPEATS = (
    "only [] can repeat, as in []{0,3}; CQP's ?, +, * and {n,m} after a token are not supported, "
    "so write the token out once for each place"
)


class PatternError(UsageError):
    """A mistake at a position of the text. The eraser parser adds the column and a caret."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


def read_quoted(text: str, start: int, follower: str) -> tuple[str | Pattern, int] | None:
    """Text in quotes and its end, if that is what stands at `start`, with `follower` after it."""
    for quoted in _DOUBLE_QUOTED, _SINGLE_QUOTED:
        if match := re.compile(f"{quoted}(?={follower})", re.DOTALL).match(text, start):
            words = _unescaped(match[1]) if quoted is _DOUBLE_QUOTED else match[1]
            return _simplest([_quotation(words + match[2], start)]), match.end()
    return None


def read_pattern(text: str, start: int, alone: bool) -> tuple[str | Pattern, int]:
    """The pattern at `start`, and its end. Unless it stands `alone`, a comma ends it."""
    reader = _PatternReader(text, start, alone)
    return _simplest(reader.items()), reader.position


def _unescaped(text: str) -> str:
    return re.sub(rf"\\([\\{DOUBLE_QUOTES}])", r"\1", text)


def _quotation(text: str, position: int) -> Quotation:
    if not text.strip():
        raise PatternError("expected a word between the quotes", position)
    return Quotation(text)


def _simplest(items: list[Item]) -> str | Pattern:
    """A plain phrase is just its text, so that E(my lord,2) and E("my lord",2) are one eraser."""
    texts = []
    for item in items:
        if isinstance(item, Quotation):
            texts.append(item.text)
        elif isinstance(item, Choice) and len(item.words) == 1:
            texts.append(item.words[0])
        else:
            return Pattern(tuple(items))
    phrase = " ".join(texts)
    if len(items) > 1:
        is_plain = "*" not in phrase[:-1] and all(any(map(str.isalnum, text)) for text in texts)
    else:  # quotes keep *ness from being a wildcard
        is_plain = isinstance(items[0], Choice) or not is_wildcard(phrase)
    return phrase if is_plain else Pattern(tuple(items))


class _PatternReader:
    def __init__(self, text: str, start: int, alone: bool) -> None:
        self.text, self.position, self.alone = text, start, alone

    def sees(self, regex: str) -> re.Match[str] | None:
        return re.compile(regex, re.DOTALL).match(self.text, self.position)

    def take(self, regex: str) -> re.Match[str] | None:
        if match := self.sees(regex):
            self.position = match.end()
        return match

    def error(self, message: str, position: int | None = None) -> PatternError:
        return PatternError(message, self.position if position is None else position)

    def at_end(self) -> bool:
        """CQP ends a query with a semicolon."""
        return bool(self.take(r"[\s;]*$" if self.alone else r"[\s;]*(?=[,)]|$)"))

    def items(self) -> list[Item]:
        items: list[Item] = []
        starts = []
        while not self.at_end():
            self.take(r"\s*")
            starts.append(self.position)
            if len(items) == MAX_SLOTS:
                raise self.error(f"a pattern can have at most {MAX_SLOTS} slots; quote long text")
            after_token = bool(items) and not isinstance(items[-1], Choice)
            for regex, reason in (_LACKING | (_LACKING_AFTER_TOKEN if after_token else {})).items():
                if self.sees(regex):
                    raise self.error(reason)
            items.append(self.item())
        if not items:
            raise self.error('expected a word, a pattern or a "quoted phrase"')
        for edge in 0, -1:
            if isinstance(gap := items[edge], Gap) and gap.least < gap.most:
                raise self.error(
                    "a gap of varying length needs a token on each side; "
                    "for context, give the eraser a width, as in E(king,0,3)",
                    starts[edge],
                )
        return items

    def item(self) -> Item:
        start = self.position
        item: Item
        if self.take(r"\[\s*\]"):
            return self.gap(start)
        if self.take(r"\[\s*"):
            item = self.bracket(start)
        elif match := self.take(_IN_QUOTES):
            item = _quotation(_unescaped(match[1]), start)
            if self.sees(_FLAG):  # only CQP has flags, and there the text is a regular expression
                item = Bracket(((LayerTest("word", match[1], any_case=self.flag()),),))
        else:
            item = self.words()
        if self.sees(r"[?+*]|\s*[?+](?!\w)|\s*\{[\d\s,]*\}"):
            raise self.error(_NO_REPEATS)
        return item

    def words(self) -> Choice | Quotation:
        start, word = self.position, _WORD.replace(",", "") if self.alone else _WORD
        if not (match := self.take(rf"{word}(?:\|{word})*")):
            if self.sees(f"[{DOUBLE_QUOTES}]"):
                raise self.error("expected a closing quote to match this one")
            raise self.error(
                f"expected a word or '[', found '{self.text[start]}'; put literal text in quotes"
            )
        text, end = match[0], self.position
        # "Why?" may end a pasted sentence. Anywhere else, ? and + are meant as operators.
        is_last, self.position = self.at_end(), end
        if operator := re.search(r"[?+]", text.rstrip("?+") or text if is_last else text):
            raise self.error(
                f"{operator[0]} has no meaning in a bare word; a regular expression goes in "
                'brackets, as in [word="colou?r"], and literal text in quotes',
                start + operator.start(),
            )
        if "," not in text:
            return Choice(tuple(text.split("|")))
        if not re.search(r"[*|]", text):
            return Quotation(text)  # inside E( ), a bare comma would end the pattern
        raise self.error("punctuation is no token, so drop this comma", start + text.index(","))

    def gap(self, start: int) -> Gap:
        if self.sees(r"[*+]|\s*\+|\s*\{\s*\d*\s*,\s*\}"):
            raise self.error("CQP's endless repeats are not supported; write a bound: []{0,10}")
        if self.take(r"\s*\?"):
            return Gap(0, 1)
        if not self.take(r"\s*(?=\{)"):
            return Gap(1, 1)
        if not (match := self.take(r"\{\s*(?:(\d{0,20})\s*,\s*)?(\d{1,20})\s*\}")):
            raise self.error("expected the length of the gap, as in []{2} or []{0,3}")
        most = int(match[2])
        least = most if match[1] is None else int(match[1] or 0)
        if most > MAX_GAP:
            raise self.error(
                f"a gap can be at most {MAX_GAP:,} tokens; join erasers with >>", start
            )
        if least > most or not most:
            raise self.error("a gap runs from its least length to a greater, as in []{0,3}", start)
        return Gap(least, most)

    def bracket(self, start: int) -> Bracket:
        branches = [[self.test()]]
        while not self.take(r"\s*\]"):
            self.take(r"\s*")
            if not (joint := self.take(r"([&|])\s*")):
                raise self.error(f"expected '&', '|' or ']' to close the '[' at column {start + 1}")
            if sum(map(len, branches)) == MAX_SLOTS:
                raise self.error(f"one token can have at most {MAX_SLOTS} tests; write a|b|c")
            if joint[1] == "|":
                branches.append([])
            branches[-1].append(self.test())
        return Bracket(tuple(map(tuple, branches)))

    def test(self) -> LayerTest:
        if self.sees(r"[!(]|\w+\s*\(|\w+\s+(?:not\s+)?(?:contains|matches)\b"):
            raise self.error(
                "CQP's !, ( ), functions, `contains` and `matches` are not supported in a test; "
                "write layer=value or layer!=value, joined by & or |"
            )
        if not (head := self.take(r"(\w[\w.:-]*)\s*(!?)=(=?)\s*")):
            raise self.error('expected a test such as pos=NOUN or word="colou?r"')
        value: Choice | str
        if match := self.take(f"(?:{_REGEX})"):
            value = match[1] if match[2] is None else match[2]
            # Sketch Engine's == takes the text literally. Either way it is printed in "quotes".
            value = re.escape(_unescaped(value)) if head[3] else value
            value = re.sub(rf"(\\.)|[{DOUBLE_QUOTES}]", lambda m: m[1] or f"\\{m[0]}", value)
        elif self.sees(f"[{DOUBLE_QUOTES}]"):
            raise self.error("expected a closing quote to match this one")
        elif match := self.take(rf"{_VALUE}(?:\s*\|\s*(?!{_VALUE}\s*!?=){_VALUE})*"):
            value = Choice(tuple(word.strip() for word in match[0].split("|")))
        else:
            raise self.error('expected a value, as in pos=NOUN or word="colou?r"')
        layer = head[1].lower() if head[1].isascii() else head[1]
        return LayerTest(layer, value, bool(head[2]), self.flag())

    def flag(self) -> bool:
        """Whether %c follows, which ignores letter case."""
        match = self.take(_FLAG)
        if match and match[1] != "c":
            raise self.error(
                f"CQP's flag %{match[1]} is not supported, only %c; "
                "`termtool index --fold` ignores accents",
                match.start(1) - 1,
            )
        return bool(match)
