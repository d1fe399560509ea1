"""What a file is, how it was made, and whether it is still current."""

import json
from dataclasses import dataclass
from pathlib import Path

from termtool.index.index import Index
from termtool.store.archive import Archive

# These are stored among the options only to tell when a file is out of date.
_BOOKKEEPING = ("index", "sources", "token_rule", "stop_list_words")


@dataclass(frozen=True)
class Fact:
    file: str
    key: str
    value: str | float | bool


def describe(path: str | Path, *, verify: bool = False) -> list[Fact]:
    """A file's kind, size, options and input. `verify` checks every CRC first."""
    archive = Archive(path)
    if verify or archive.thorough:
        archive.verify()
    archive.warn_if_stale()
    meta = archive.meta
    facts = {"kind": archive.kind, "format": meta["format"], "bytes": archive.size}
    facts.update(meta["summary"])
    if archive.kind == "index":
        facts["fields"] = ", ".join(Index(archive).fields)
    for name, value in meta["options"].items():
        if value not in (None, []) and name not in _BOOKKEEPING:
            plain = isinstance(value, str | int | float)
            facts[name.replace("_", "-")] = (
                value if plain else json.dumps(value, ensure_ascii=False)
            )
    if archive.input_path:
        facts["input"] = str(archive.input_path)
    facts["digest"] = meta["digest"]
    if verify:
        facts["verified"] = True
    return [Fact(str(path), key, value) for key, value in facts.items()]
