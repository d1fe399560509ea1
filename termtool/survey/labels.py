"""Recurring labels, such as the names of speakers, and the patterns that leave them out."""

import re
from collections import Counter
from collections.abc import Iterator

_NAME = r"(?:[A-ZÀ-Þ][a-zß-ÿ.]+ ){0,2}[A-ZÀ-Þ][a-zß-ÿ]+"
# The ways in which plays and transcripts write a speaker's name at the start of a line.
_SPEAKERS = [
    r"^\*\*[^*\n]+\*\*",
    r"^ *(?:[A-ZÀ-Þ][A-ZÀ-Þ.'’-]+ ){0,3}[A-ZÀ-Þ]{2,}(?:[.:](?!\S)| *$)",
    rf"^ *{_NAME}:(?!\S)",
    rf"(?<=\n\n) *{_NAME}\. *(?=\n *\S)",  # only atop a paragraph, or "Yes." would be one
]
# What else is not speech, in a text that has speakers.
_DIRECTIONS = {
    r"(?<!\w)_[^_\s][^_]{0,1000}_(?!\w)": "directions between underscores",
    r"^\*[^*]{1,1000}\*": "directions between asterisks",
    r"\[[^\[\]]{1,1000}\]": "directions in brackets",
    r"^#.*": "headings",
}
_REMARK = r"[(\[]([A-Za-z][A-Za-z ]{4,30})[.!]?[)\]]"  # (Applause.), [citation needed]
_LEAST_LABELS = 20
_LEAST_SHARE = 0.05  # of a text's lines that a label opens
_RECURRENCE = 4  # times, in the mean
_MOST_SCALE = 4  # so that a sample must show a remark five times, however large the corpus


def exclusions(texts: list[str], scale: float) -> Iterator[tuple[str, str]]:
    """Each pattern for --exclude, with what it would leave out of these texts.

    The corpus is `scale` times as long as they are.
    """
    scripts: list[str] = []
    for pattern in _SPEAKERS:
        labels: Counter[str] = Counter()
        for text in texts:
            found = Counter(map(str.strip, re.findall(pattern, text, re.M)))
            lines = sum(map(bool, map(str.strip, text.split("\n"))))
            if found.total() >= max(_LEAST_LABELS, _LEAST_SHARE * lines, _RECURRENCE * len(found)):
                labels += found
                scripts.append(text)
        if labels:
            yield pattern, f"recurring labels, such as {labels.most_common(1)[0][0]}"
    for pattern, what in _DIRECTIONS.items() if 2 * len(scripts) >= len(texts) else ():
        if sum(len(re.findall(pattern, text, re.M)) for text in scripts) >= _LEAST_LABELS // 2:
            yield pattern, what
            texts = [re.sub(pattern, " ", text, flags=re.M) for text in texts]
    if remarks := _remarks(texts, min(max(round(scale), 1), _MOST_SCALE)):
        words = "|".join(remarks)
        yield rf"(?i)[(\[](?:{words})[.!]?[)\]]", f"remarks in brackets: {', '.join(remarks)}"


def _remarks(texts: list[str], scale: int) -> list[str]:
    """The words of the remarks that recur in the corpus, whatever their case and brackets.

    Parentheses that follow a word are mostly the author's, as in "the cost (if any)", so they
    must recur in the sample itself.
    """
    counts: Counter[str] = Counter()
    for text in texts:
        for found in re.finditer(_REMARK, text):
            follows_word = re.search(r"\w ?\($", text[max(found.start() - 2, 0) : found.start(1)])
            counts[found[1].lower()] += 1 if follows_word else scale
    return [words for words, count in counts.most_common(5) if count >= _LEAST_LABELS]
