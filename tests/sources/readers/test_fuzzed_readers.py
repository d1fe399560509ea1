"""A mangled file gives documents, a skip or a refusal, and never a traceback."""

import gc
import io
import random
import re
import zipfile

import pytest
from made_files import docx, drawn_pdf, epub, odt, paragraph, pdf, read, zipped
from test_fields_and_body import MAILBOX, TOML, YAML
from test_formatting import EMBEDDING, MHT, formatted, linked, raised
from test_markup import ALTO, PLAY
from test_publications import SRT, VTT
from test_subtitles import captions
from test_vocabularies import JATS, PAGE

from termtool.base.errors import DataError

ROUNDS = 150
WORDS = '<TEI><s><w lemma="a" pos="b">x-</w><lb break="no"/><w pos="c">y</w><c> </c></s></TEI>'
SEEDS = {
    "play.xml": '<!DOCTYPE TEI [<!ENTITY e "<hi>y</hi>">]>' + PLAY.replace("gate", "&e;"),
    "words.xml": WORDS,
    "nested.xml": '<TEI><w>du<w norm="de" pos="a"/><w lemma="le"/></w>-<lb break="no"/>x</TEI>',
    "alto.xml": ALTO,
    "page.xml": PAGE,
    "a.nxml": JATS,
    "rolling.vtt": captions([" \n<v A>a", "a\nb", "b\n<v B>c"], vtt=True),
    "drawn.pdf": drawn_pdf(rf"(x) Tj {raised(1)} [(\310) 444 (oab)] TJ", {"a": "06440627"}),
    "chunk.docx": linked(EMBEDDING + formatted("<w:vanish/>", "x"), "aFChunk", "c.mht", MHT),
    "a.html": "<meta charset=latin1><title>a</title><ul><li>b<sup>1</sup><li><ruby>c<rt>d</ul>",
    "a.mbox": MAILBOX,
    "yaml.md": YAML,
    "toml.md": TOML,
    "tagged.txt": "The/DT fox/NN ran/VBD ./.\n\nIt/PRP hid/VBD ./.\n" * 3,
    "a.srt": SRT,
    "a.vtt": VTT,
    "a.pdf": pdf("one coun-\ncil", "two"),
    "a.docx": docx(paragraph("one"), f"<w:footnote>{paragraph('two')}</w:footnote>"),
    "a.odt": odt("<text:p>a<text:note><text:p>b</text:p></text:note></text:p>"),
    "a.epub": epub("<p>one</p>", "<p>two"),
}
INSERTS = b"""< > & " \0 \xff \n <![CDATA[ ]]> <!-- &e; &#0; &#xD800; <choice> </choice> <sic> <app>
<sp> </sp> <li> <note> </note> <w\tpos="x"> </w> <w\tpos="x"/> <lb\tbreak="no"/> <fw/> <l/> -->"""
SETTINGS = [{}, {"reading": "original", "drop": "note"}, {"split": "element:sp"}]
SETTINGS.append({"element_fields": "who=speaker,n=sp@who", "drop": "l[n]"})


def mangled(data, rng):
    if data.startswith(b"PK") and rng.random() < 0.6:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(list(parts))
        return zipped({**parts, name: mangled(parts[name], rng)})
    pieces = re.findall(rb"<[^<>]*>|.", data, re.S)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(pieces) + 1)
        new = rng.choice([rng.choice(INSERTS.split(b" ")), rng.choice(pieces), rng.randbytes(1)])
        pieces[at : at + rng.choice([0, 0, 1, 3])] = [new]
    return b"".join(pieces)


@pytest.mark.parametrize("name", SEEDS)
def test_mangled_files(name):
    rng, seed, readable = random.Random(name), SEEDS[name], 0
    for _ in range(ROUNDS):
        data = mangled(seed.encode() if isinstance(seed, str) else seed, rng)
        try:
            documents, skips = read(name, data, **rng.choice(SETTINGS))
        except DataError as error:
            assert name in str(error)
            continue
        assert bool(documents) != bool(skips.count), data
        readable += bool(documents)
        for document in documents:
            places = [place for place, _ in document.line_marks]
            assert places == sorted(places) and all(line > 0 for _, line in document.line_marks)
            spans = document.annotation.spans if document.annotation else []
            distinct = dict.fromkeys(map(tuple, spans))  # the words of one token have one span
            edges = [0, *(edge for span in distinct for edge in span), len(document.text)]
            assert edges == sorted(edges), data
    assert readable


@pytest.mark.parametrize("name", [name for name in SEEDS if not name.endswith(".pdf")])
def test_a_reader_leaves_no_cycles_for_a_worker_never_collects_them(name):
    read(name, SEEDS[name])  # imports leave some
    gc.collect(0)
    gc.disable()
    try:
        read(name, SEEDS[name], drop="note")
        assert gc.collect(0) == 0
    finally:
        gc.enable()
