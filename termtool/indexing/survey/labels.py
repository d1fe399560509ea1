"""What recurs in a text without being its words: labels, directions, remarks and stock lines.

Each finder gives patterns for --exclude. They are written for the `regex` module, as users' are.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from termtool.indexing.survey.settings import example
from termtool.tokens.regexes import compiled

_NAME = r"\p{Lu}[^\s:,]*(?: [\p{Lu}\d][^\s:,]*){0,3}"
# MR. O'BRIEN and MR. McDONALD, but never the title alone.
_CAPITALS = r"(?:\p{Lu}[\p{Lu}.'’-]+ ){0,3}(?!(?:MRS?|MS|DR)\. )(?:Ma?c|\p{Lu}['’])?\p{Lu}{2,}"
_TIME = r"[\d/., -]{0,14}\d:\d\d[\d:.]*(?:\s?(?i:[ap]\.?m\b\.?))?"  # it may follow a date
_TIMES = r"TIME(?: ?(?:-+>?|[–,]) ?\d+:\d\d[\d:.,]*)?"  # it may run to another
_NAME_AND_TIME = r"^\[?NAME(?<!\])[\]\t (\[]+TIME[)\]]?(?::| *$)"
_COLON = r"(?: ?:(?!\S)|：)"
# How a line may open with its speaker: a pattern, and what stands for NAME in it.
_SPEAKERS = [
    (r"^\*\*NAME\*\*", r"[^*\n]+"),  # **Ann**
    (r"^[(\[\p{Cf}]*TIME[)\] \t-]+NAME:(?!\S)", r"[^:\n]{1,40}"),  # 1/2/03, 9:00 - Ann:
    (r"^[(\[\p{Cf}]*TIME[)\] ]+<NAME>", r"[^>\n]{1,40}"),  # [9:00] <ann>
    (rf"^[(\[\p{{Cf}}]*{_TIMES}[)\]]?(?!\S)NAME", ""),  # [9:00]
    (_NAME_AND_TIME, _NAME),  # Ann (0:12):
    (r"^ *NAME(?:[.:](?!\S)| *$)", _CAPITALS),  # ANN.
    (r"^ *NAME\p{Zs}?:(?!\S)", _NAME),  # Ann Lee:, Speaker 1:, P01: and Q:
    (r"^NAME\.(?= )", "[QA]"),
    # Only atop a paragraph, or "Yes." would be one.
    (r"(?<=\n\n) *NAME\. *(?=\n *\S)", r"(?:\p{Lu}[\p{Ll}.]+ ){0,2}\p{Lu}\p{Ll}+"),
]
# A name of any other shape could be the start of a sentence, so those that recur are listed.
_ANY_NAME, _MOST_NAMES = r"[^\s:：][^:：\n]{0,40}?", 40
# What else is not speech, in a text that has speakers. None runs past the end of its paragraph.
_DIRECTIONS = {
    r"(?<!\w)_[^_\s](?:(?!\n\n)[^_]){0,2000}_(?!\w)": "directions between underscores",
    r"^\*[^*\s](?:(?!\n\n)[^*]){0,2000}(?<!\n)\*": "directions between asterisks",
    r"\[(?:(?!\n\n)[^\[\]]){1,2000}\](?!\()": "directions in brackets",
    r"^#+ .*": "headings",
}
_REMARK = r"[(\[](?=[A-Za-z ]{5})([A-Za-z]+(?: [A-Za-z]+){0,2})[.!]?[)\]]"  # (Applause.)
_MANY, _FEW = 20, 5  # times that a thing must occur: anywhere, or where most texts have it
_LEAST_SHARE = 0.05  # of a text's lines that a label opens
_RECURRENCE = 3  # times, in the mean
_MOST_SCALE = 4  # so that a sample must show a remark five times, however large the corpus
_STOCK_LINES, _LONGEST_STOCK_LINE = 8, 120


class Exclusion(NamedTuple):
    pattern: str
    what: str  # with an example
    split: str = ""  # the pattern for --split that makes documents at the same places
    parts: str = "a document for each turn, with the field speaker; then delete the labels' exclude"


def exclusions(texts: list[str], scale: float) -> Iterator[Exclusion]:
    """The corpus is `scale` times as long as these texts."""
    scripts: dict[int, set[int]] = {}  # by a text's number, where its labels start
    shapes, turns = [], []
    listed = [(_NAME_AND_TIME, _ANY_NAME), (f"^NAME{_COLON}", _ANY_NAME)]
    for template, name in [*_SPEAKERS, *listed]:
        labels = _labels(_filled(template, name, fields=True), texts, scripts)
        if name == _ANY_NAME:
            counts = Counter(label["speaker"] for label in labels).most_common(_MOST_NAMES)
            names = [_literal(each) for each, count in counts if count >= _RECURRENCE]
            name = f"(?:{'|'.join(names)})"
        if labels:
            what = f"labels, such as {example(_commonest([label[0] for label in labels]))}"
            shapes.append(Exclusion(_filled(template, name), what))
            if name:
                turns.append(_filled(template, name, fields=True))
    # One split takes every shape, or a speaker's words would be credited to the one before.
    split = "|".join(turns) if 2 * len(scripts) > len(texts) else ""
    yield from (shape._replace(split=split) for shape in shapes)
    for pattern, what in _DIRECTIONS.items() if 2 * len(scripts) >= len(texts) else ():
        found = [
            match
            for number, labels in scripts.items()
            for match in compiled(pattern).finditer(texts[number])
            if match.start() not in labels  # as [9:00] is
        ]
        apart = [match[0] for match in found if _stands_apart(match.string, match.start())]
        if len(apart) >= max(_MANY, len(found)) / 2:
            yield Exclusion(pattern, f"{what}, such as {example(_commonest(apart))}")
            texts = [compiled(pattern).sub(lambda match: " " * len(match[0]), t) for t in texts]
    if remarks := _remarks(texts, min(max(round(scale), 1), _MOST_SCALE)):
        pattern = rf"(?i)[(\[](?:{'|'.join(remarks)})[.!]?[)\]]"
        yield Exclusion(pattern, f"remarks in brackets: {', '.join(remarks)}")


def _filled(template: str, name: str, fields: bool = False) -> str:
    time, name = (f"(?P<time>{_TIME})", f"(?P<speaker>{name})") if fields else (_TIME, name)
    return template.replace("TIME", time).replace("NAME", name)


def _labels(pattern: str, texts: list[str], scripts: dict[int, set[int]]) -> list[Any]:
    """The matches, if the same few names open many lines. Those lines are added to `scripts`."""
    found = {}
    for number, text in enumerate(texts):
        known = scripts.get(number, ())
        matches = [each for each in compiled(pattern).finditer(text) if each.start() not in known]
        if matches and len(matches) >= _LEAST_SHARE * len(re.findall(r"(?m)^.*\S", text)):
            found[number] = matches

    def recur(numbers: list[int], least: int) -> bool:
        names = [match["speaker"] for number in numbers for match in found[number]]
        return len(names) >= max(least, _RECURRENCE * len(set(names)))

    labelled = list(found)
    if not (2 * len(found) > len(texts) and recur(labelled, _FEW)):
        labelled = [number for number in found if recur([number], _MANY)]
    for number in labelled:
        scripts.setdefault(number, set()).update(match.start() for match in found[number])
    return [match for number in labelled for match in found[number]]


def _commonest(texts: list[str]) -> str:
    return Counter(texts).most_common(1)[0][0]


def _stands_apart(text: str, start: int) -> bool:
    """Whether it opens its line or follows a mark. A stressed word mostly follows another."""
    return not re.search(r"\w ?\Z", text[max(start - 2, 0) : start])


def _remarks(texts: list[str], scale: int) -> list[str]:
    """The words of the remarks that recur in the corpus, whatever their case and brackets.

    Parentheses that follow a word are mostly the author's, as in "the cost (if any)", so they
    must recur in the sample itself. With a capital they are names, as in "The Times (London)".
    """
    counts: Counter[str] = Counter()
    for text in texts:
        for found in re.finditer(_REMARK, text):
            follows_word = found[0][0] == "(" and not _stands_apart(text, found.start())
            counts[found[1].lower()] += found[1].islower() if follows_word else scale
    return [words for words, count in counts.most_common(5) if count >= _MANY]


def stock_lines(texts: list[str], excluded: list[str]) -> Exclusion | None:
    """Whole lines that recur but for their figures, as a copyright line or a running head does.

    If one of them opens or closes the texts, it may stand between the articles of an export.
    """
    lines = [list(filter(None, map(str.strip, text.split("\n")))) for text in texts]
    shapes: dict[str, list[str]] = {}
    for line in (line for each in lines for line in each if len(line) <= _LONGEST_STOCK_LINE):
        shapes.setdefault(_shape(line), []).append(line)
    stock = {
        shape: found
        for shape, found in shapes.items()
        if len(found) >= _FEW
        and re.search(r"[^\W\d]{2}", shape)
        and not any(compiled(pattern).match(found[0]) for pattern in excluded)
    }
    chosen = sorted(stock, key=lambda shape: -len(stock[shape]) * len(shape))[:_STOCK_LINES]
    if not chosen:
        return None
    pattern = f"^ *(?:{'|'.join(map(_pattern_of, chosen))}) *$"
    found = Exclusion(pattern, f"lines that recur, such as {example(stock[chosen[0]][0])}")
    # A closing line starts no document at the end of its file.
    for end, template in (0, r"^ *{} *$"), (-1, r"^ *{}\s+^(?= *\S)"):
        shape = _commonest([_shape(each[end]) for each in lines if each])
        if len(stock.get(shape, ())) > 2 * len(texts):
            parts = f"a document for each article, if {example(stock[shape][0])} parts them"
            return found._replace(split=template.format(_pattern_of(shape)), parts=parts)
    return found


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _pattern_of(shape: str) -> str:
    return _literal(shape).replace("0", r"\d+")


def _literal(text: str) -> str:
    return re.sub(r"[][\\.^$*+?{}()|]", r"\\\g<0>", text)
