"""What is left out is not kept: a marker in such text is in no file that termtool writes."""

import gzip
import io
import json
import random
import zipfile
from contextlib import suppress
from html import escape
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import zstandard
from conftest import write_files
from made_files import docx, epub, odt, paragraph, pdf, zipped

from termtool.store.archive import Archive

MARKER = "qzmark"
RULES = "--exclude", r"Zeb Qzmark\w*", "--exclude", r"\[.*?\]", "--clean", "urls", "--drop", "aside"
START, END = (f"*** {edge} OF THE PROJECT GUTENBERG EBOOK X ***" for edge in ("START", "END"))
TAG = ("--tag", "en_core_web_sm") if find_spec("en_core_web_sm") else ()


def book(rng, extra=()):
    """Lines, with a marker in a licence, a name, a note, two addresses and any `extra` text."""
    secrets = ["Zeb Qzmark", "[a qzmark note]", "https://qzmark.org/a", "ann@qzmark.org", *extra]
    rng.shuffle(secrets)
    words = "the old king met a fool and his dog by the café".split()
    lines = [" ".join([*rng.sample(words, 4), each, *rng.sample(words, 4)]) for each in secrets]
    return ["Licence qzmark", START, *lines, END, "qzmark terms"]


def marked_up(rng):
    lines = [escape(line) for line in book(rng)]
    lines[2] += " <aside>qzmark aside</aside>"
    return "".join(f"<p>{line}</p>\n" for line in lines)


def words_on_lines(rng, row, gap):
    rows = ("".join(map(row.format, range(1, 99), line.split())) for line in book(rng))
    return gap.join(rows)


def parquet(text):
    import pandas as pd

    return pd.DataFrame({"text": [text]}).to_parquet()


def sources(rng):
    def text():
        return "\n".join(book(rng, ["<!-- qzmark -->", "<a href='qzmark'>it</a>"])) + "\n"

    def each(form):
        return "".join(form.format(escape(line)) for line in book(rng))

    return {
        "a.txt": text(),
        "b.md": "---\ntitle: b\n---\n" + text(),
        "c.html": f"<html><body>{marked_up(rng)}</body></html>",
        "d.xml": f"<TEI><text>{marked_up(rng)}</text></TEI>",
        "e.epub": epub(marked_up(rng)),
        "f.docx": docx(each(paragraph("{}"))),
        "g.odt": odt(f"<office:body>{each('<text:p>{}</text:p>')}</office:body>"),
        "h.pdf": pdf("\n".join(book(rng)).replace("é", "e")),
        "i.srt": each("1\n00:00:01,000 --> 00:00:02,000\n{}\n\n"),
        "j.eml": "Message-ID: <1>\nContent-Type: text/plain; charset=utf-8\n\n" + text(),
        "k.conllu": words_on_lines(rng, "{0}\t{1}\t{1}\tNOUN\t_\t_\t0\troot\t_\t_\n", "\n"),
        "l.vrt": words_on_lines(rng, "{1}\tNN\t{1}\n", "\n").replace("<", ""),
        "m.jsonl": json.dumps({"id": "m", "text": text()}),
        "n.json": json.dumps([{"id": "n", "text": text()}]),
        "o.csv": f'id,text\no,"{text()}"\n',
        "p.parquet": parquet(text()),
        "q.txt.gz": gzip.compress(text().encode()),
        "r.zip": zipped({"r.txt": text()}),
    }


def unpacked(path):
    """A file's bytes, and those of all that is packed in it."""
    yield (data := path.read_bytes())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())
    if path.suffix == ".npz":
        with Archive(path) as archive:
            yield from (np.asarray(archive[name]).tobytes() for name in archive.names)
    if (frame := data.find(zstandard.FRAME_HEADER)) >= 0:
        with suppress(zstandard.ZstdError):
            yield zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data[frame:])).read()


def holding(text):
    written = (path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "texts")
    found = (path for path in written if any(text in part.lower() for part in unpacked(path)))
    return {path.name.partition("-")[0] for path in found}


@pytest.mark.parametrize(
    ("seed", "options"), [(0, ("--compact", "--split", "paragraph")), (1, TAG)]
)
def test_no_file_holds_what_was_left_out(tt, seed, options):
    files = sources(random.Random(seed))
    write_files("texts", files)
    tt("index", "texts", "--clean", "none", "--drop", "none", *options)
    assert holding(MARKER.encode()) >= {"index.npz", "read"}  # so the search can find it

    tt("index", "texts", *RULES, "--clean", "html", *options)
    assert len({row["doc"][0] for row in tt.rows("kwic", "king|fool|dog")}) == len(files)
    for line in "tfidf", "ppmi", "erase E(king,99) -o e.npz", "kwic king --context 99 -o k.csv":
        tt(*line.split())
    tt("report", "-o", Path("page.html").absolute())
    assert not holding(MARKER.encode())
    assert not {"page.html"} & (holding(rb"\[.*?\]") | holding(str(Path.cwd()).lower().encode()))


@pytest.mark.parametrize(
    ("pattern", "is_recorded"),
    [("^(Enter|Ann) .*", True), (r"\d+", True), ("Ann Lee", False), (r"Bo\w*", False)],
)
def test_a_pattern_is_recorded_only_if_it_gives_no_name_away(tt, pattern, is_recorded):
    tt.index(["Enter Ann Lee 1\nSo Bo, Lee and Ann enter"], "--exclude", pattern)
    (recorded,) = Archive("termtool-out/index.npz").meta["options"]["exclude"]
    assert (recorded == pattern) == is_recorded
