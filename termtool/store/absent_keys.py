"""What an option meant in a file that does not record it.

Releases before 2.0 left an option out of a file's record while it had its default, and no file can
record an option that came after it. A default may change, so readers must not take an absent key
for today's. `Archive` fills the gaps from this table as a file opens. Add a row for each new option
of a stage, with the value that gives the older behaviour, and never change a row.

A file's command line leaves defaults out too, so `spelt_in_full` adds those that have changed.
"""

from typing import Any

_TOKENS = {"token_rule": 1, "fold": False, "clean": []}
_MATRIX = {"stop_list": [], "compact": False}
_ABSENT: dict[str, dict[str, Any]] = {
    "index": {
        **_TOKENS,
        "read_as": None,
        "reading": "edited",
        "drop": ["none"],
        "element_fields": [],
        "tagged": False,
        "columns": [],
        "compact": False,
        "lemma": None,
        "name_fields": None,
        "date_format": None,
        "tag": None,
        "skip_unreadable": False,
    },
    "tfidf": _MATRIX,
    "ppmi": {**_MATRIX, "discount": 0.0, "adjust": False, "contexts": None, "textbook": True},
    "density": {"boundary": "document", "hits": "all"},
}


def completed(kind: str, options: dict[str, Any], made_from: str | None) -> dict[str, Any]:
    """The recorded options of a file, with those that it leaves out.

    Dense vectors carry the options of their matrix, whose kind is `made_from`. A matrix carries its
    index's token rule under the key `index`.
    """
    absent = _ABSENT.get(made_from or "" if kind == "svd" else kind, {})
    options = options | {key: value for key, value in absent.items() if key not in options}
    if "index" in options:
        options["index"] = _TOKENS | options["index"]
    return options


def spelt_in_full(command: list[str], options: dict[str, Any]) -> list[str]:
    """A file's command line, with a flag for each of its options whose default has changed."""
    name = command[0] if command else None
    if name == "ppmi" and options["textbook"] and "--textbook" not in command:
        return [*command, "--textbook"]
    recorded = {}  # None stands for today's default
    if name == "erase":  # each list has an item for every eraser that the index has been through
        recorded["--boundary"] = options.get("eraser_boundaries", ["document"])[-1]
        recorded["--hits"] = options.get("eraser_hits", ["all"])[-1]
    elif name == "density":
        recorded = {"--boundary": options["boundary"], "--hits": options["hits"]}
    for flag, value in recorded.items():
        if value and flag not in command:
            command = [*command, flag, value]
    return command
