"""Reading a file through the cache, which keeps its documents and what its reader has noticed."""

import posixpath
from collections import Counter
from collections.abc import Callable
from typing import Any

from termtool.sources.cache import Cache, code_digest, key_of, versions
from termtool.sources.files import SourceFile
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips

Reader = Callable[[bytes, str, SourceOptions, Skips], list[Document]]

_LIBRARIES = ("pypdfium2", "regex", "turbohtml", "webencodings")
# No reader of a cached format sees these. Any other option is a part of the key, so a new one
# can make the cache miss, and can never make it wrong.
_OTHER_OPTIONS = frozenset(
    """glob root read_as metadata date_format name_fields strict exclude split
    keep_case stem fold lemma tag compact""".split()
)


def read_through(
    cache: Cache,
    read: Reader,
    data: bytes,
    source: SourceFile,
    options: SourceOptions,
    skips: Skips,
) -> list[Document]:
    """What `read` gives and notices. A file that is renamed or moved is not read again."""
    settings = {k: v for k, v in options.record().items() if k not in _OTHER_OPTIONS}
    name = source.name
    kind = source.kind, posixpath.splitext(name.lower())[1]  # a reader may look at the extension
    makers = code_digest("base", "sources", "tokens"), versions(*_LIBRARIES)
    key = key_of("read", data, kind, settings, options.split_element, makers)
    if (entry := cache.get(key)) is None:
        noticed = Skips(options)
        documents = read(data, name, options, noticed)
        entry = {"documents": _renamed(documents, name, ""), **_findings(noticed, name)}
        cache.put(key, entry)
    _replay(entry, name, skips)
    return _renamed(entry["documents"], "", name)


def _renamed(documents: list[Document], old: str, new: str) -> list[Document]:
    """The id of each starts with its file's."""
    return [each._replace(name=new + each.name.removeprefix(old)) for each in documents]


def _findings(noticed: Skips, name: str) -> dict[str, Any]:
    return {
        "skipped": list(noticed.skipped),
        "doubted": list(noticed.doubted),
        "cautioned": {reason: details[name] for reason, details in noticed.cautioned.items()},
        "asides": noticed.asides,
        "matched": sorted(noticed.matched),
        "taken": noticed.taken,
    }


def _replay(entry: dict[str, Any], name: str, skips: Skips) -> None:
    for reason in entry["skipped"]:
        skips.skip(name, reason)
    for reason in entry["doubted"]:
        skips.doubt(name, reason)
    for reason, detail in entry["cautioned"].items():
        skips.caution(name, reason, detail)
    skips.asides += Counter(entry["asides"])
    skips.matched.update(entry["matched"])
    skips.taken.update(entry["taken"])
