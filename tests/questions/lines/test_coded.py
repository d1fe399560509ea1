"""Sets of hits that a person has coded: reading them, finding them again, and sparing them."""

import csv
import json
import random
from pathlib import Path

import pytest
from naive_rates import interval

import termtool

TEXT = """The migrant workers came north in spring, as they always had done.
It cost 100,000 dollars, and the migrant camp was "closed" by the state.

=Nobody asked the migrant children what they thought of the new school.
A migrant bird, the swallow, returns to the same barn every single year.
"""
CODES = {"workers": "person", "camp": "place", "children": "person", "bird": "-"}


def read(path, **options):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, **options))


def write(rows, path="coded.csv", encoding="utf-8", **options):
    with open(path, "w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), **options)
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def coded(tt):
    Path("meta.csv").write_text("id,party\na.txt,Whig\n007,Tory\n")
    tt.index({"a.txt": TEXT, "b.txt": "Nothing to see."}, "--metadata", "meta.csv")
    tt("kwic", "migrant", "--fields", "party", "-o", "coded.csv")
    rows = [
        row | {"code": code} for row, code in zip(read("coded.csv"), CODES.values(), strict=True)
    ]
    write(rows)
    return rows


def codes(tt, *options, path="coded.csv"):
    """Each hit's code, by the word that follows it."""
    rows = tt.rows("kwic", "--from", path, "--fields", "code", *options)
    return {row["right"].split()[0].strip(","): row["code"] for row in rows}


def test_columns_are_fields_of_each_hit(tt, coded):
    assert codes(tt) == CODES
    assert list(codes(tt, "--where", "code=PERSON", "--where", "party=whig")) == [
        "workers",
        "children",
    ]
    assert list(codes(tt, "--sort", "code,R1")) == ["bird", "children", "workers", "camp"]
    assert codes(tt, "--where", "code=") == {}
    assert "mean person" in tt("kwic", "--from", "coded.csv", "--where", "code=persn", code=1).err
    assert "did you mean code" in tt("kwic", "--from", "coded.csv", "--fields", "cod", code=2).err


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_our_own_rows_come_back_from_a_pipe_or_a_file(tt, coded, format):
    lines = tt.rows("kwic", "*")
    piped = tt("kwic", "*", "--format", format).out
    tt("kwic", "*", "-o", f"all.{format}")
    assert tt.rows("kwic", "--from", "-", stdin=piped) == lines
    assert tt.rows("kwic", "--from", f"all.{format}") == lines
    assert tt.rows("kwic", "--from", "-", stdin=tt("kwic", "absent", "--format", format).out) == []


def test_a_tsv_file_quotes_what_needs_it_and_a_pipe_does_not(tt, coded):
    tt("kwic", "*", "-o", "all.tsv")
    assert [r["right"] for r in read("all.tsv", delimiter="\t")] == [
        r["right"] for r in tt.rows("kwic", "*")
    ]
    assert '\tclosed\t" by the state' in tt("kwic", "closed").out


def test_a_file_as_a_spreadsheet_saves_it(tt, coded):
    rows = [{name.title(): row[name] for name in reversed(row)} for row in reversed(coded)]
    rows[0] |= {"Start": f"{rows[0]['Start']}.0", "Code": "'-", "Centre": "MIGRANT"}
    rows[1]["Right"], rows[2]["Left"] = "#NAME?", "(a sum of money)"
    write([rows[0], dict.fromkeys(rows[0], ""), *rows[1:]], encoding="utf-8-sig", delimiter=";")
    assert codes(tt) == CODES


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "A preface about migrant labour.\n\n" + text,
        lambda text: "\n".join(reversed(text.splitlines())),
        lambda text: text.replace("came north", "went north").replace("cost", "cost us all of"),
        lambda text: text.replace('"closed"', "“closed”").upper().lower(),
    ],
)
def test_codes_fall_on_the_same_words_after_an_edit(tt, coded, edit):
    tt.index({"a.txt": edit(TEXT)})
    assert codes(tt) == CODES


def test_codes_fall_on_the_same_words_under_another_token_rule(tt, coded):
    tt.index({}, "--token-pattern", r"[a-zA-Z]+|\d+")
    assert codes(tt) == CODES
    tt("kwic", "000", "-o", "zeros.csv")
    tt.index({})
    assert [row["centre"] for row in tt.rows("kwic", "--from", "zeros.csv")] == ["100,000"]


def test_a_hit_that_is_gone_is_named_and_never_taken_for_another(tt, coded):
    tt.index({"a.txt": TEXT.replace("migrant camp", "old camp")})
    result = tt("kwic", "--from", "coded.csv")
    assert "line 3 (a.txt: migrant)" in result.err
    assert codes(tt) == {word: code for word, code in CODES.items() if word != "camp"}


def test_the_next_sentence_does_not_inherit_the_code_of_one_that_starts_alike(tt):
    first, gone, last = "It was late in the year. ", "We sold the farm to him. ", "We left in May."
    tt.index([first + gone + last + " Then we came back."])
    tt("kwic", "we", "-o", "all.csv")
    write([row | {"code": str(n)} for n, row in enumerate(read("all.csv")) if n != 1])
    tt.index([first + last + " Then we came back."])
    assert codes(tt) == {"came": "2"}


@pytest.mark.parametrize(
    ("coded_one", "twin"),
    [
        (
            "The total ordinary expenses of the Government for that fiscal year were quite small.",
            "The ordinary receipts of the Government for that fiscal year were quite small.",
        ),
        (
            "We are ready to work with you to that end. Government must not face a future alone.",
            "We are ready to work with you to that end. Government must not lose its capacity.",
        ),
    ],
)
def test_a_sentence_in_almost_the_same_words_does_not_inherit_a_code(tt, coded_one, twin):
    opening = "Nobody who knows our Government can doubt it for long. "
    between = " This was reported to both houses in the spring. "
    tt.index({"a.txt": opening + twin + between + coded_one})
    tt("kwic", "government", "-o", "coded.csv")
    first, _, last = read("coded.csv")
    write([first | {"code": "kept"}, last | {"code": "deleted"}])
    tt.index({"a.txt": opening + twin + between})
    assert list(codes(tt).values()) == ["kept"]
    assert "1 row that cannot be found" in tt("kwic", "--from", "coded.csv").err


def test_random_edits_never_move_a_code_to_another_hit(tt):
    """Each hit is followed by a token that no one else has, so that a stray can be seen."""
    rng = random.Random(0)
    words = [f"w{n}" for n in range(40)]
    texts = [
        [f"{' '.join(rng.choices(words, k=rng.randint(3, 12)))} hit id{d}x{n} ." for n in range(12)]
        for d in range(20)
    ]
    tt.index([" ".join(text) for text in texts])
    tt("kwic", "hit", "-o", "all.csv")
    write(
        [row | {"code": row["right"].split()[0]} for row in read("all.csv") if rng.random() < 0.6]
    )
    for text in texts:
        del text[rng.randrange(len(text))]
        text.insert(rng.randrange(len(text)), "new words and a hit new .")
    tt.index([" ".join(text) for text in texts])
    found, left = codes(tt), " ".join(map(" ".join, texts)).split()
    assert all(word == code for word, code in found.items())
    assert len(found) > 0.8 * sum(row["code"] in left for row in read("coded.csv"))


def test_a_refrain_is_told_apart_by_its_neighbours(tt):
    refrain = "and a one and a two with a hey ho the wind and the rain it raineth every day. "
    text = "".join(f"Verse {n} sings hey for number {n}. {refrain}" for n in "abc")
    tt.index([text])
    tt("kwic", "hey", "-o", "all.csv")
    write([row | {"code": str(n)} for n, row in enumerate(read("all.csv")) if n in (2, 3)])
    tt.index(["Three new words. " + text])
    starts = [row["start"] for row in tt.rows("kwic", "hey")]
    rows = tt.rows("kwic", "--from", "coded.csv", "--fields", "code")
    assert [(row["start"], row["code"]) for row in rows] == [(starts[2], "2"), (starts[3], "3")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [*rows, rows[0] | {"code": "x"}], "lines 2 and 6 are one hit, whose code"),
        (lambda rows: [row | {"doc": "z.txt"} for row in rows], "another corpus"),
        (lambda rows: [row | {"doc": "b.txt"} for row in rows], "another corpus"),
        (lambda rows: [{k: v for k, v in r.items() if k != "end"} for r in rows], "no column end"),
        (lambda rows: [rows[0] | {"start": "x"}], "line 2: start is x"),
    ],
)
def test_refusals(tt, coded, change, message):
    write(change(coded))
    assert message in tt("kwic", "--from", "coded.csv", code=1).err


def test_a_repeated_row_counts_once(tt, coded):
    write([*coded, coded[0] | {"code": ""}, coded[1] | {"code": "Place"}])
    assert len(tt.rows("kwic", "--from", "coded.csv")) == 4


def test_an_output_never_replaces_codes(tt, coded):
    write(coded, "copy.csv")
    Path("bare.csv").write_text("doc,start,end\na.txt,1,2,person\n")
    for name in "coded.csv", "bare.csv":
        before = Path(name).read_bytes()
        for line in "kwic migrant", "terms", "kwic --from copy.csv --fields code":
            assert "holds codes" in tt(*line.split(), "-o", name, code=2).err
        assert Path(name).read_bytes() == before
    for line in "kwic migrant --fields party,file", "erase E(a,1)", "show a", "kwic camp":
        tt(*line.split(), "-o", "plain.csv")
    assert len(read("plain.csv")) == 1


def test_python_counts_the_codes_and_opens_their_lines(coded):
    index = termtool.Index("termtool-out/index.npz")
    rows = termtool.count_hits_by(index, (), "party,code", from_file="coded.csv", share=True)
    assert {row.subgroup: row.share for row in rows} == {"-": 0.25, "person": 0.5, "place": 0.25}
    (line,) = termtool.count_hits_by(index, (), "code", from_file="coded.csv", lines="place")
    assert [each.text for each in termtool.show(index, "a", at=line.start)] == TEXT.split("\n")[:2]


@pytest.mark.parametrize("format", ["tsv", "csv"])
def test_an_id_with_a_tab_or_a_control_comes_back_from_a_pipe(tt, format):
    ids = ["a\tb", "c\u202ad", "e\\f", "=g"]
    tt.index({"r.jsonl": "\n".join(json.dumps({"id": id, "text": "the king"}) for id in ids)})
    piped = tt("kwic", "king", "--format", format).out
    assert tt.rows("kwic", "--from", "-", stdin=piped) == tt.rows("kwic", "king")


def test_the_shares_and_intervals_of_codes_follow_the_formulas(tt):
    rng = random.Random(0)
    table = [(f"{n}.txt", "ab"[n % 2], f"s{n % 6}") for n in range(18)]
    Path("meta.csv").write_text("\n".join(["id,party,speaker", *map(",".join, table)]))
    tt.index(["a word " * rng.randint(1, 9) for _ in table], "--metadata", "meta.csv")
    tt("kwic", "word", "--fields", "party,speaker", "-o", "all.csv")
    write(hits := [row | {"code": rng.choice("xxy")} for row in read("all.csv")])
    options = "--by party,code --share --interval --unit speaker".split()
    rows = tt.rows("freq", "--from", "coded.csv", *options)
    assert len(rows) == 4
    for row in rows:
        own = [
            (h["speaker"], h["code"] == row["subgroup"], 1)
            for h in hits
            if h["party"] == row["group"]
        ]
        assert row["share"] == pytest.approx(sum(x for _, x, _ in own) / len(own))
        assert (row["low"], row["high"]) == pytest.approx(interval(own))
