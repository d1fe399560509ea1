"""XML as its text."""

from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup.flow import markup_text
from termtool.sources.skips import Skips


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    return [Document(name, markup_text(data, "xml", name, options, skips))]
