import random
from pathlib import Path

import pytest
from indexed import field, lines, texts
from made_files import read, words

from termtool.base.errors import DataError

ALTO = """<alto><Description><MeasurementUnit>pixel</MeasurementUnit></Description><Page>
<TopMargin><TextBlock><TextLine><String CONTENT="HEAD"/></TextLine></TextBlock></TopMargin>
<TextBlock><TextLine><String CONTENT="Barley"/><SP/>
<String CONTENT="fell"/><String CONTENT="yes" SUBS_TYPE="HypPart1" SUBS_CONTENT="yesterday"/>
<HYP CONTENT="-"/></TextLine><TextLine><String CONTENT="terday" SUBS_TYPE="HypPart2"/>
<String CONTENT="at"><ALTERNATIVE>ut</ALTERNATIVE></String><String CONTENT="mar"/><HYP/></TextLine>
<TextLine><String CONTENT="ket"/><String CONTENT="here"/></TextLine></TextBlock></Page></alto>"""
PLAY = """<TEI><teiHeader><note>no text</note></teiHeader><text><head>Act</head>
<sp who="#Miller" xml:id="s1"><speaker>Miller</speaker>
<p>Open the north<note>Or

south.</note> gate <gap><desc>1 word</desc></gap> tonight.</p></sp>
<sp who="#Ann #Miller"><speaker>Both</speaker>
<l>We will.</l></sp>
<sp who="#Ann"><l>Alone.</l></sp></text></TEI>"""


@pytest.mark.parametrize(
    ("xml", "edited", "original"),
    [
        ("a <choice><sic>shipp</sic><corr>ship</corr></choice> b", "a ship b", "a shipp b"),
        ("lo<choice>\n <reg>v</reg>\n <orig>u</orig>\n</choice>e", "love", "loue"),
        ("<choice><abbr>Dr</abbr><expan>Doctor</expan></choice>", "Doctor", "Dr"),
        ("w<choice><am>o</am><ex>hich</ex></choice>", "which", "wo"),
        ("<expan><abbr>Imp</abbr><ex>erator</ex></expan>", "Imperator", "Imp"),
        ("b<subst>\n<del>o</del>\n<add>e</add>\n</subst>ld", "beld", "bold"),
        ("a <del>cold</del> <add>warm</add> wind", "a warm wind", "a cold wind"),
        ("<restore><del>kept</del></restore>", "kept", "kept"),
        ("<app><rdg>x</rdg><lem>sea</lem><note>y</note></app>s", "seas", "seas"),
        ("<app><rdg>sea</rdg><rdg>x</rdg></app>", "sea", "sea"),
        ("<app><rdg>x</rdg><rdgGrp><rdg>y</rdg><lem>sea</lem></rdgGrp></app>", "sea", "sea"),
        ("<choice><unclear>sun</unclear><unclear>son</unclear></choice>", "sun", "sun"),
        ("<choice><sic>a</sic><choice><orig>b</orig><reg>c</reg></choice></choice>", "c", "a"),
        ("a <sic>shipp</sic> <corr>sails</corr>", "a shipp sails", "a shipp sails"),
    ],
)
def test_tei_has_one_reading(xml, edited, original):
    for file in (f"<TEI>{xml}</TEI>", f"{xml}<unclosed>"):
        assert words("a.xml", file) == edited
        assert words("a.xml", file, reading="original") == original


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ('king<pb break="no"/><fw>HEAD</fw>dom', "kingdom"),
        ('king-\n<fw>dom</fw>\n<pb break="no"/>\n<fw>HEAD</fw>\n<lb/>dom', "kingdom"),
        ("a<figDesc>x</figDesc>b<standOff><p>y</p></standOff>", "a b"),
        ('<seg rend="decorInit">W</seg>inter <persName>Ann</persName>’s', "Winter Ann’s"),
        ("<forename>ann</forename><surname>lee</surname>", "ann lee"),
        ("<name>Ann</name>Went", "Ann Went"),
        *[(f'har{hyphen}\n<lb break="no"/>bour', "harbour") for hyphen in "-¬\u00ad\u2010⸗="],
        ("har¬\n<lb/>bour well-<lb/>known", "harbour well known"),
        ("<title>The <hi rend='italic'>Big</hi> Book</title>", "The Big Book"),
        ("<текст>a</текст><_id>b</_id><script>c</script><style>d</style>", "a b c d"),
        ("<choice>Paris</choice><choice><b>Rome</b></choice><desc>a</desc>", "Paris Rome a"),
        ("caf&eacute; don&#146;t <![CDATA[a<b]]><?pi x?><!-- y -->", "café don’t a b"),
    ],
)
def test_xml_whether_or_not_it_is_well_formed(xml, expected):
    assert words("a.xml", f"<r>{xml}</r>") == expected
    assert words("a.xml", f"<r>{xml} & </q>") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>字", "漢字"),
        ("a<noscript><p>x</noscript>b<template><template>y</template>z</template>c", "a b c"),
        ('<script src="a"/><title/>a <iframe><p>x</iframe>b', "a b"),
        ("<title>Tale<body><p>a", "Tale a"),
        ("<![if x]>a <![bad b> c < d", "a c d"),
        ("1<sup>st</sup> m<sup>2</sup> word<sup><a href=n>a</a></sup>", "1st m² word a"),
        ("<font>" * 5_000 + "a<script>x</script>", "a"),
        ('<?xml version="1.0"?><!DOCTYPE h [<!ENTITY e "ea">]><html>s&e;<b>s</b></html>', "seas"),
    ],
    ids=range(8),
)
def test_html_is_what_a_browser_shows(html, expected):
    assert words("a.html", html) == expected


def test_a_footnote_mark_is_no_part_of_its_word(tt):
    tt.index({"a.html": 'treaty<sup><a href="#n1">1</a></sup> signed<sup>23</sup>'})
    assert texts() == {"a.html": "treaty signed"}


def test_every_block_ends_a_paragraph(tt):
    page = "<header>a</header><nav>b</nav><figcaption>c</figcaption>d<hr>e<br>f"
    tt.index({"a.html": page}, "--split", "paragraph")
    assert list(texts().values()) == ["a", "b", "c", "d", "e f"]


@pytest.mark.parametrize("label", ["latin1", "ISO-8859-1", "us-ascii", "cp1252"])
def test_a_charset_label_means_what_it_does_to_a_browser(label):
    page = f'<!-- <meta charset=koi8-r> --><meta content="text/html; charset={label}">don’t cœur'
    assert words("a.html", page.encode("cp1252")) == "don’t cœur"


def test_speakers_are_left_out_and_notes_stay_until_they_are_dropped(tt):
    assert "--drop speaker took 2 tokens" in tt.index({"a.xml": PLAY}).err
    assert texts()["a.xml"] == "act open the north or south gate tonight we will alone"
    assert "warning" not in tt("index", "texts", "--drop", "none").err
    assert texts()["a.xml"] == "act miller open the north or south gate tonight both we will alone"
    assert "warning" not in tt("index", "texts", "--drop", "note,Speaker", "--drop", "head").err
    assert lines() == "open:3 the:3 north:3 gate:5 tonight:5 we:7 will:7 alone:8"


def test_a_dropped_note_does_not_end_its_paragraph(tt):
    xml = "<p>a\n  <note>x\n\ny</note>\n  b<note>\n\n</note>c</p>"
    tt.index({"a.xml": xml}, "--drop", "note", "--split", "paragraph")
    assert texts() == {"a.xml#1": "a b c"} and lines() == "a:1 b:5 c:7"


def test_a_drop_or_split_that_never_matches_is_named(tt):
    err = tt.index({"a.html": "<nav>x<li>y</nav>a", "b.txt": "b"}, "--drop", "nav,stgae").err
    assert "--drop stgae matched nothing" in err and "--drop nav matched nothing" not in err
    assert texts() == {"a.html": "a", "b.txt": "b"}
    err = tt("index", "texts", "--split", "element:sp").err
    assert "(a.html): no such element" in err and "--split matched nothing" in err


def test_one_speakers_words_cite_the_lines_of_the_play(tt):
    tt.index({"a.xml": PLAY}, "--split", "element:sp", "--drop", "speaker,note")
    assert texts() == {
        "a.xml#1": "open the north gate tonight",
        "a.xml#2": "we will",
        "a.xml#3": "alone",
    }
    assert lines() == "open:3 the:3 north:3 gate:5 tonight:5 we:7 will:7 alone:8"
    assert field("id") == ["s1", None, None]
    rows = tt.rows("terms", "--where", "who=#Ann")
    assert {row["term"] for row in rows} == {"we", "will", "alone"}


def test_text_belongs_to_the_innermost_element_of_a_split(tt):
    files = {"a.xml": "<r>x<li n='1'>a<li>b</li>\nc</li></r>", "b.html": "<ul><li>d<li><p>e</ul>x"}
    tt.index(files, "--split", "element:li")
    assert texts() == {"a.xml#1": "a c", "a.xml#2": "b", "b.html#1": "d", "b.html#2": "e"}
    assert lines() == "a:1 c:2 b:1 d:1 e:1"


def test_tei_words_give_layers_and_read_as_prose(tt):
    xml = """<TEI><speaker><w>Witch</w></speaker><s>
    <w lemma="we" ana="#pns">We</w>\n<c> </c>
    <w lemma="meet" ana="#vvd">m<choice><sic>a</sic><corr>e</corr></choice>t</w>
    <pc>,</pc>\n<c> </c>
    <w lemma="hurly-burly" ana="#n1">hurly-burly</w></s></TEI>"""
    tt.index({"a.xml": xml})
    assert lines() == "we:2 met:4 hurly-burly:7"
    (document,), _ = read("a.xml", xml)
    assert "We met, hurly-burly" in document.text
    assert {name: each.strings() for name, each in document.annotation.layers.items()} == {
        "lemma": ["we", "meet", "hurly-burly"],
        "pos": ["pns", "vvd", "n1"],
        "ana": ["pns", "vvd", "n1"],
    }


def test_alto(tt):
    tt.index({"a.xml": ALTO})
    assert lines() == "barley:3 fell:4 yesterday:4 at:6 market:6 here:7"


def test_declared_entities_are_expanded_and_no_other_file_is_read(tt):
    Path("secret.txt").write_text("secret")
    Path("a.dtd").write_text('<!ENTITY far "secret">')
    doctype = """<!DOCTYPE r SYSTEM "a.dtd" [<!ENTITY % more SYSTEM "a.dtd"> %more;
    <!ENTITY yogh "&#x21D;"><!ENTITY file SYSTEM "secret.txt">
    <!ENTITY two "a\n<hi>&yogh;</hi>">]>"""
    err = tt.index({"a.xml": f"{doctype}\n<r>kni&yogh;t &two;&#10;b &file; &far;\nc</r>"}).err
    assert lines() == "kniȝt:5 a:5 ȝ:5 b:5 c:6"
    assert "a.xml" in err and "defined in other files" in err
    assert words("b.xml", f"{doctype}<r>kni&yogh;t</q>") == "kniȝt"


def test_an_ill_formed_file_is_read_and_named(tt):
    err = tt.index({"a.xml": "<doc>AT&T\n" + "<lb>a " * 2_000 + "</doc><doc>b</doc>"}).err
    assert texts()["a.xml"] == "at t " + "a " * 2_000 + "b"
    assert "a.xml (line 1: " in err and "not well-formed" in err


def entities(count, repeats, first="ha"):
    rest = (f'<!ENTITY e{n + 1} "{f"&e{n};" * repeats}">' for n in range(count))
    return f'<!DOCTYPE r [<!ENTITY e0 "{first}">{"".join(rest)}]>'


@pytest.mark.parametrize(
    "xml",
    [
        entities(12, 10) + "<r>&e12;</r>",
        entities(12, 10, "") + "<r a='&e12;'/>",
        entities(12, 10) + "<r>&e12;</q>",
        entities(0, 0, "a" * 50_000) + f"<r>{'&e0;' * 50_000}</r>",
        entities(50_000, 1) + "<r>&e50000;</r>",
        entities(1, 1, "&e1;") + "<r>&e1;</r>",
        "<a>" * 50_000 + "</a>" * 50_000,
    ],
    ids=range(7),
)
def test_runaway_expansion_and_nesting_are_refused(xml):
    with pytest.raises(DataError, match=r"a\.xml.* limit"):
        read("a.xml", xml)


def test_every_word_keeps_its_line(tt):
    """Each word is written as the number of its own line."""
    rng = random.Random(0)
    pieces = [
        *["\n", "\n\n", " ", "<lb/>", "<!--\n-->", "<hi\n> </hi\n>", "<note>x\nx</note>"],
        *["<p>@</p>", "<name>@</name>", "<del>\nx</del>", '@z-\n<lb break="no"/>z ', "@", "@"],
        *["<choice>\n<sic>x</sic>\n<corr>@</corr>\n</choice>", "&#10;", "<![CDATA[\n@]]>"],
    ]
    files = {}
    for number in range(60):
        xml = "<TEI>" + "".join(rng.choices(pieces, k=30)) + "@</TEI>" + "<" * (number % 2)
        parts = xml.split("\n")
        written = (
            p.replace("@z", f" n{n}z").replace("@", f" n{n} ") for n, p in enumerate(parts, 1)
        )
        files[f"{number}.xml"] = "\n".join(written)
    tt.index(files, "--drop", "note")
    found = [token.split(":") for token in lines().split()]
    assert len(found) == sum(text.count(" n") for text in files.values())
    assert all(word.removesuffix("zz") == f"n{line}" for word, line in found)


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("<choice><abbr>UN</abbr><text>United Nations</text></choice>", "UN United Nations"),
        ("<choice><abbr>un</abbr></choice><choice><abbr>eu</abbr></choice>", "un eu"),
        ("a<fw>bon mot</fw>b <facsimile>fax</facsimile>", "a bon mot b fax"),
        ("<b>two</b><i>three</i> <i>four</i><b>five</b>", "two three four five"),
        ("<b>W</b>inter <i>sh</i><em>ip</em>", "Winter ship"),
        ("a <del>struck</del> word <desc>here</desc>", "a struck word here"),
    ],
)
def test_other_xml_keeps_its_text(xml, expected):
    assert words("a.xml", f"<teil>{xml}</teil>") == expected


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("said<q>come here</q>and treaty<ref>a</ref>", "said come here and treaty a"),
        ("<seg>W</seg><hi>inter</hi> <del>x</del><fw>y</fw>", "Winter"),
        ("<app><rdgGrp><rdg>x</rdg></rdgGrp><rdgGrp> <lem>sea</lem> </rdgGrp></app>s", "seas"),
        ("<app><rdg>sea</rdg><rdgGrp><rdg>x</rdg></rdgGrp></app>", "sea"),
    ],
)
def test_tei_by_its_root_or_its_namespace(xml, expected):
    assert words("a.xml", f"<TEI>{xml}</TEI>") == expected
    assert words("a.xml", f'<p xmlns="http://www.tei-c.org/ns/1.0">{xml}</p>') == expected


SITTING = """<sitting date="1999-05-06"><topic>Roads</topic>
<turn><p kind="chair"><name>Ann Lee</name><side>Left</side></p><p>Mend them.</p></turn>
<turn><p kind="chair"><name>Bo</name></p><p>Bo: Too dear.</p></turn></sitting>"""


def test_elements_and_enclosing_attributes_are_fields_even_if_they_are_dropped(tt):
    fields = "--element-fields", "who=name,side,topic"
    tt.index({"a.xml": SITTING}, "--split", "element:turn", *fields, "--drop", "p[kind=chair]")
    assert list(texts().values()) == ["mend them", "bo too dear"]
    assert (field("who"), field("side")) == (["Ann Lee", "Bo"], ["Left", None])
    assert (field("topic"), field("date")) == (["Roads"] * 2, ["1999-05-06"] * 2)


def test_a_pattern_takes_the_start_of_a_block_for_that_of_a_line(tt):
    tt.index({"a.xml": SITTING}, "--split", r"pattern:^(?P<who>\w+):")
    assert texts()["a.xml#1"] == "too dear" and field("who") == [None, "Bo"]


def test_marked_words_that_touch_are_found_as_one_and_each_attribute_is_a_layer(tt):
    words = '<w c5="PNP">We </w><w c5="VDD">did</w><w c5="XX0">n\'t </w><w c5="VVI">go</w>'
    tt.index({"a.xml": f"<text><s>{words}</s></text>"})
    assert [tt.rows("freq", each)[0]["hits"] for each in ("didn't", "[c5=XX0]")] == [1, 1]
