import random
from collections import Counter
from pathlib import Path

import pytest
from conftest import write_files

from termtool import build_index, count_hits, count_hits_by
from termtool.questions.counts import queries

COUNTS = {"war": 3, "peace": 1}


@pytest.fixture
def count(tt):
    tt.index(["The war, the wars and an armed force. No lasting peace."])

    def counted(text, name="topics.csv", code=0):
        Path(name).write_bytes(text.encode())
        result = tt("freq", "--lexicon", name, "--no-header", code=code)
        rows = (line.split("\t") for line in result.out.splitlines())
        return {row[0]: int(row[1]) for row in rows}, result.err

    return counted


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
@pytest.mark.parametrize("block", [3, 1000])
def test_a_token_counts_once_in_a_category(tmp_path, monkeypatch, block):
    monkeypatch.setattr(queries, "_BLOCK", block)
    rng = random.Random(0)
    texts = [rng.choices(["a", "ab", "b"], k=length) for length in (40, 0, 1, 25)]
    index = build_index(write_files("texts", list(map(" ".join, texts))), tmp_path / "index.npz")
    for _ in range(40):
        entries = [rng.choices(["a", "a*", "b"], k=rng.randint(1, 4)) for _ in range(3)]
        expected = Counter()
        for words in texts:
            while words:
                lengths = [
                    len(entry)
                    for entry in entries
                    if len(entry) <= len(words)
                    and all(e in (w, f"{w[0]}*") for e, w in zip(entry, words, strict=False))
                ]
                expected.update([" ".join(words[: max(lengths)])] if lengths else [])
                words = words[max(lengths, default=1) :]
        lexicon = {"c": list(map(" ".join, entries))}
        assert count_hits(index, lexicon=lexicon)[0].hits == expected.total()
        rows = count_hits_by(index, (), "match", lexicon=lexicon)
        assert {row.group: row.hits for row in rows} == expected


@pytest.mark.parametrize(
    "text",
    [
        'category,pattern\nwar,war*\nwar,war\nwar,armed force\npeace,"no []{0,2} peace"\n',
        "\ufeffWord;Category\r\n\r\nwar*;war\r\narmed force;WAR \r\n;\r\npeace;peace",
        "My topics\n\n\tcategory\tpattern\n# of arms\n\twar\twar*|force\n\tpeace\tpeace\n",
        "war\twar*\nwar\tarmed force\npeace\tno []{0,2} peace\n",
        'category,pattern,note\nwar,"war*\r\narmed force\n",two\npeace,peace,\n',
        ";category;pattern\n;war;war*|force\n;peace;peace\n",
        "%\r\n1\twar (Arms)\r\n\t02 peace\r\n%\r\nwar*\t1\t\r\narmed force 1\npeace\t2\n\n",
    ],
)
def test_a_table_as_people_save_it(count, text):
    assert count(text) == (COUNTS, "")


def test_the_rest_of_a_pattern_that_marks_a_slot_is_only_its_context(count):
    assert count("war\tthe @(war*)\nwar\tthe\nwar\tno @(armed)? lasting\n")[0] == {"war": 4}


@pytest.mark.parametrize(
    "text",
    [
        "war*\nno []{0,2} peace\n",
        "no []{0,2} peace\nthe []{0,1} war*\n",
        "# words of war\r\n\r\nwar*\r\n  Armed force \r\nwar\r\n",
        ";;;;;\n; Words of war, by A; B\n;\n\nwar*\n;rare\narmed force\n",
    ],
)
def test_a_plain_list_is_one_category(count, text):
    assert count(text, "arms.txt") == ({"arms": 3}, "")


@pytest.mark.parametrize(
    ("text", "counts", "message"),
    [
        ("Topics\nwar,war*\nwar,force\npeace,peace\n", COUNTS, "line 1 is skipped as a title"),
        ("Art,Wort\nwar,war*\nwar,force\n", {"Art": 0, "war": 3}, "if it is a header"),
        ("peace, war\n", {"peace": 1}, "is read as the category peace"),
        ("word\nwar\n", {"topics": 1}, "line 1 is read as a header"),
        ("war\nzebra\n", {"topics": 1}, "zebra is not in"),
    ],
)
def test_what_is_not_counted_is_named(count, text, counts, message):
    found, said = count(text)
    assert found == counts and message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("war*,war\nforce,war\npeace,peace\n", "categories in the second column"),
        ("war\tfear\t1\nwar\tjoy\t0\n", "line 1: this is not a category and a pattern"),
        ("category,pattern\nwar,war*\n,force\n", "line 3: there is no category"),
        ("category,pattern\nwar,no []{0,2} peace\n", "line 2: 3 cells"),
        (
            "category,pattern\nwar,[word=\nwar,war\nwar,[pos=X]\n",
            "2 patterns of the lexicon: [word=, [pos=X]",
        ),
        ("war\npeace\narms\tforce\n", "line 3: this row has several cells"),
        ("word,emotion,association\nwar,fear,1\nwar,joy,0\n", "0 or 1 under association"),
        ("%\n1\twar\n%\nwar*\t1\t2\n", "line 4: no category has the number 2"),
        ("%\n1\twar\n%\nlike\t(02 1)1/1\n", "line 4: like"),
        ("%\n1\twar\nwar*\t1\n", "is not a number and a category"),
        ("category;pattern\nwar;war*\n;force\n", "line 3: there is no category"),
        ("category,pattern\n", "holds no pattern"),
    ],
)
def test_a_doubtful_layout_is_refused(count, text, message):
    assert message in count(text, code=1)[1]


def test_lexicons_and_patterns_go_together_unless_a_name_is_repeated(tt, count):
    write_files(".", {"arms.txt": "war*\n", "calm.txt": "peace\n", "more/arms.txt": "force\n"})
    rows = tt.rows("freq", "the", "--lexicon", "arms.txt", "--lexicon", "calm.txt", "--share")
    assert [(r["query"], r["share"]) for r in rows] == [("the", 0.4), ("arms", 0.4), ("calm", 0.2)]
    assert "rename" in tt("freq", "arms", "--lexicon", "arms.txt", code=2).err
    assert "rename" in tt("freq", "--lexicon=arms.txt", "--lexicon=more/arms.txt", code=1).err


def test_a_result_never_replaces_the_lexicon(tt, count):
    count("war\n")
    tt("freq", "--lexicon", "topics.csv", "-o", "topics.csv", code=2)
    assert Path("topics.csv").read_text() == "war\n"
