import math
from pathlib import Path

import pytest
from conftest import write_files
from naive_lexicon import as_text, count_ngrams, random_documents
from pytest import approx

from termtool.questions.counts import ngrams

KEYWORDS = "contrast", "--by", "frequency"


def naive_keywords(a, b, n):
    (in_a, docs_a), (in_b, docs_b) = count_ngrams(a, n), count_ngrams(b, n)
    size_a, size_b, rows = in_a.total(), in_b.total(), []
    for term in in_a | in_b:
        x, y = in_a[term], in_b[term]
        rate = (x + y) / (size_a + size_b)
        score = 2 * sum(o * math.log(o / (s * rate)) for o, s in [(x, size_a), (y, size_b)] if o)
        ratio = math.log2((x or 0.5) / size_a / ((y or 0.5) / size_b))
        side = "a" if x / size_a > y / size_b else "b"
        if score > 1e-9:
            rows.append([term, side, score, ratio, x, y, docs_a[term], docs_b[term]])
    return sorted(rows, key=lambda row: (-round(row[2], 9), row[0]))


def assert_lists(tt, options, expected):
    assert expected
    rows = tt.rows(*KEYWORDS, *options)
    assert [list(row.values()) for row in rows] == list(map(approx, expected))


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_rest_another_index_and_a_table_all_equal_the_naive_twin(tt, monkeypatch, n):
    monkeypatch.setattr(ngrams, "_SMALLEST_BATCH", 100)
    monkeypatch.setattr(ngrams, "_LARGEST_BATCH", 100)
    a, b = random_documents(n, 4), random_documents(n + 9, 5, kinds=12)
    a.append([["only", "here", "w0"]])
    for side, documents in ("a", a), ("b", b):
        write_files(f"texts/{side}", list(map(as_text, documents)))
        tt("index", f"texts/{side}", "-o", f"{side}.npz", *["--clean", "urls"] * (side == "b"))
    tt("index", "texts")
    expected, every = naive_keywords(a, b, n), ("--ngram", n, "--top", 0)
    assert_lists(tt, ["--a", "folder=a", *every], expected)
    assert_lists(tt, ["-i", "a.npz", "--reference", "b.npz", *every], expected)
    floors = "--ngram", n, "--min-count", 3, "--min-docs", 2, "--stop-words", "w1", "--top", 5
    supported = [
        row
        for row in expected
        if row[4 + (row[1] == "b")] >= 3 and row[6 + (row[1] == "b")] >= 2
        if "w1" not in (row[0].split()[0], row[0].split()[-1])
    ]
    assert_lists(tt, ["--a", "folder=a", "--reference", "b.npz", *floors], supported[:5])

    table = (f"{term.upper()}\t{count}\n" for term, count in count_ngrams(b, n)[0].items())
    Path("b.tsv").write_text("word\tcount\n" + "".join(table))
    without_docs = [[*row[:-1], None] for row in expected]
    assert_lists(tt, ["-i", "a.npz", "--reference", "b.tsv", *every], without_docs)


def test_the_words_of_a_table_pass_through_the_token_rule(tt):
    tt.index(["kings well well"], "--stem", "english")
    Path("list.csv").write_text("King,4\nkings,2\nwell-met,3\n?,50\n")
    rows = tt.rows(*KEYWORDS, "--reference", "list.csv")
    assert {row["term"]: row["count_b"] for row in rows} == {"king": 6, "well": 3, "met": 3}


@pytest.mark.parametrize("form", ["--by frequency", "--min-count 8", "watch"])
def test_with_no_b_the_other_part_is_the_rest_of_the_selection(tt, tales, form):
    line = "contrast", "-d", tales, *form.split(), "--where", "folder!=war", "--a", "folder=court"
    assert tt.rows(*line) == tt.rows(*line, "--b", "folder=voyage") != []


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("--a doc=0.txt --ngram 2", 2, "add --by frequency"),
        ("--reference list.csv", 2, "add --by frequency"),
        ("--by frequency --reference list.csv --b doc=1.txt", 2, "keep one"),
        ("--by frequency --reference list.csv --ngram 2", 2, "do not have 2 words"),
        ("--by frequency --reference pairs.csv", 2, "do not have 1 word"),
        ("--by frequency --reference list.csv -o list.csv", 2, "one of the inputs"),
        ("--by frequency --reference stemmed.npz", 1, "indexed with --stem english"),
        ("--by frequency --reference texts", 1, "index it first"),
        ("--by frequency --a doc=0.txt --ngram 3", 1, "lower --ngram"),
        ("--by frequency --a doc!=x", 1, "no rest"),
    ],
)
def test_a_comparison_that_cannot_be_made_gets_a_remedy(tt, line, code, message):
    tt.index(["a b c", "a d"])
    tt("index", "texts", "--stem", "english", "-o", "stemmed.npz")
    write_files(".", {"list.csv": "a,3\nb,1\n", "pairs.csv": "a b,3\nb c,1\n"})
    assert message in tt("contrast", *line.split(), code=code).err
