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
    r"(?<!\w)_[^_\s][^_]{0,1000}_(?!\w)": "directions in italics",
    r"^\*[^*]{1,1000}\*": "directions in italics",
    r"\[[^\[\]]{1,1000}\]": "directions in brackets",
    r"^#.*": "headings",
}
_REMARK = r"[(\[][A-Za-z][A-Za-z ]{4,30}[.!]?[)\]]"  # (Applause.), [citation needed]
_LEAST_LABELS = 20
_LEAST_SHARE = 0.05  # of a text's lines that a label opens
_RECURRENCE = 4  # times, in the mean


def exclusions(texts: list[str]) -> Iterator[tuple[str, str]]:
    """Each pattern for --exclude, with what it would leave out of these texts."""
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
    remarks = Counter(remark for text in texts for remark in re.findall(_REMARK, text))
    common = [remark for remark, count in remarks.most_common(5) if count >= _LEAST_LABELS]
    if common and not scripts:
        words = "|".join(dict.fromkeys(remark.strip("()[].!").lower() for remark in common))
        yield rf"(?i)[(\[](?:{words})[.!]?[)\]]", f"recurring remarks, such as {common[0]}"
