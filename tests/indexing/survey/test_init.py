"""`init` writes each option that the texts need, and no other; `run` then runs its config."""

import json
import re
from pathlib import Path

import indexed
import pytest
from conftest import SAMPLES, write_files
from surveyed import PROSE, accept, config, config_for

import termtool
from termtool.indexing.survey import advice

FRENCH = "L'homme qu'elle aime n'est pas dans la maison de l'ami, et il ne le sait pas.\n"
LICENSED = (
    "The Project Gutenberg eBook of Kings\n*** START OF THE PROJECT GUTENBERG EBOOK KINGS ***\n"
    f"{PROSE}*** END OF THE PROJECT GUTENBERG EBOOK KINGS ***\nelectronic works\n"
)
TEI = f"<TEI><text><sp><speaker>Lear</speaker><p>{PROSE}</p></sp><stage>Exit</stage></text></TEI>"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([PROSE] * 3, {}),
        ([LICENSED, PROSE, PROSE], {}),
        ({"a.xml": TEI}, {"drop": ["stage"]}),
        ({"a": PROSE, "b.1": PROSE, "README.md": PROSE}, {"glob": ["*"]}),
        ({"ca01": "The/at king/nn went/vbd ./.\n" * 9}, {}),
        ({"a.rst": PROSE, "b.rst": PROSE, "README.md": PROSE}, {"glob": ["*.md", "*.rst"]}),
        ({"a.txt": PROSE, "README.md": PROSE, "1.png": "\0", "2.png": "\0"}, {"glob": ["*.txt"]}),
        ({"a.csv": f'id,text\n1,"{PROSE}"\n1,"{PROSE}"'}, {"id-field": ""}),
        ({"a.vrt": '<text id="a">\nNets\n</text>\n' * 2}, {"id-field": ""}),
        ({"a.xml": f"<record><id>r1</id><note>{PROSE}</note></record>"}, {}),
        ({"book.txt": PROSE * 400}, {}),
        ({"a.jsonl": json.dumps({"Title": "Kings", "Body": PROSE})}, {"text-field": "body"}),
        ({"a.json": json.dumps([{"n": 1, "p": {"body": PROSE}}])}, {}),
        (
            {"a.txt": PROSE, "b.txt": PROSE, "m.csv": "File;Year\na;1\nb;2"},
            {"metadata": "texts/m.csv"},
        ),
        ({"a.txt": PROSE, "b.txt": PROSE, "m.csv": "colour,n\nred,1\n"}, {}),
    ],
)
def test_reading_options(tt, texts, expected):
    assert config_for(tt, texts)["index"] == expected


@pytest.mark.parametrize("label", ["**{}**\n", "{}.\n", "{}: ", "MR. {}. "])
def test_speakers_and_their_directions_are_left_out(tt, label):
    play = "".join(f"{label.format(name)}{PROSE}[Exit.]\n" for name in ["LEAR", "KENT"] * 15)
    config_for(tt, [play] * 3)
    assert set(indexed.texts()["0.txt"].split()) == set(PROSE.lower().replace(",", "")[:-2].split())


def test_a_short_answer_is_no_label(tt):
    config_for(tt, ["Clerk: Did you vote in\nLondon.\nAnna:\nYes.\n" * 30] * 3, stock=False)
    assert set(indexed.texts()["0.txt"].split()) == {"did", "you", "vote", "in", "london", "yes"}


def test_a_table_beside_the_texts_that_fits_by_chance_is_no_metadata(tt):
    Path("grades.csv").write_text("student,mark\nAnn,2\nBo,0\nCy,1\n")
    assert config_for(tt, [PROSE] * 3)["index"] == {}


def test_a_year_in_the_names_becomes_a_field(tt):
    config_for(tt, {"1801-a.txt": PROSE, "b_1902.txt": PROSE})
    assert indexed.field("year") == ["1801", "1902"]


def test_lemmas_that_the_files_give_are_used(tt):
    tt("init", SAMPLES / "tagged")
    assert config()["ppmi"] == {"layer": "lemma"}
    tt("run")
    assert tt.rows("similar", "went")[0]["query"] == "go"


def test_a_config_is_replaced_only_by_force_even_if_it_is_broken(tt):
    write_files("it's #1", [PROSE] * 3)
    Path("termtool.yaml").write_text("mine: [")
    assert "--force" in tt("init", "it's #1", code=2).err
    assert Path("termtool.yaml").read_text() == "mine: ["
    tt("init", "it's #1", "--force")
    assert "3 documents" in tt("run").err


def test_no_config_is_written_for_no_text(tt):
    write_files("texts", {"a.png": b"\x89PNG\0"})
    assert "no text was found" in tt("init", "texts", code=1).err
    assert not Path("termtool.yaml").exists()


@pytest.mark.parametrize("label", ["", "HOST: "])
def test_remarks_are_left_out_whatever_their_case_and_brackets(tt, label):
    remarks = ["[Laughter]", "[laughter]", "(Laughter.)"] * 7
    config_for(tt, ["".join(f"{label}{PROSE[:-1]} {remark}\n" for remark in remarks)] + [PROSE] * 2)
    assert "laughter" not in indexed.texts()["0.txt"]


def test_a_remark_may_be_rare_in_the_sample_but_an_authors_parenthesis_stays(tt):
    # 24 of 240 files have them, and the sample of every fourth file holds 6 of those.
    remarked = f"{PROSE}[Applause] The cost (if any) is ours."
    config_for(tt, {f"{n:03}.txt": remarked if n < 24 else PROSE for n in range(240)})
    assert indexed.texts()["000.txt"].endswith("again the cost if any is ours")


def test_no_reason_is_given_twice(tt):
    write_files("texts", [f"LEAR: {PROSE}_Aside_\n*Exit*\n" * 30] * 3)
    told = tt("init", "texts").err.splitlines()
    assert sum("directions" in line for line in set(told)) == 2


def test_files_of_one_name_take_their_ids_from_the_folder_above(tt):
    write_files("texts", {"a/x.rst": PROSE, "b/x.rst": PROSE})
    tt("init", "texts/a/x.rst", "texts/b/x.rst")
    tt("run")
    assert list(indexed.texts()) == ["a/x.rst", "b/x.rst"]
    assert "does not exist" in tt("init", "texts/a", "texts/c", "--force", code=1).err


def test_two_projects_run_from_one_folder_keep_their_own_files(tt):
    for config_path, word in ("a/termtool.yaml", "ant"), ("b.yaml", "bee"), ("c.yaml", "cat"):
        write_files(word, [f"{PROSE}{word}"])
        tt("init", word, "-o", config_path)
        tt("run", config_path)
    for config_path, word in ("a/termtool.yaml", "ant"), ("b.yaml", "bee"), ("c.yaml", "cat"):
        assert tt.rows("freq", word, "-c", config_path)[0]["hits"] == 1


def test_a_typed_dir_is_written(tt):
    assert config_for(tt, [PROSE], "--dir", "built")["dir"] == "built"
    assert Path("built/index.npz").exists()


def test_a_lone_book_is_offered_pieces(tt):
    config_for(tt, [PROSE * 300])
    accept("split")
    assert "3 documents, 4,800 tokens" in tt("run").err


def test_spaced_chinese_keeps_its_words_and_unspaced_is_cut_into_characters(tt):
    config_for(tt, ["今天 天气 很 好 。\n天气 预报 说 明天 下雨 ， 后天 晴 。"])
    assert indexed.texts()["0.txt"] == "今天 天气 很 好 天气 预报 说 明天 下雨 后天 晴"
    assert (
        config_for(tt, ["床前明月光 疑是地上霜\n举头望明月 低头思故乡"], "--force")["index"] == {}
    )


def test_hashtags_are_offered_a_pattern_that_keeps_them(tt):
    assert config_for(tt, ["It's #rain again, @ann; rain at a@b"])["index"] == {}
    accept("token-pattern")
    tt("run")
    assert indexed.texts()["0.txt"] == "it's #rain again @ann rain at a b"


def test_each_rule_has_an_example_and_its_share(tt):
    said = "<sp><stage>Lear</stage><p>one two three www.a.org/b four</p></sp>"
    config_for(tt, {"a.xml": f"<TEI><text>{said}</text></TEI>"})
    written = Path("termtool.yaml").read_text("utf-8")
    assert re.search(r'stage .*"Lear" \(11\.1% of the text', written)
    assert re.search(r'urls .*"www.a.org/b" \(44\.4% of the text', written)


def test_the_python_function_takes_the_options_and_returns_what_holds():
    write_files("texts", {"a.csv": f'n,body,more\n1,"{PROSE}#sea","{PROSE}"'})
    settings = termtool.write_config("texts", text_field="body", encoding="latin-1")
    assert {key: value for section, key, value, _ in settings if section == "index"} == {
        "sources": ["texts"],
        "encoding": "latin-1",
        "text-field": "body",
    }


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("french", FRENCH),
        ("italian", "Il re e la regina non sono nella casa che ha visto con lui.\n"),
        ("portuguese", "O rei e a rainha não estão na casa que ele viu com os seus.\n"),
    ],
)
def test_some_languages_get_lemmas_as_contexts(tt, language, text):
    pytest.importorskip("simplemma")
    write_files("texts", [text] * 3)
    tt("init", "texts")
    assert (config()["index"]["lemma"], config()["ppmi"]["contexts"]) == (language, "lemma")


def test_without_the_lemma_extra_they_are_only_offered(tt, monkeypatch):
    monkeypatch.setattr(advice, "find_spec", lambda name: None)
    written = config_for(tt, [FRENCH] * 3)
    assert not written["index"] and not written["ppmi"]
    assert "needs the lemma extra" in Path("termtool.yaml").read_text("utf-8")


@pytest.mark.parametrize(
    ("texts", "word", "shown"),
    [
        ([f"Asthma: {PROSE}Plan: rest\n" * 30] * 3, "asthma", '"Asthma:"'),
        ([f"LEAR: {PROSE}[[Compost heap]]\n" * 30] * 3, "compost", '"[Compost heap]"'),
        ([f"{PROSE} www.amen.org/b"] * 3, "amen", '"www.amen.org/b"'),
        ({"a.xml": TEI}, "exit", '"Exit"'),
        ({"a.txt": PROSE, "README.md": "About"}, "about", "README.md"),
    ],
)
def test_no_text_is_left_out_until_the_rules_are_accepted(tt, texts, word, shown):
    write_files("texts", texts)
    told = tt("init", "texts").err
    assert re.search(rf"would leave text out.*{re.escape(shown)} \(\d+\.\d% of the", told, re.S)
    assert list(config()) == ["dir", "index", "tfidf", "ppmi"]
    tt("index")
    assert word in " ".join(indexed.texts().values()).split()
    tt("init", "texts", "--accept", "--force")
    tt("index")
    assert word not in " ".join(indexed.texts().values()).split()
