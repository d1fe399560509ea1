"""The fields at the top of a Markdown file: YAML between lines of ---, or TOML between +++."""

import re
import sys
from typing import Any

from termtool.base.limits import MAX_YAML_BYTES, MAX_YAML_DEPTH
from termtool.sources.fields import Record, as_text, field_name, plain_value
from termtool.sources.readers.document import Document
from termtool.sources.skips import Unusable

_FENCES = {"---": re.compile(r"\n(?:---+|\.\.\.)[ \t]*(?:\n|\Z)")}
_FENCES["+++"] = re.compile(r"\n\+\+\+[ \t]*(?:\n|\Z)")
# A rule across the page is written --- too. Fields start at once, with a name or a comment.
_FIELDS = {
    "---": re.compile(r"---[ \t]*(?:\n#.*)*(?:\n[^\s:][^:\n]{0,80}:(?:\s|\Z)|\Z)|---\s*[\w-]+:\s"),
    "+++": re.compile(r"\+\+\+[ \t]*(?:\n\s*(?:[#\[]|\S+\s*=)|\s*\Z)"),
}


def with_front_matter(whole: Document) -> Document:
    """The text below the front matter, on its own lines, with those fields."""
    text, fence = whole.text, whole.text[:3]
    end = _FENCES[fence].search(text, 0, MAX_YAML_BYTES)
    if not end or not _FIELDS[fence].match(text, 0, end.start()):
        return whole
    record = (_yaml if fence == "---" else _toml)(text[len(fence) : end.start()])
    return whole._replace(
        text=text[end.end() :],
        first_line=text.count("\n", 0, end.end()) + 1,
        fields={field_name(key): as_text(value) for key, value in record.items() if key.strip()},
    )


def _malformed(line: int, cause: str) -> Unusable:
    return Unusable(
        f"line {line} of its front matter cannot be read ({cause}); put that value in quotes"
    )


def _toml(source: str) -> Record:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        record: Record = plain_value(tomllib.loads(source))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = str(error).partition(" (at ")[0]
        raise _malformed(int(line[1]) if line else source.count("\n") + 1, cause) from None
    return record


def _yaml(source: str) -> Record:
    """Values stay as they were typed, so that `no` is not false, nor 1.10 the same as 1.1.

    They are put together from the parser's events, since an alias could make them of any size.
    """
    import yaml

    stack: list[list[Any]] = [[]]  # the items of each open list, or a mapping's keys and values
    try:
        for event in yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.ScalarEvent):
                is_null = event.implicit[0] and event.value in ("null", "~")
                stack[-1].append("" if is_null else event.value)
            elif isinstance(event, yaml.AliasEvent):
                stack[-1].append(f"*{event.anchor}")
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
                if len(stack) > MAX_YAML_DEPTH:
                    raise _malformed(1, "nested too deeply")
            elif isinstance(event, yaml.SequenceEndEvent):
                items = stack.pop()
                stack[-1].append(items)
            elif isinstance(event, yaml.MappingEndEvent):
                items = stack.pop()
                stack[-1].append(dict(zip(map(as_text, items[::2]), items[1::2], strict=True)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _malformed(line, str(error.problem)) from None
    except yaml.reader.ReaderError as error:
        raise _malformed(source.count("\n", 0, error.position) + 1, error.reason) from None
    return next((value for value in stack[0] if isinstance(value, dict)), {})
