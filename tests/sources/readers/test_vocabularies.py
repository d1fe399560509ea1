"""PAGE XML, JATS, TEI's classes, and what a browser does not show."""

import random

import pytest
from indexed import lines, texts
from made_files import epub, read, words

from termtool.index.index import Index
from termtool.tokens.breaks import PARAGRAPH, SENTENCE

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'


def equiv(text, index=""):
    return f"<TextEquiv{index}><PlainText>PLAIN</PlainText><Unicode>{text}</Unicode></TextEquiv>"


PAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Metadata><Creator>Clerk</Creator><Created>2001-02-03T04:05:06</Created></Metadata>
<Page imageFilename="1.png" imageWidth="9" imageHeight="9"><ReadingOrder><OrderedGroup id="g">
<RegionRefIndexed index="10" regionRef="b"/><RegionRefIndexed index="9" regionRef="a"/>
</OrderedGroup></ReadingOrder>
<TextRegion id="n" type="footnote">{equiv("Or oats")}</TextRegion>
<TextRegion id="p" custom="structure {{type:page-number;}}">{equiv("17")}</TextRegion>
<TextRegion id="b"><TextLine><Word>{equiv("It")}</Word><Word>{equiv("fell")}</Word>{equiv("")}
</TextLine></TextRegion>
<TextRegion id="a"><Coords points="0,0 9,9"/>
<TextLine><Word>{equiv("Rye")}</Word><Word>{equiv("har¬")}</Word>{equiv("Rye har¬")}</TextLine>
<TextLine>{equiv("vast", ' index="2"')}{equiv("vest came", ' index="1"')}</TextLine>
<TextLine>{equiv("late")}</TextLine>{equiv("Rye har¬ vest came late")}</TextRegion>
</Page></PcGts>"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.3//EN"
"JATS-journalpublishing1-3.dtd"><article article-type="research-article"><front>
<journal-meta><issn>1234-5678</issn></journal-meta><article-meta><article-id>9</article-id>
<title-group><article-title>On moths</article-title></title-group>
<contrib-group><contrib><name><surname>Vole</surname></name></contrib></contrib-group>
<abstract><p>They fly</p></abstract></article-meta></front><body><sec><title>Air</title>
<p>CO<sub>2</sub> draws <italic>Plusia</italic>'s young<xref ref-type="bibr">1,2</xref> at
<inline-formula><alternatives><tex-math>\\alpha</tex-math><mml:math><mml:mi>t</mml:mi></mml:math>
</alternatives></inline-formula><xref ref-type="fn">a</xref></p></sec></body>
<back><fn-group><fn><label>a</label><p>Dusk</p></fn></fn-group>
<ref-list><ref><mixed-citation>Shrew 1990</mixed-citation></ref></ref-list></back></article>"""


def test_page_xml_gives_each_word_once_in_reading_order(tt):
    tt.index({"a.xml": PAGE})
    assert lines() == "rye:12 harvest:12 came:13 late:14 it:9 fell:9 or:7 oats:7"
    tt("index", "texts", "--drop", "note", "--split", "element:TextRegion")
    assert list(texts().values()) == ["rye harvest came late", "it fell"]


def test_jats_gives_the_title_the_abstract_and_the_text(tt):
    text = "on moths they fly air co2 draws plusia's young at t"
    tt.index({"a.nxml": JATS})
    assert texts() == {"a.nxml": f"{text} dusk shrew 1990"}
    assert "matched nothing" not in tt("index", "texts", "--drop", "ref-list,note").err
    assert texts() == {"a.nxml": text}


@pytest.mark.parametrize(
    "name", "title soCalled mentioned gloss settlement country author origPlace ref q phr".split()
)
def test_a_phrase_of_tei_ends_neither_its_paragraph_nor_a_possessive(tt, name):
    tt.index({"a.xml": TEI.format(f"<p>see <{name}>Rome</{name}>'s walls</p>")})
    assert len(tt.rows("kwic", "see rome's walls", "--boundary", "sentence")) == 1


@pytest.mark.parametrize("name", "u salute dateline trailer div2 entry".split())
def test_a_block_of_tei_is_a_paragraph(tt, name):
    tt.index({"a.xml": TEI.format(f"<{name}>yes</{name}><{name}>no</{name}>")})
    assert tt.rows("kwic", "yes no", "--boundary", "document")
    assert not tt.rows("kwic", "yes no", "--boundary", "paragraph")


def test_a_link_is_no_part_of_the_word_before_it():
    xml = TEI.format("<p>pact<ref>a</ref> de l'<ref>an</ref></p>")
    assert words("a.xml", xml) == "pact a de l'an"


def test_a_title_outside_tei_is_a_heading(tt):
    tt.index({"a.xml": "<item><title>yes</title><summary>no</summary></item>"})
    assert not tt.rows("kwic", "yes no", "--boundary", "paragraph")


def test_empty_words_inside_a_word_are_its_words(tt):
    zum = '<w>zum<w norm="zu" lemma="zu" pos="ADP"/><w norm="dem" lemma="der" pos="DET"/></w>'
    compound = '<w lemma="Ostsee" pos="N"><w lemma="Ost">Ost</w><w lemma="See">see</w></w>'
    tt.index({"a.xml": TEI.format(f'<s>{zum} <w lemma="Tor" pos="N">Tor</w> {compound}</s>')})
    assert texts() == {"a.xml": "zu dem tor ostsee"}
    (row,) = tt.rows("kwic", "[lemma=der] [pos=N]")
    assert row["centre"] == "zum Tor"


@pytest.mark.parametrize("paragraphs", [0, 0.4])
@pytest.mark.parametrize("split", ["file", "element:body", "paragraph", "7"])
def test_a_long_text_in_stretches_gives_the_same_tokens(tt, monkeypatch, paragraphs, split):
    rng, body = random.Random(0), ""
    for _ in range(40):
        marked = [f'<w lemma="l{rng.randrange(9)}">é{n}</w>' for n in range(rng.randint(1, 5))]
        body += "<s>" + rng.choice([" ", "\n"]).join(marked) + "<pc>.</pc></s>\n"
        body += "</p>\n<p>bare " * (rng.random() < paragraphs)

    def indexed():
        tt.index({"a.xml": TEI.format(f"<p>{body}</p>")}, "--split", split, "--force")
        breaks = Index("termtool-out/index.npz").breaks[:] & (SENTENCE | PARAGRAPH)
        return texts(), lines(), breaks.tolist(), tt.rows("terms", "--layer", "lemma")

    whole = indexed()
    monkeypatch.setattr("termtool.sources.readers.markup.flow._STRETCH", 9)
    monkeypatch.setattr("termtool.sources.readers.markup.flow._MOST_PARTS", 70)
    assert indexed() == whole
    assert len(read("a.xml", TEI.format(f"<p>{body}</p>"))[0]) > 5


def test_xinclude_earns_a_warning_where_text_is_lost(tt):
    include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="b.xml"/>'
    in_header = f"<TEI><teiHeader>{include}</teiHeader><p>one</p></TEI>"
    assert "warning" not in tt.index({"a.xml": in_header}).err
    assert "xmllint --xinclude" in tt.index({"a.xml": TEI.format(f"<p>one</p>{include}")}).err


@pytest.mark.parametrize(
    "unseen",
    [
        "<b hidden>x</b>",
        '<b style="color: red; DISPLAY : none !important">x</b>',
        '<b style="visibility:hidden">x</b>',
        "<svg><title>x</title><desc>x</desc></svg>",
        "<math><semantics><annotation>x</annotation></semantics></math>",
        '<span role="doc-pagebreak">4</span>',
        '<a role="doc-noteref">4</a>',
        '<a epub:type="noteref">4</a>',
        '<nav epub:type="page-list">4</nav>',
    ],
)
def test_what_a_reader_does_not_see_is_no_text(unseen):
    page = f"<div>one {unseen} two</div>"
    assert words("a.html", page) == words("a.epub", epub(page)) == "one two"


def test_a_page_that_is_mostly_hidden_earns_a_warning(tt):
    page = f"<p>{'a' * 200}</p><div hidden>{'b' * 600}<script>{'c' * 900}</script></div>"
    assert "a.html (75%): most of its text" in tt.index({"a.html": page}).err


def test_what_only_looks_hidden_is_text():
    page = """<title>a</title><body hidden><p hidden="until-found">b<p aria-hidden="true">c
    <p style="overflow: hidden; backface-visibility: hidden">d <svg><text>e</text></svg>"""
    assert words("a.html", page) == "a b c d e"


@pytest.mark.parametrize("name", ["note", "aside"])
def test_a_note_is_dropped_by_its_role_or_its_name(name):
    assert words("a.html", '<p>a</p><aside role="doc-footnote">b</aside>', drop=name) == "a"


def test_the_account_has_what_each_rule_alone_took(monkeypatch):
    taken = {}
    monkeypatch.setattr(
        "termtool.sources.skips.Skips.took",
        lambda _, rule, text: taken.update({rule: text.split()}),
    )
    xml = """<TEI><teiHeader><note>unseen</note></teiHeader><head>Act</head><sp>
    <speaker>A<hi>nn</hi></speaker>Go<note>so<lb/>on <stage>it</stage><fw>9</fw></note>
    </sp></TEI>"""
    read("a.xml", xml, drop="note,speaker,stage", split="element:sp")
    assert taken == {
        "--drop speaker": ["Ann"],
        "--drop note": ["so", "on", "it"],
        "--drop stage": [],
        "--split": ["Act"],
    }
