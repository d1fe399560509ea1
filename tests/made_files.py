"""The smallest files of each format, and a way to read one without building an index."""

import io
import re
import zipfile

from termtool.sources.files import SourceFile
from termtool.sources.formats import kind_of
from termtool.sources.options import SourceOptions
from termtool.sources.readers.streams import read_documents
from termtool.sources.skips import Skips


def read(name, data, **settings):
    """The documents of a file, and the account of its reading."""
    with open(name, "wb") as file:
        file.write(data.encode() if isinstance(data, str) else data)
    options = SourceOptions(**settings)
    source = SourceFile(name, "", kind_of(name), name, None, len(data), False)
    skips = Skips(options)
    return read_documents(source, options, skips), skips


def words(name, data, **settings):
    (document,), _ = read(name, data, **settings)
    return " ".join(re.findall(r"[\w’']+", document.text))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def docx(body, footnotes=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    link = '<Relationships><Relationship Type="x/{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "_rels/.rels": link.format("officeDocument", "/word/main.xml"),
            "word/_rels/main.xml.rels": link.format("footnotes", "notes.xml"),
            "word/main.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/notes.xml": f"<w:footnotes {space}>{footnotes}</w:footnotes>",
            "word/header1.xml": f"<w:hdr {space}>{paragraph('HEAD')}</w:hdr>",
        }
    )


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def odt(body, manifest=""):
    return zipped(
        {
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def epub(*bodies, encrypted="OPS/font.otf"):
    """The spine runs against the order of both the archive and the manifest."""
    numbers = range(len(bodies))
    items = "".join(f'<item id="i{n}" href="text/p%20{n}.html"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="i{n}"/>' for n in numbers)
    page = "<html><head><title>TITLE</title></head><body>{}</body></html>"
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="OPS/book.opf"/></c>',
            "META-INF/encryption.xml": f'<e><CipherReference URI="{encrypted}"/></e>',
            "OPS/book.opf": f"<package>{items}{spine}</package>",
            "OPS/unlisted.html": page.format("UNLISTED"),
            **{f"OPS/text/p {n}.html": page.format(bodies[n]) for n in reversed(numbers)},
        }
    )


def pdf(*pages, trailer=""):
    """Each page is a string of lines."""
    drawn = ["".join(f"({line}) Tj T* " for line in page.splitlines()) for page in pages]
    return _pdf(drawn, trailer)


def drawn_pdf(operators, glyphs=None):
    """One page. `glyphs` says, in hexadecimal, which characters each letter of the font means."""
    return _pdf([f"{operators} "], "", glyphs)


def _pdf(pages, trailer, glyphs=None):
    """PDFium finds the objects without a table of their places."""
    meanings = f"/ToUnicode {4 + 2 * len(pages)} 0 R" if glyphs else ""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{meanings}>>",
    ]
    for shown in pages:
        stream = f"BT /F 12 Tf 14 TL 50 700 Td {shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    if glyphs:
        pairs = " ".join(f"<{ord(code):x}> <{meaning}>" for code, meaning in glyphs.items())
        stream = f"{len(glyphs)} beginbfchar {pairs} endbfchar"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()
