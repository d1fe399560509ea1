"""The tests between a pattern's brackets, from text.

tests = test {("&" | "|") test}
test  = "!" test  |  "(" tests ")"  |  layer ("=" | "!=") value [flag]
value = word {"|" word}  |  '"' regex '"'
flag  = "%c"
"""

import re

from termtool.base.limits import MAX_SLOTS
from termtool.patterns.cursor import TextCursor
from termtool.patterns.syntax import (
    DOUBLE_QUOTES,
    OPERATORS,
    SINGLE_QUOTES,
    Bracket,
    Choice,
    LayerTest,
)

IN_QUOTES = rf"[{DOUBLE_QUOTES}]((?:[^\\{DOUBLE_QUOTES}]|\\.)*)[{DOUBLE_QUOTES}]"
_REGEX = rf"{IN_QUOTES}|[{SINGLE_QUOTES}]((?:[^\\{SINGLE_QUOTES}]|\\.)*)[{SINGLE_QUOTES}]"
_REGEX += r"(?=\s*[])&|%])"
_VALUE = rf"[^][{{}}()\s!%{DOUBLE_QUOTES}{OPERATORS}]+"
FLAG = r"\s*%([a-z]+)"
_FEATURE = r"\w+=[\w,*]+"  # Tense=Past, the one bare value that holds an =


def unescaped(text: str) -> str:
    return re.sub(rf"\\([\\{DOUBLE_QUOTES}])", r"\1", text)


def read_bracket(cursor: TextCursor) -> Bracket:
    """The tests from the [ or ( at the cursor to the ] or ) that closes it."""
    start, opening = cursor.position, cursor.text[cursor.position]
    closing = "]" if opening == "[" else ")"
    cursor.enter()
    branches = [[_test(cursor)]]
    while not cursor.take(rf"\s*\{closing}"):
        cursor.take(r"\s*")
        if not (joint := cursor.take(r"[&|]")):
            raise cursor.error(
                f"expected '&', '|' or '{closing}' to close the '{opening}' at column {start + 1}"
            )
        if sum(map(len, branches)) == MAX_SLOTS:
            raise cursor.error(f"one token can have at most {MAX_SLOTS} tests; write a|b|c")
        if joint[0] == "|":
            branches.append([])
        branches[-1].append(_test(cursor))
    cursor.depth -= 1
    return Bracket(tuple(map(tuple, branches)))


def _test(cursor: TextCursor) -> LayerTest | Bracket:
    signs = cursor.take(r"[\s!]*")
    test = read_bracket(cursor) if cursor.sees(r"\(") else _layer_test(cursor)
    is_negated = signs is not None and signs[0].count("!") % 2
    return test._replace(negated=not test.negated) if is_negated else test


def _layer_test(cursor: TextCursor) -> LayerTest:
    if cursor.sees(r"\w+\s*\(|\w+\s+(?:not\s+)?(?:contains|matches)\b"):
        raise cursor.error(
            "CQP's functions, `contains` and `matches` are not supported; write layer=value, "
            "which also finds one value of a set"
        )
    if not (head := cursor.take(r"(\w[\w.:-]*)\s*(!?)=(=?)\s*")):
        raise cursor.error('expected a test such as pos=NOUN or word="colou?r"')
    layer = head[1].lower() if head[1].isascii() else head[1]
    value: Choice | str
    if match := cursor.take(f"(?:{_REGEX})"):
        value = match[1] if match[2] is None else match[2]
        # Sketch Engine's == takes the text literally. Either way it is printed in "quotes".
        value = re.escape(unescaped(value)) if head[3] else value
        value = re.sub(rf"(\\.)|[{DOUBLE_QUOTES}]", lambda m: m[1] or f"\\{m[0]}", value)
    elif cursor.sees(f"[{DOUBLE_QUOTES}]"):
        raise cursor.error("expected a closing quote to match this one")
    elif layer.endswith("feats") and (match := cursor.take(_FEATURE)):
        value = Choice((match[0],))
    elif match := cursor.take(rf"{_VALUE}(?:\s*\|\s*(?!{_VALUE}\s*!?=){_VALUE})*"):
        value = Choice(tuple(word.strip() for word in match[0].split("|")))
    else:
        raise cursor.error('expected a value, as in pos=NOUN or word="colou?r"')
    return LayerTest(layer, value, bool(head[2]), read_flag(cursor))


def read_flag(cursor: TextCursor) -> bool:
    """Whether %c follows, which ignores letter case."""
    match = cursor.take(FLAG)
    if match and match[1] != "c":
        raise cursor.error(
            f"CQP's flag %{match[1]} is not supported, only %c; "
            "`termtool index --fold` ignores accents",
            match.start(1) - 1,
        )
    return bool(match)
