"""Patterns from text.

    pattern   = sequences ["within" unit]
    sequences = item {item} {"|" item {item}}
    item      = word {"|" word}  |  "<" ["/"] unit ">"  |  ["@"] slot [repeat]
    slot      = '"' text '"' [flag]  |  "[" [tests] "]"  |  "(" sequences ")"
    repeat    = "?"  |  "*"  |  "+"  |  "{" n "}"  |  "{" [n] "," [n] "}"

brackets.py has the grammar of tests.
A | with a bare word close on each side joins just those words. Any other parts whole sequences.

Users paste queries from CQP and Sketch Engine. What those have and this grammar lacks is refused
by name, since to skip it, or to take it for a word, would give a wrong count.
"""

import re

from termtool.base.errors import quoted
from termtool.base.limits import MAX_GAP, MAX_SLOTS, MAX_WRITTEN_OUT
from termtool.patterns.brackets import FLAG, IN_QUOTES, read_bracket, read_flag, unescaped
from termtool.patterns.cursor import PatternError, TextCursor, error_at
from termtool.patterns.syntax import (
    ANY_TOKEN,
    DOUBLE_QUOTES,
    OPERATORS,
    SINGLE_QUOTES,
    UNITS,
    Bracket,
    Choice,
    Item,
    LayerTest,
    Pattern,
    Quotation,
    Repeat,
    Sequences,
    Target,
    UnitEdge,
    is_wildcard,
)

NO_TOKEN = "this pattern can match with no token at all"

_DOUBLE_QUOTED = rf"{IN_QUOTES}(\*?)"
# Single quotes are apostrophes too ('tis, o'er), so they quote only a whole pattern.
_SINGLE_QUOTED = rf"[{SINGLE_QUOTES}]([^()]*?)[{SINGLE_QUOTES}](\*?)"
_WORD = rf"[^][{{}}()\s,{DOUBLE_QUOTES}{OPERATORS}]+"
_REPEAT = r"[?+*]|\s*[?+](?!\w)"  # after a space, a * is any token
_UNIT = "|".join(UNITS)
_LONG_UNITS = {"sentence": "s", "paragraph": "p", "doc": "text"}
_KEYWORDS = ("within", "OR", "AND", "NOT", "NEAR")
_IN_BRACKETS = 'a regular expression goes in brackets, as in [word="colou?r"]'

# What is refused where an item could start, with the reason and the remedy.
_LACKING = {
    r"within\s+<": "`within` takes s, p, line or text, and ends the pattern",
    r"</?\w+[^<>]*>": "the structures are <s>, <p>, <line> and <text>; for metadata, use --where",
    r"::": "CQP's global constraints (::) are not supported; use --where for metadata",
    rf"\w+:[\[{DOUBLE_QUOTES}]": "CQP's labels are not supported; drop this one, or write @",
    r"[Ee](?:\(.*|\s+\([^()]*),\s*\d+\s*\)": "this is an eraser, and a pattern is what goes "
    "inside E( ,5); `termtool erase` takes erasers",
    r"MU\s*\(|\(\s*(?:meet|union)\s.*\d\s*\)": "CQP's `meet` and `union` are not supported; "
    "for two words near each other in any order, use the eraser E(a,5) >> E(b,0)",
    r"\{[^\W\d][^{}]*\}": "CQPweb's {lemma} is not supported; write [lemma=go]",
    r"\w*%[cdl]+\b": 'a flag such as %c goes after a quoted value, as in [word="king"%c]',
    r"!\s*\[": "! goes inside the brackets, as in [!(pos=NOUN | pos=VERB)]",
}
# The same, but only after a token in CQP's style, because elsewhere these are ordinary words.
_LACKING_AFTER_TOKEN = {
    r"within\s+\d+(?:\s+\w+)?\s*(?:[;,]|$)": "`within` takes no number; write a gap, as []{0,5}",
    r"!?containing\s*[\[<(]|expand\s+(?:left\s+|right\s+)?to\b|cut\s+\d+\s*(?:[;,]|$)": "CQP's "
    "`containing`, `expand` and `cut` are not supported; to match such a word, put it in quotes",
}


def parse_pattern(text: str) -> str | Pattern:
    """Read a pattern that stands on its own. A word or a plain phrase is just its text."""
    words = text.split()
    is_plain = all(word.isalnum() and word not in _KEYWORDS for word in words)
    if 0 < len(words) <= MAX_SLOTS and is_plain:
        return " ".join(words)  # most are, and the reader has many expressions to compile
    try:
        start = len(text) - len(text.lstrip())
        return (read_quoted(text, start, r"\s*$") or read_pattern(text, start, alone=True))[0]
    except PatternError as error:
        raise error_at(text, error.position, "the pattern", str(error)) from None


def read_quoted(text: str, start: int, follower: str) -> tuple[str | Pattern, int] | None:
    """Text in quotes and its end, if that is what stands at `start`, with `follower` after it."""
    for regex in _DOUBLE_QUOTED, _SINGLE_QUOTED:
        if match := re.compile(f"{regex}(?={follower})", re.DOTALL).match(text, start):
            words = unescaped(match[1]) if regex is _DOUBLE_QUOTED else match[1]
            return _simplest(Pattern((_quotation(words + match[2], start),))), match.end()
    return None


def read_pattern(text: str, start: int, alone: bool) -> tuple[str | Pattern, int]:
    """The pattern at `start`, and its end. Unless it stands `alone`, a comma ends it."""
    reader = _PatternReader(text, start, alone)
    return _simplest(reader.pattern()), reader.position


def _quotation(text: str, position: int) -> Quotation:
    if not text.strip():
        raise PatternError("expected a word between the quotes", position)
    return Quotation(text)


def _simplest(pattern: Pattern) -> str | Pattern:
    """A plain phrase is just its text, so that E(my lord,2) and E("my lord",2) are one eraser."""
    texts = []
    for item in pattern.items:
        if isinstance(item, Quotation):
            texts.append(item.text)
        elif isinstance(item, Choice) and len(item.words) == 1:
            texts.append(item.words[0])
        else:
            return pattern
    phrase = " ".join(texts)
    if len(texts) > 1:
        is_plain = "*" not in phrase[:-1] and all(any(map(str.isalnum, text)) for text in texts)
    else:  # quotes keep *ness from being a wildcard
        is_plain = isinstance(pattern.items[0], Choice) or not is_wildcard(phrase)
    return phrase if is_plain and not pattern.within else pattern


def _may_be_empty(item: Item) -> bool:
    if isinstance(item, Sequences):
        return any(all(map(_may_be_empty, items)) for items in item.sequences)
    if isinstance(item, Repeat | Target):
        return (isinstance(item, Repeat) and not item.least) or _may_be_empty(item.item)
    return isinstance(item, UnitEdge)


class _PatternReader(TextCursor):
    def __init__(self, text: str, start: int, alone: bool) -> None:
        super().__init__(text, start)
        self.alone = alone
        self.end = r"[\s;]*$" if alone else r"[\s;]*(?=[,)]|$)"  # CQP ends with a semicolon
        self.size = 0  # the slots so far
        self.has_target = False
        self.is_plain = True  # as long as there has been no group, and no | between sequences
        self.within: str | None = None

    def pattern(self) -> Pattern:
        start = self.position
        group = self.sequences()
        if _may_be_empty(group):
            raise self.error(f"{NO_TOKEN}; give it one that must be there, or write + for *", start)
        return Pattern(group.sequences[0] if len(group.sequences) == 1 else (group,), self.within)

    def sequences(self) -> Sequences:
        found = [self.items()]
        while self.take(r"\s*\|"):
            self.is_plain = False
            found.append(self.items())
        return Sequences(tuple(found))

    def items(self) -> tuple[Item, ...]:
        items: list[Item] = []
        while True:
            after_token = bool(items) and not isinstance(items[-1], Choice)
            if self.ends_sequence(after_token):
                break
            self.take(r"\s*")
            if len(items) == MAX_SLOTS:
                raise self.error(f"a pattern can have at most {MAX_SLOTS} slots; quote long text")
            if edge := self.take(rf"<(/?)({_UNIT})>"):
                items.append(UnitEdge(edge[2], bool(edge[1])))
                continue
            lacking = _LACKING | (_LACKING_AFTER_TOKEN if after_token else {})
            for regex, reason in () if self.sees(r'[\["*]') else lacking.items():
                if self.sees(regex):
                    raise self.error(reason)
            if items:
                self.refuse_operator()
            items.append(self.item())
        if not items:
            raise self.error('expected a word, a pattern or a "quoted phrase"')
        return tuple(items)

    def refuse_operator(self) -> None:
        """A search engine's OR would be taken for a word. The others may be that, in a heading."""
        found = self.sees(r"(OR|AND|NOT|NEAR)(?:/\d+)?\s+[^\s,)]")
        if found and found[1] == "OR":
            either = quoted(re.sub(r"\s+OR\s+", " | ", self.text))
            raise self.error(f"for either of two, write {either}; for the word, write or")
        if found and not self.text.isupper():
            raise self.error(
                f"{found[1]} is no operator here; for one word near another, or far from it, use "
                "the eraser E(a,5) >> E(b,0), or ~E(a,5) >> E(b,0); for the word, write "
                + found[1].lower()
            )

    def ends_sequence(self, after_token: bool) -> bool:
        if self.depth:
            return bool(self.sees(r"\s*(?:[|)]|$)"))
        if self.sees(r"\s*within\s"):
            # After a bare word, `within text` is more likely two more words.
            names = "|".join([*UNITS, *_LONG_UNITS]) if after_token else "s|p"
            if unit := self.take(rf"\s*within\s+(?:({names})|<({_UNIT})\s*/?>){self.end}"):
                self.within = _LONG_UNITS.get(unit[1], unit[1] or unit[2])
                return True
        return bool(self.take(self.end) or self.sees(r"\s*\|"))

    def item(self) -> Item:
        start, size = self.position, self.size
        if is_target := bool(self.take(rf"@(?=[\[({DOUBLE_QUOTES}])")):
            if self.has_target:
                raise self.error("only one slot can be marked with @", start)
            self.has_target = True
        item: Item = self.group() if self.sees(r"\(") else self.slot()
        if repeat := self.repeat(start):
            item = Repeat(item, *repeat)
            # One token repeats as it is. Anything longer, as a repeat counts, is written out.
            inner, times = self.size - size, max(repeat[1] or repeat[0], 1)
            self.size = size + (2 if inner == 1 else inner * times)
        if self.size > MAX_WRITTEN_OUT:
            raise self.error(
                f"a pattern can have at most {MAX_WRITTEN_OUT} slots, with the repeats of its "
                "groups written out; lower the count, or write + or *",
                start,
            )
        return Target(item) if is_target else item

    def group(self) -> Sequences:
        start, self.is_plain = self.position, False
        self.enter()
        group = self.sequences()
        if not self.take(r"\s*\)"):
            raise self.error(f"expected ')' to close the '(' at column {start + 1}")
        if self.text[start - 1 : start].isalnum() or self.sees(r"[?+*]?\w"):
            raise self.error(f"a group holds whole tokens; {_IN_BRACKETS}", start)
        self.depth -= 1
        return group

    def slot(self) -> Item:
        start, self.size = self.position, self.size + 1
        if self.take(r"\[\s*\]"):
            return ANY_TOKEN
        if self.sees(r"\["):
            return read_bracket(self)
        if not (match := self.take(IN_QUOTES)):
            return self.words()
        quotation = _quotation(unescaped(match[1]), start)
        self.size += " " in quotation.text
        if self.sees(FLAG):  # only CQP has flags, and there the text is a regular expression
            return Bracket(((LayerTest("word", match[1], any_case=read_flag(self)),),))
        return quotation

    def words(self) -> Item:
        start, word = self.position, _WORD.replace(",", "") if self.alone else _WORD
        if not (match := self.take(rf"{word}(?:\|(?!@[\[(]){word})*")):
            if self.sees(f"[{DOUBLE_QUOTES}]"):
                raise self.error("expected a closing quote to match this one")
            raise self.error(
                f"expected a word or '[', found '{self.text[start]}'; put literal text in quotes"
            )
        text = match[0]
        # "Why?" or A+ may end a plain phrase, and C++ may stand anywhere. Otherwise ? and + are
        # meant as operators.
        is_last = self.is_plain and self.sees(self.end)
        rest = text.rstrip("?+") or text if is_last else text
        if operator := re.search(r"[?+]", re.sub(r"(?<=\w)\+\+", "  ", rest)):
            raise self.error(
                f"{operator[0]} has no meaning in a bare word; to repeat a word, write (very)+; "
                f"{_IN_BRACKETS}, and literal text in quotes",
                start + operator.start(),
            )
        if self.sees(rf"{_REPEAT}|\s*\{{[\d\s,]*\}}"):
            raise self.error(f"a bare word cannot repeat; put it in a group, as in ({text})+")
        if "," not in text:
            return Choice(tuple(text.split("|")))
        if re.search(r"\*(?!\||$)|(?:^|\|)\*", text):
            remedy = 'write a comma apart, as ",", or inside a number as [word=*,000]'
            raise self.error(remedy, start + text.index(","))
        # Inside E( ), a bare comma would end the pattern, so such words are kept in quotes.
        words = tuple((_quotation(word, start),) for word in text.split("|"))
        return Sequences(words) if len(words) > 1 else words[0][0]

    def repeat(self, start: int) -> tuple[int, int | None] | None:
        """The least and the most times that the item at `start` comes, unless that is once."""
        if sign := self.take(_REPEAT):
            return {"?": (0, 1), "*": (0, None), "+": (1, None)}[sign[0].strip()]
        if not self.take(r"\s*(?=\{)"):
            return None
        if not (match := self.take(r"\{\s*(?=,?\s*\d)(\d{0,20})\s*(,\s*(\d{0,20})\s*)?\}")):
            raise self.error("expected how often, as in []{2}, []{0,3} or [pos=ADJ]{2,}")
        least = int(match[1] or 0)
        most = least if match[2] is None else int(match[3]) if match[3] else None
        if max(least, most or 0) > MAX_GAP:
            raise self.error(f"a repeat can count at most {MAX_GAP:,}; write + or *", start)
        if most is not None and (least > most or not most):
            raise self.error("a repeat runs from its least count to a greater: []{0,3}", start)
        return None if least == most == 1 else (least, most)
