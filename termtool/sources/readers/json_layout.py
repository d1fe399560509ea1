"""Where the records of a JSON file lie, and which of their fields is the text.

    {"name": "Club", "messages": [{"from": "Ann", "text": "Shall we walk?"}, ...]}

Here the *route* to the records is ("messages", "*"), in which * stands for each item of a list, or
for each value of an object that holds records under their ids.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from termtool.sources.fields import Record, field_name, flat

EACH = "*"
_DEEPEST = 16  # steps
_LEAST_WORDS = 2.5  # in the mean value of a field of prose
_CLEAR_LEAD = 3  # the text has so many times the words of any prose that lies elsewhere
# A word that is no name, number or address; where words are not spaced, any two characters.
_PLAIN_WORD = re.compile(
    r"(?<!\S)[^\W\d_A-Z]+(?=[,.!?'’]*(?:\s|\Z))|[\u0e00-\u0eff\u3040-\u9fff]{2}"
)


class Layout(NamedTuple):
    route: tuple[str, ...]
    texts: tuple[str, ...]  # dotted paths inside a record
    is_found: bool = False  # some record has them
    is_guessed: bool = False  # the text has no name that the user gave

    def path(self, text: str) -> str:
        """A field of the records, as --text-field names it."""
        return ".".join([*(step for step in self.route if step != EACH), text])

    def inside(self, path: str) -> str:
        """The reverse: 'messages.text' gives 'text'."""
        return path.removeprefix(self.path(""))


def layout_of(sample: Any, wanted: Sequence[str], may_guess: bool) -> Layout:
    """`sample` is the start of the file's first value, and `wanted` are the user's text fields."""
    items = flat([sample])
    if items and isinstance(items[0], dict) and set(wanted) <= set(map(field_name, items[0])):
        return Layout((), tuple(wanted), is_found=True)
    fields = _fields(items, wanted)
    weights = {place: _words_of_prose(values) for place, values in fields.items()}
    # The whole path is the best match. After it comes the name alone, where it is least deep.
    named = [place for place in fields if wanted[0] in (place.path(place.texts[0]), *place.texts)]
    named.sort(key=lambda place: (place.path(place.texts[0]) != wanted[0], len(place.route)))
    for place in named[:1]:
        outside = (n for other, n in weights.items() if not _is_inside(other, place))
        if not may_guess or max(outside, default=0) <= _CLEAR_LEAD * max(weights[place], 50):
            texts = tuple(map(place.inside, wanted))
            is_found = all(Layout(place.route, (text,)) in fields for text in texts)
            return Layout(place.route, texts, is_found)
    prose = sorted(filter(weights.get, weights), key=lambda place: -weights[place])
    if may_guess and prose and (prose[0].route or isinstance(sample, list)):
        best, *others = prose
        beside = (o for o in others if o.route == best.route and "." not in o.texts[0])
        if not any(beside) and all(_CLEAR_LEAD * weights[o] <= weights[best] for o in others):
            return best._replace(is_found=True, is_guessed=True)
    return Layout((), tuple(wanted))


def choices_in(sample: Any, wanted: Sequence[str]) -> list[str]:
    """The paths that --text-field could name, with those of prose first."""
    fields = _fields(flat([sample]), wanted)
    plain = [p for p, values in fields.items() if any(isinstance(v, str) for v in flat(values))]
    plain.sort(key=lambda place: -_words_of_prose(fields[place]))
    return list(dict.fromkeys(place.path(place.texts[0]) for place in plain))


def _is_inside(place: Layout, records: Layout) -> bool:
    return place.route[: len(records.route)] == records.route


def _fields(items: list[Any], wanted: Sequence[str]) -> dict[Layout, list[Any]]:
    """The values of each field of each sort of record."""
    steps = {step for path in wanted for step in path.split(".")}

    def walk(value: Any, route: tuple[str, ...], path: tuple[str, ...]) -> Iterator[Any]:
        if len(route) + len(path) > _DEEPEST:
            return
        if isinstance(value, dict) and not _holds_records(value, steps):
            for key, inner in value.items():
                own = (*path, field_name(key))
                yield Layout(route, (".".join(own),)), inner
                yield from walk(inner, route, own)
        elif isinstance(value, dict | list):
            records = list(value.values()) if isinstance(value, dict) else value
            if not any(isinstance(record, str) for record in records):  # or they are runs of text
                for record in records:
                    yield from walk(record, (*route, *path, EACH), ())

    fields = defaultdict(list)
    for place, value in (each for item in items for each in walk(item, (), ())):
        fields[place].append(value)
    return fields


def _holds_records(outer: Record, steps: set[str]) -> bool:
    """Whether its keys are ids, and its values are objects that are alike or mostly have text."""
    inner = list(outer.values())
    if not all(isinstance(value, dict) for value in inner) or steps & set(map(field_name, outer)):
        return False
    are_alike = len(inner) > 1 and inner[0].keys() == inner[1].keys() != set()
    with_text = sum(not steps.isdisjoint(map(field_name, record)) for record in inner)
    return are_alike or 2 * with_text > len(inner)


def _words_of_prose(values: list[Any]) -> int:
    """0 for names, dates, addresses and labels."""
    texts = {" ".join(run for run in flat([value]) if isinstance(run, str)) for value in values}
    counts = [len(_PLAIN_WORD.findall(text)) for text in texts if text]
    return sum(counts) if sum(counts) >= _LEAST_WORDS * len(counts) else 0
