"""What a file is, how it was made, and whether it is still current."""

import json
from dataclasses import dataclass
from pathlib import Path

from termtool.base.conditions import flag
from termtool.index.index import Index
from termtool.store.absent_keys import completed
from termtool.store.archive import Archive, Meta

# These are stored among the options only to tell when a file is out of date.
_BOOKKEEPING = ("index", "sources", "token_rule", "stop_list_words")
_ALWAYS_VERIFIED = 32 << 20  # bytes; it takes no time that anyone would notice


@dataclass(frozen=True)
class Fact:
    file: str
    key: str
    value: str | float | bool


def describe(path: str | Path, *, verify: bool = False) -> list[Fact]:
    """A file's kind, size, options and input. `verify` checks every byte first."""
    archive = Archive(path, stale_ok=True)
    if verify or archive.size <= _ALWAYS_VERIFIED:
        archive.verify()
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
    if remedy := archive.staleness():
        facts["stale"] = remedy
    facts["digest"] = meta["digest"]
    if verify:
        facts["verified"] = True
    return [Fact(str(path), key, value) for key, value in facts.items()]


def chosen_flags(archive: Archive, index_defaults: Meta) -> list[str]:
    """The flags that a file was made with. `index_defaults` is the record of a plain index."""
    options, command = archive.meta["options"], archive.meta["command"]
    if archive.kind != "index":
        if "counts" in options:
            return ["--counts"]
        # Before 2.0, every command spelt this default out.
        is_plain = command in (["tfidf", "--min-count", "1"], ["ppmi", "--min-count", "5"])
        return [] if is_plain else [word for word in command if word.startswith("--")]
    plain = [json.loads(json.dumps(index_defaults)) | {"metadata": False}]
    if options["token_rule"] < 4:  # and the defaults were these
        plain.append(completed("index", {"tokenizer": "words", "text_field": "text"}, None))
    return [
        flag(name)
        for name in index_defaults
        if name in options
        and name not in _BOOKKEEPING
        and all(options[name] != each[name] for each in plain if name in each)
    ]
