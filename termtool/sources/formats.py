"""The one table from a file's extension to its reader."""

import posixpath
from functools import lru_cache
from typing import NamedTuple


class Format(NamedTuple):
    """A reader is a module of the package readers. readers/streams.py says what it has."""

    reader: str
    extensions: str
    copies: str = ""  # a file of the same name with one of these extensions may be its conversion
    cached: bool = False  # reading it is costly, so the result is kept
    library: str = ""  # of an extra, without which it is skipped


_RECORD_COPIES = ".jsonl .ndjson .csv .tsv .txt"
FORMATS = {
    "text": Format("plain", ".txt .text .md .markdown"),
    "html": Format("markup.html", ".html .htm .xhtml"),
    "xml": Format("markup.xml", ".xml .tei .alto .nxml", cached=True),
    "pdf": Format("publications.pdf", ".pdf", copies=".txt", cached=True, library="pypdfium2"),
    "docx": Format("publications.docx", ".docx", copies=".txt", cached=True),
    "odt": Format("publications.odt", ".odt", copies=".txt", cached=True),
    "epub": Format("publications.epub", ".epub", copies=".txt", cached=True),
    "subtitles": Format("subtitles", ".srt .vtt", copies=".txt"),
    "mail": Format("mail", ".mbox .mbx .eml"),
    "conllu": Format("annotated.conllu", ".conllu .conllup .conll", copies=".txt"),
    "vertical": Format("annotated.vertical", ".vrt .vert", copies=".txt"),
    "tagged": Format("annotated.tagged", ""),  # plain text, with --tagged
    "jsonl": Format("records", ".jsonl .ndjson"),
    "json": Format("records", ".json", copies=_RECORD_COPIES),
    "table": Format("records", ".csv .tsv"),
    "workbook": Format(
        "records", ".xlsx .xls .ods", copies=_RECORD_COPIES, library="python-calamine"
    ),
    "parquet": Format("records", ".parquet", copies=_RECORD_COPIES, library="pyarrow"),
}
KINDS = {extension: kind for kind, row in FORMATS.items() for extension in row.extensions.split()}

COMPRESSIONS = (".gz", ".zst", ".xz", ".bz2")
_PACKED_TARS = {".tgz": ".gz", ".tzst": ".zst", ".txz": ".xz", ".tbz": ".bz2", ".tbz2": ".bz2"}
ARCHIVES = (".zip", ".tar", *_PACKED_TARS)
# Files of these types are skipped, even if the user names them.
OTHER_ARCHIVES = (".7z", ".rar")
OTHER_OFFICE = (".doc", ".rtf", ".pages", ".wpd", ".ppt", ".pptx", ".odp")


def compression_of(name: str) -> str:
    """'a.txt.GZ' and 'a.tgz' give '.gz', and 'a.txt' gives ''."""
    last = name[name.rfind(".") :].lower()
    return last if last in COMPRESSIONS else _PACKED_TARS.get(last, "")


@lru_cache(maxsize=1)  # the finder asks several times about each file
def stem_and_extension(name: str) -> tuple[str, str]:
    """'A.TXT.gz' gives ('A', '.txt')."""
    stem, extension = posixpath.splitext(name)
    if extension.lower() in COMPRESSIONS:
        stem, extension = posixpath.splitext(stem)
    return stem, extension.lower()


def extension_of(name: str) -> str:
    return stem_and_extension(name)[1]


def is_known(name: str) -> bool:
    """Whether a file's extension says how to read it, or that it cannot be read."""
    extension = extension_of(name)
    return extension in KINDS or extension in (*ARCHIVES, *OTHER_ARCHIVES, *OTHER_OFFICE)


def kind_of(name: str) -> str | None:
    """The key in FORMATS that a file's extension gives."""
    return KINDS.get(extension_of(name))
