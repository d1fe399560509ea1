"""The fields of a marked-up document: attributes, and the elements of --element-fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from termtool.sources.options import SourceOptions
from termtool.sources.readers.markup.events import Characters, Event, Role, StartTag, local_name
from termtool.sources.skips import Skips


@dataclass
class _Scope:
    """The file, or a document in it."""

    fields: dict[str, str]
    first: dict[str, str] = field(default_factory=dict)  # of each wanted element inside it
    latest: dict[str, str] = field(default_factory=dict)  # but not of those in its own documents


def with_fields(
    events: Iterable[Event], options: SourceOptions, skips: Skips, whole: dict[str, str]
) -> Iterator[Event]:
    """Fill in the `fields` of each element of --split by its end, and those of the `whole`.

    A document that lacks a wanted element takes the last before it, unless that is another
    document's: a speech has the heading above it, but not the party of the speech before.
    """
    unit, scopes = options.split_element, [_Scope(whole)]
    wanted = [(rule, *rule.split("=", 1)) for rule in options.element_fields]
    stack: list[StartTag] = []
    reading: list[tuple[int, str, list[str]]] = []  # an open element's depth, its field, its text

    def found(name: str, value: str) -> None:
        if value := " ".join(value.split()):
            scopes[-1].latest[name] = value
            scopes[-1].fields[name] = scopes[-1].first.setdefault(name, value)

    for event in events:
        if isinstance(event, Characters):
            for depth, _, texts in reading:
                if not any(tag.hidden for tag in stack[depth:]):
                    texts.append(event.text)
        elif isinstance(event, StartTag):
            if unit and event.fits(unit):
                before = {name: value for each in scopes for name, value in each.latest.items()}
                event.fields = _enclosing(stack) | _attributes(event) | before
                scopes.append(_Scope(event.fields))
            elif not stack and not unit:
                whole.update(_attributes(event) | whole)
            stack.append(event)
            for _, _, texts in reading if event.role is not Role.INLINE else ():
                texts.append(" ")
            for rule, name, source in wanted:
                element, _, attribute = source.partition("@")
                if event.fits(element):
                    skips.meet(f"--element-fields {rule}")
                    if attribute:
                        found(name, event.attribute(attribute))
                    else:
                        reading.append((len(stack), name, []))
        else:
            while reading and reading[-1][0] == len(stack):
                _, name, texts = reading.pop()
                found(name, "".join(texts))
            if stack.pop().fields is not None:
                scopes.pop()
        yield event


def _enclosing(tags: list[StartTag]) -> dict[str, str]:
    """The nearest element that has an attribute gives its value. The id of a <div> is div_id."""
    return {
        f"{tag.name}_id" if name == "id" else name: value
        for tag in tags
        for name, value in _attributes(tag).items()
    }


def _attributes(tag: StartTag) -> dict[str, str]:
    """xml:id="s1" who="#a #b" gives the field id, and the field who with two values."""
    fields = {}
    for attribute, value in tag.attributes.items():
        if not attribute.startswith(("xmlns", "xsi:")):
            name, words = local_name(attribute), value.split()
            # Pointers and classes are lists, whereas who="First Witch" is one name.
            is_list = name == "class" or all("#" in word for word in words)
            fields[name] = ("\n" if is_list else " ").join(words)
    return fields
