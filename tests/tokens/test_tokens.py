import re
from pathlib import Path

import pytest
from conftest import write_files
from indexed import lines, texts

from termtool.base.errors import DataError
from termtool.base.options import Options
from termtool.index.index import Index
from termtool.tokens.breaks import SENTENCE
from termtool.tokens.options import TokenOptions
from termtool.tokens.rule import Tokenizer

SPACED = "--tokenizer", "whitespace"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("O I am a fool", [], "o i am a fool"),
        ("किताब पानी।", [], "किताब पानी"),
        ("won't won’t 'tis dogs' o'er", [], "won't won't tis dogs o'er"),
        ("well-met fool--knave _Exit_", [], "well met fool knave exit"),
        ("caf\xe9 cafe\u0301 ﬁne fine ＦＩＮＥ", [], "café café fine fine fine"),
        ("Vie\u0323\u0302t Vi\u1ec7t", [], "việt việt"),
        ("我爱猫。猫爱鱼。", [], "我 爱 猫 猫 爱 鱼"),
        ("これはコーヒーです", [], "こ れ は コーヒー で す"),
        ("كَتَبَ، мир; 한국 말", [], "كَتَبَ мир 한국 말"),
        ("می\u200cروم mer\xadchant", [], "می\u200cروم merchant"),
        ("İstanbul ΟΔΟΣ Straße", [], "istanbul οδος straße"),
        ("a\xa0b\u202fc\u200bd\ufeffe 🙂 3.14", [], "a b c d e 🙂 3.14"),
        ("$2,500.75, 1990. 3, 4 v1.2 a.5 ٣.١٤", [], "2,500.75 1990 3 4 v1.2 a 5 ٣.١٤"),
        ("U.N. u.n F.B.I.-led J.R.Ewing т.е. I.", [], "u.n. u.n. f.b.i. led j.r. ewing т.е. i"),
        ("example.org a.txt end.A", [], "example org a txt end a"),
        ("go🐝🐝! 👍🏽 👩\u200d🔬 🇫🇮🇪🇪", [], "go 🐝 🐝 👍🏽 👩\u200d🔬 🇫🇮 🇪🇪"),
        ("❤ ❤\ufe0f © ™ ‼\ufe0f 🈚", [], "❤ ❤ ‼\ufe0f 🈚"),
        ("IŞIK ışık İz", ["--lemma", "turkish"], "ışık ışık iz"),
        ("北京 大学\xa0C++,", SPACED, "北京 大学 c++,"),
        ("King king İ", ["--keep-case"], "King king İ"),
        ("Fools fooling", ["--stem", "English"], "fool fool"),
        ("Häuser", ["--stem", "german"], "haus"),
        ("é #Tag well-met", ["--token-pattern", r"#?\w+(-\w+)*"], "é #tag well-met"),
        ("one twö three", ["--token-pattern", r"(?r)\w+"], "one twö three"),
        ("La col·lecció de la noveŀla · 3·5 a·", [], "la col·lecció de la novel·la 3 5 a"),
        ('צה"ל צה״ל ג׳ירפה "שלום" a"b', [], 'צה"ל צה"ל ג\'ירפה שלום a b'),
        ("ինչո՞ւ Hawai‘i ‘so’ wo\u2060rd a.b c:d", [], "ինչու hawai'i so word a.b. c d"),
        ("treaty¹² and.³ ⁴Notes km² H₂O", [], "treaty and notes km2 h2o"),
        ("coun\xad\n  cil coun-\ncil", [], "council coun cil"),
        ("IŞIKLAR ışıklar İzmir", ["--stem", "turkish"], "ışık ışık izmir"),
        ("كَتَبَ كتب كـتـب Straße STRASSE", ["--fold"], "كتب كتب كتب strasse strasse"),
        ("Łódź Việt ὁδός ΟΔΟΣ שָׁלוֹם", ["--fold"], "lodz viet οδοσ οδοσ שלום"),
        ("किताब ガス мой سأل 한국", ["--fold"], "किताब ガス мой سأل 한국"),
        ("École Straße", ["--fold", "--keep-case"], "Ecole Straße"),
        ("L'homme qu’il d'aujourd'hui l'Été", [], "l' homme qu' il d' aujourd'hui l' été"),
        ("dell'arte quelqu'un prud'homme", [], "dell' arte quelqu'un prud'homme"),
        ("all's m'lord d'ye 'all' C's", [], "all's m'lord d' ye all c's"),
        ("l'homme", ["--tokenizer", "words"], "l'homme"),
    ],
)
def test_a_text_and_a_query_give_these_terms(tt, text, options, expected):
    tt.index([text], *options)
    assert texts() == {"0.txt": expected}
    assert Index("termtool-out/index.npz").tokenizer.terms(text) == expected.split(" ")


def test_a_query_may_name_an_elided_word_alone(tt):
    tt.index(["L'eau et l'air, said 'not at all' twice"])
    counts = [tt.rows("freq", query)[0]["hits"] for query in ("l'", "l' eau", "eau", "all")]
    assert counts == [2, 1, 1, 1]


def test_a_long_row_of_figures_is_not_over_the_limit(tt):
    tt.index([",".join(["123"] * 20_000)])
    assert len(texts()["0.txt"].split()) == 200


def test_the_third_rule_is_kept_for_the_indexes_that_it_made():
    rule = Tokenizer.from_record({"token_rule": 3, "tokenizer": "elision", "lemma": "turkish"})
    assert rule.terms("U.N. 3.14 🐝 m'lord I") == ["u", "n", "3", "14", "m'", "lord", "i"]


def test_a_stop_word_removes_both_apostrophes(tt):
    tt.index(["won't won’t fool", "king"])
    assert [row["count"] for row in tt.rows("terms") if row["term"] == "won't"] == [2]
    tt("tfidf", "--stop-words", "won't")
    assert [row["term"] for row in tt.rows("terms", "--doc", "0.txt")] == ["fool"]


def test_documents_without_tokens(tt):
    assert "no tokens" in tt("index", write_files("texts", ["", "..."]), code=1).err
    assert "3 documents" in tt.index(["", "...", "fool"]).err
    tt("tfidf")
    [row] = tt.rows("terms", "--doc", "2.txt")
    assert row["weight"] == pytest.approx(0.30103 * 0.47712, rel=1e-4)  # log10(2) × log10(3)


def test_unspaced_scripts_earn_a_warning(tt):
    err = tt.index(["fool", "มนุษย์ทั้งหลายเกิดมามีอิสระและเสมอภาคกัน"]).err
    assert "not spaced" in err and "1.txt" in err
    assert "warning" not in tt.index(["fool", "มนุษย์ ทั้งหลาย เกิด"], *SPACED).err


def test_excluded_text_leaves_its_lines_and_no_gap(tt):
    text = "**LÉAR**\nred _aside,\nsoftly_ fox\n"
    tt.index([text], "--exclude", r"^\*\*.*\*\*$", "--exclude", "_[^_]*_")
    assert lines() == "red:2 fox:3"


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("paragraph", ["a b c", "d e"]),
        ("line", ["a b", "c", "d e"]),
        ("2", ["a b", "c d", "e"]),
        (str(10**30), ["a b c d e"]),
    ],
)
def test_split_numbers_the_pieces_that_have_tokens(tt, unit, expected):
    tt.index(["\n---\n\na b\nc\n \n* * *\n\nd e\n\n"], "--split", unit)
    assert texts() == {f"0.txt#{n}": text for n, text in enumerate(expected, 1)}
    assert lines() == "a:4 b:4 c:5 d:9 e:9"


def test_split_keeps_a_file_without_tokens_as_an_empty_document(tt):
    tt.index(["...", "fool", ""], "--split", "line")
    assert texts() == {"0.txt#1": "", "1.txt#1": "fool", "2.txt#1": ""}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--stem", "englsh"], "did you mean english"),
        (["--exclude", "("], "not a regular expression"),
        (["--split", "0"], "paragraph, line, a number"),
        (["--token-pattern", "a", *SPACED], "give only one"),
    ],
)
def test_a_bad_option(tt, options, message):
    assert message in tt("index", ".", *options, code=2).err


def test_an_index_from_another_stemmer_warns_and_run_rebuilds_it(tt, monkeypatch):
    Path("termtool.yaml").write_text("index: {sources: [texts], stem: english}")
    write_files("texts", ["fools fooling"])
    with monkeypatch.context() as patch:
        patch.setattr("Stemmer.version", lambda: "0.1")
        tt("run", "termtool.yaml")
        assert tt("terms").err == ""
    assert "stemmed by PyStemmer 0.1" in tt("terms").err
    assert "warning" not in tt("run", "termtool.yaml").err
    assert tt("terms").err == ""


@pytest.mark.parametrize(
    "sentences",
    [
        "Mr. Ford sang.|MRS. Ford left.",
        "So do I.|He met J. R. Ford and É. Zola.",
        "So do I.|Tom read V. I. Lenin and I. A. Richards.",
        "Try plan B.|It is in the U.S. Senate, e.g. here.",
        "They live in Baker St.|The end.|No.|Go",
        "A. B",
        "A horse! a horse!|Who? élan?|Été!|3 more.|It cost 3.5.|Then т.е. Пушкин came",
        "Lu dans Rev. hist., Paris, c.-à-d. op. cit. plus haut.|Fin",
        "It grew (Fig. 2, Eq. S1) as Vole et al. found.|See p. 4, no. 7 and Vol. II.",
        "So say Vole et al.|Moths, flies etc. agree.|I said no.|then I ate a fig.|it was ripe",
        "Er kam am 3. Oktober, d. h. im 2. Jahr, mit ca. 50 Kühen bzw. Ochsen usw.|Dann z. B. Heu.",
        "Voir p. ex. Zola, chap. 3, en 52 av. J.-C. etc. à Paris.|Il a 12.|Elle en a.|Fin",
    ],
)
def test_titles_and_initials_end_no_sentence(tt, sentences):
    tt.index([sentences.replace("|", " ")])
    flags = Index("termtool-out/index.npz").breaks
    lengths = [len(re.findall(r"\w+(?:\.\w)*", sentence)) for sentence in sentences.split("|")]
    expected = [n == 0 for length in lengths for n in range(length)]
    assert (flags & SENTENCE > 0).tolist() == expected


def test_files_of_the_first_rule_keep_it_until_run_rebuilds_them(tt, monkeypatch):
    Path("termtool.yaml").write_text("index: {sources: [texts]}\nppmi: {min-count: 1}")
    write_files("texts", ["a col·lecció of treaty¹ and novel·la"])
    with monkeypatch.context() as patch:  # as release 1.0.0 recorded them
        patch.setattr(TokenOptions, "record", Options.record)
        tt("index", "texts")
    tt("ppmi", "--min-count", 1)
    assert texts() == {"0.txt": "a col lecció of treaty1 and novel la"}
    assert len(tt.rows("erase", "E(novel·la,0)")) == len(tt.rows("erase", "E(treaty¹,0)")) == 1
    assert "is 2 tokens" in tt("similar", "novel·la", code=2).err
    tt("run", "termtool.yaml")
    assert texts() == {"0.txt": "a col·lecció of treaty and novel·la"}
    assert tt.rows("similar", "novel·la")


def test_a_later_rule_is_refused():
    with pytest.raises(DataError, match="upgrade termtool"):
        Tokenizer.from_record({"token_rule": 99})


@pytest.mark.parametrize("name", ["war\\a.txt", ".\\WAR\\a", "war/a.txt"])
def test_a_document_may_be_named_with_backslashes(tt, name):
    tt.index({"war/a.txt": "sword", "peace/a.txt": "dove"})
    tt("tfidf")
    assert [row["term"] for row in tt.rows("terms", "--doc", name)] == ["sword"]


def test_a_part_may_be_named_without_its_file(tt):
    tt.index({"a.txt": "sword\ndove", "b.txt": "lamb"}, "--split", "line")
    tt("tfidf")
    assert [row["term"] for row in tt.rows("terms", "--doc", "2")] == ["dove"]
    assert "could be a.txt#1, b.txt#1" in tt("terms", "--doc", "#1", code=1).err


@pytest.mark.parametrize("tokenizer", ["words", "elision"])
def test_the_apostrophe_that_is_a_letter_is_an_apostrophe(tokenizer):
    rule, text = Tokenizer(tokenizer=tokenizer), "κατ’ ’tis м’яч l’eau dogs’"
    assert rule.terms(text.replace("’", "\u02bc")) == rule.terms(text)
    assert rule.terms("Hawai\u02bbi \u02bbāina") == ["hawai'i", "\u02bbāina"]


def test_the_second_rule_keeps_that_apostrophe_for_the_indexes_that_it_made():
    assert Tokenizer(version=2).terms("κατ\u02bc м\u02bcяч") == ["κατ\u02bc", "м\u02bcяч"]
