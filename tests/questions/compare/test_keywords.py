import math
import random
import shlex
from itertools import chain
from pathlib import Path

import pytest
from conftest import write_files
from naive_lexicon import as_text, count_ngrams, random_documents
from pytest import approx
from scipy import stats

import termtool
from termtool.questions.compare import key_terms
from termtool.questions.compare.keywords import KeywordOptions, Keywords
from termtool.questions.corpus import Corpus
from termtool.questions.counts import ngrams
from termtool.questions.question import ask

COLUMNS = "term score p ll log_ratio count_a count_b docs_a docs_b per_million_a per_million_b"


def variances(units, term):
    """V and B, where each unit is a Counter."""
    units = [unit for unit in units if unit.total()]
    m, size = len(units), sum(unit.total() for unit in units)
    p = sum(unit[term] for unit in units) / size
    b = p * (1 - p) / size
    if m < 3:
        return b, b
    return m / (m - 1) * sum((unit[term] - p * unit.total()) ** 2 for unit in units) / size**2, b


def naive_keywords(a, b, n=1):
    """Each side is a list of units, and a unit is a list of documents."""
    (in_a, docs_a), (in_b, docs_b) = (count_ngrams(chain(*side), n) for side in (a, b))
    units = [[count_ngrams(unit, n)[0] for unit in side] for side in (a, b)]
    m = min(sum(map(bool, side)) for side in units)
    size_a, size_b, rows = in_a.total(), in_b.total(), []
    tokens_a, tokens_b = (count_ngrams(chain(*side), 1)[0].total() for side in (a, b))
    for term, x in in_a.items():
        y = in_b[term]
        if x * size_b > y * size_a:
            rate = (x + y) / (size_a + size_b)
            ll = 2 * sum(o * math.log(o / (s * rate)) for o, s in [(x, size_a), (y, size_b)] if o)
            (v_a, b_a), (v_b, b_b) = (variances(side, term) for side in units)
            score = ll / max(1, (v_a + v_b) / (b_a + b_b))
            p = stats.f.sf(score, 1, m - 1) if m >= 3 else None
            ratio = math.log2(x / size_a / ((y or 0.5) / size_b))
            counts = x, y, docs_a[term], docs_b[term], 1e6 * x / tokens_a, 1e6 * y / tokens_b
            rows.append([term, score, p, ll, ratio, *counts])
    return sorted(rows, key=lambda row: (-round(row[1], 9), row[0]))


def assert_lists(tt, options, expected, **more):
    rows = tt.rows("keywords", *options, **more)
    assert list(rows[0]) == COLUMNS.split()
    assert [list(row.values()) for row in rows] == list(map(approx, expected))


def alone(documents):
    return [[document] for document in documents]


def two_sides(tt, seed, *options):
    """Side a has the authors 0 to 3, and b has 4 to 6, taking turns. One document is empty."""
    a, b = random_documents(seed, 9), random_documents(seed + 9, 7, kinds=12)
    a[0].append(["only", "here", "w0"] * 4)
    b.append([])
    table = ["id,author"]
    for side, documents, first, authors in ("a", a, 0, 4), ("b", b, 4, 3):
        write_files(
            f"texts/{side}", {f"{side}{n}.txt": as_text(d) for n, d in enumerate(documents)}
        )
        table += [f"{side}{n}.txt,{first + n % authors}" for n in range(len(documents))]
    Path("authors.csv").write_text("\n".join(table))
    tt("index", "texts", "--metadata", "authors.csv", *options)
    return a, b


@pytest.mark.parametrize(("n", "options"), [(1, []), (2, ["--compact"]), (3, [])])
def test_keywords_equal_their_naive_twin_by_document_and_by_author(tt, monkeypatch, n, options):
    monkeypatch.setattr(ngrams, "_SMALLEST_BATCH", 40)  # one n-gram then overflows a batch
    monkeypatch.setattr(ngrams, "_LARGEST_BATCH", 40)
    a, b = two_sides(tt, n, *options)
    line = "--a", "folder=a", "--ngram", n
    expected = naive_keywords(alone(a), alone(b), n)
    assert any(row[1] < row[3] / 2 for row in expected)
    assert_lists(tt, [*line, "--top", 0], expected)
    supported = [row for row in expected if row[5] >= 3 and row[7] >= 2]
    assert_lists(tt, [*line, "--min-count", 3, "--min-docs", 2, "--top", 2], supported[:2])
    for measure in "ll", "log_ratio":
        column = COLUMNS.split().index(measure)
        ranked = sorted(expected, key=lambda row: (-round(row[column], 9), row[0]))
        assert_lists(tt, [*line, "--measure", measure, "--top", 5], ranked[:5])
    unstopped = [row for row in expected if "w1" not in (row[0].split()[0], row[0].split()[-1])]
    assert_lists(tt, [*line, "--stop-words", "w1", "--top", 0], unstopped)
    by_author = naive_keywords([a[k::4] for k in range(4)], [b[k::3] for k in range(3)], n)
    assert_lists(tt, [*line, "--b", "folder=b", "--unit", "author", "--top", 0], by_author)


@pytest.mark.parametrize("n", [1, 2])
def test_a_reference_index_has_units_and_a_word_list_has_none(tt, n):
    a, b = two_sides(tt, 5)
    tt("index", "texts/b", "-o", "b.npz")
    line = "--a", "folder=a", "--ngram", n, "--top", 0, "--reference"
    assert_lists(tt, [*line, "b.npz"], naive_keywords(alone(a), alone(b), n))
    by_author = naive_keywords([a[k::4] for k in range(4)], alone(b), n)
    assert_lists(tt, [*line, "b.npz", "--unit", "author"], by_author)
    assert "no field for --unit author" in tt("keywords", *line, "b.npz", "--unit", "author").err

    tt("terms", "-i", "b.npz", "--ngram", n, "--top", 0, "-o", "b.tsv")
    rows = naive_keywords(alone(a), [b], n)
    expected = [[*row[:8], None, row[9], row[10] if n == 1 else None] for row in rows]
    assert_lists(tt, [*line, "b.tsv"], expected)
    assert "p is empty, because the reference is a word list" in tt("keywords", *line, "b.tsv").err


def test_a_side_of_two_documents_has_no_p_and_a_note_says_why(tt):
    a, b = two_sides(tt, 6)
    line = "--a", "folder=a", "--b", "author=5", "--where", "doc!=b/b7.txt", "--top", 0
    assert_lists(tt, line, naive_keywords(alone(a), alone([b[1], b[4]])))
    assert "side b has 2 documents" in tt("keywords", *line).err
    assert not tt("keywords", *line, "-q").err
    assert not tt("keywords", "--a", "folder=a").err


def test_a_unit_that_lies_on_both_sides_is_noted(tt):
    two_sides(tt, 7)
    err = tt("keywords", "--a", "doc<a/a6", "--unit", "author").err
    assert "both sides have documents of 3 values of author" in err


def test_a_burst_in_one_document_yields_to_a_word_of_them_all_and_why_cites_it(tt):
    filler = "so it goes on. " * 20
    a = [f"{filler}\nmerry sport.\n" + "merry sport.\n" * (n == 2) for n in range(8)]
    a[0] += "rosalind. " * 30
    tt.index({f"a/{n}.txt": t for n, t in enumerate(a)} | {f"b/{n}.txt": filler for n in range(8)})
    line = "--a", "folder=a"
    assert tt.rows("keywords", *line, "--measure", "ll")[0]["term"] == "rosalind"
    assert [row["term"] for row in tt.rows("keywords", *line)] == ["merry", "sport", "rosalind"]
    first = tt.rows("keywords", *line, "--ngram", 2, "--why")[0]
    assert (first["term"], first["source"]) == ("merry sport", "a/2.txt:2: merry sport.")


def test_punctuation_stops_an_ngram_and_numbers_can_be_left_out(tt):
    tt.index({"a/0.txt": "yes, my lord, in 1599 my lord", "b/0.txt": "no more of that"})
    line = "keywords", "--a", "folder=a", "--ngram", 2, "--boundary", "punctuation"

    def counts(*options):
        return {row["term"]: row["count_a"] for row in tt.rows(*line, *options) if row["count_a"]}

    assert counts() == {"my lord": 2, "in 1599": 1, "1599 my": 1}
    assert counts("--no-numbers") == {"my lord": 2}


def test_the_formulas_by_hand(tt):
    texts = {"a/0.txt": "x " * 30 + "Ann " * 10, "a/1.txt": "even " * 10 + "y " * 50}
    tt.index(texts | {"b/0.txt": "x " * 15 + "even " * 20, "b/1.txt": "x " * 5 + "y " * 160})
    ann, x = tt.rows("keywords", "--a", "folder=a")
    ll = 2 * (30 * math.log(30 / (50 / 3)) + 20 * math.log(20 / (100 / 3)))
    assert list(x.values()) == approx(["x", ll, None, ll, math.log2(3), 30, 20, 1, 2, 3e5, 1e5])
    assert (ann["ll"], ann["log_ratio"]) == approx((20 * math.log(3), math.log2(40)))
    assert tt.rows("keywords", "--a", "folder=a", "--no-names") == [x]


def test_gaps_are_not_tokens(tt):
    tt.index({"a/0.txt": "x x x y gone gone", "b/0.txt": "x y y y"})
    tt("erase", "~E(gone,0)", "-o", "gaps.npz")
    (row,) = tt.rows("keywords", "--a", "folder=a", "-i", "gaps.npz")
    assert (row["term"], row["log_ratio"]) == ("x", approx(math.log2(3)))


def test_an_ngram_has_the_rate_that_freq_gives_it(tt):
    tt.index(
        {
            "a/0.txt": "Yes, my lord. My lord is out. Oh dear.",
            "b/0.txt": "my lord no " * 9,
        }
    )
    first = tt.rows("keywords", "--a", "folder=b", "--ngram", 2, "--measure", "ll", "--top", 0)
    (row,) = (row for row in first if row["term"] == "my lord")
    for side, folder in ("a", "b"), ("b", "a"):
        (counted,) = tt.rows("freq", "my lord", "--where", f"folder={folder}")
        assert row[f"per_million_{side}"] == approx(counted["per_million"])


@pytest.mark.parametrize("n", [1, 2])
@pytest.mark.parametrize("is_reference", [False, True])
def test_each_count_has_its_evidence(tt, n, is_reference):
    two_sides(tt, 8)
    tt("index", "texts/b", "-o", "b.npz")
    question = Keywords(a="folder=a", reference="b.npz" if is_reference else None, ngram=n, top=0)
    answer = ask(question, Corpus.of(termtool.Index("termtool-out/index.npz")))
    assert any(row.count_b for row in answer.rows) and not all(row.count_b for row in answer.rows)
    for row in answer.rows:
        for column in "count_a", "count_b":
            found = answer.evidence[column](row)
            runs = (found.index.tokens[a:b] for a, b in zip(found.starts, found.ends, strict=True))
            spelt = [" ".join(found.index.terms[term] for term in run) for run in runs]
            assert spelt == [row.term] * getattr(row, column)


def test_a_row_opens_its_lines_on_either_side(tt):
    tt.index({"a/0.txt": "Good my lord. My lord!", "b/0.txt": "Oh my lord, " + "no " * 20})
    line = "keywords", "--a", "folder=a", "--ngram", 2, "--lines", "My lord"
    assert [row["centre"] for row in tt.rows(*line)] == ["my lord", "My lord"]
    assert [row["doc"] for row in tt.rows(*line, "--lines", "count_b")] == ["b/0.txt"]


def test_the_words_of_a_table_pass_through_the_token_rule(tt):
    tt.index(["kings well met"], "--stem", "english")
    Path("list.csv").write_text("King,4\nkings,2\nwell-met,3\n?,50\nthe,100\n")
    rows = tt.rows("keywords", "--reference", "list.csv")
    assert {row["term"]: row["count_b"] for row in rows} == {"king": 6, "well": 3, "met": 3}


def test_a_list_that_is_cut_short_is_refused_and_others_are_taken(tt, tales):
    counts = {row["term"]: row["count"] for row in tt.rows("terms", "-d", tales, "--top", 0)}
    tt.index(["the unheard zebra"])

    def said(entries):
        Path("list.tsv").write_text("".join(f"{term}\t{n}\n" for term, n in entries.items()))
        result = tt("keywords", "--reference", "list.tsv", "-q", code=None)
        assert result.code == bool(result.err)
        return result.err

    commonest = {term: n for term, n in counts.items() if n >= 8}
    assert "cut short: its rarest entry has a count of 8" in said(commonest)
    assert not said(counts)
    assert not said({term: n for term, n in counts.items() if n > 1})
    assert not said({term: 10 * n for term, n in counts.items()})
    assert not said(commonest | {"the": 10**8})  # a large corpus's list has a floor too
    assert not said(commonest | dict.fromkeys(["unheard", "zebra"], 9))  # it has our words


def test_a_reference_with_another_tokenizer_is_refused_only_if_that_matters(tt):
    write_files(".", {"en.txt": "The water is cold.", "fr.txt": "L'eau est froide."})
    for language, code in ("en", 0), ("fr", 1):
        tt("index", f"{language}.txt")
        tt("index", f"{language}.txt", "--tokenizer", "words", "-o", "other.npz")
        said = tt("keywords", "--reference", "other.npz", code=code).err
        assert ("l'eau and the like" in said) == bool(code)


TREEBANK = "".join(
    f"{n}\t{form}\t{form}\tX\t_\t_\t0\troot\t_\t_\n"
    for n, form in enumerate("I do n't see the king 's ship".split(), 1)
)


def test_a_reference_that_was_cut_into_tokens_differently_is_refused(tt):
    files = {"a.conllu": TREEBANK, "b.conllu": TREEBANK + "9\tnow\tnow\tX\t_\t_\t1\tdep\t_\t_\n"}
    lists = {"tagged.csv": "the,9\nn't,3\n's,4\n", "plain.csv": "the,9\nit's,3\nwell-met,2\n"}
    write_files(".", files | lists | {"c.txt": "It's the ship, and isn't the king's."})
    tt.index(["I don't see the king's ship."])
    for name in *files, "c.txt":
        tt("index", name, "-o", f"{name[0]}.npz")

    def said(*options):
        result = tt("keywords", "-q", *options, code=None)
        assert result.code == bool(result.err)
        return result.err

    message = said("--reference", "a.npz")
    assert "don't, king's and the like are 33.3% of ours" in message
    assert "'s, n't and the like are 25.0% of the reference's" in message
    assert "cut into tokens differently" in said("-i", "a.npz", "--reference", "c.npz")
    assert "cut into tokens differently" in said("--reference", "tagged.csv")
    assert not said("--reference", "c.npz") + said("--reference", "plain.csv")
    assert not said("-i", "b.npz", "--reference", "a.npz")


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("", 2, "--a needs a filter"),
        ("--a doc=0.txt --boundary line", 2, "add --ngram 2"),
        ("--reference list.csv --b doc=1.txt", 2, "keep one"),
        ("--reference list.csv --ngram 2", 2, "do not have 2 words"),
        ("--reference pairs.csv", 2, "do not have 1 word"),
        ("--reference rates.csv", 1, "raw counts and not rates"),
        ("--reference list.csv -o list.csv", 2, "one of the inputs"),
        ("--reference stemmed.npz", 1, "indexed with --stem english"),
        ("--reference texts", 1, "index it first"),
        ("--a doc=0.txt --ngram 3", 1, "lower --ngram"),
        ("--a doc!=x", 1, "no rest"),
        ("--a doc=0.txt --unit writer", 2, "there is no field writer"),
        ("--a doc=0.txt --min-count 9", 0, "is more frequent on side a"),
    ],
)
def test_what_cannot_be_answered_gets_a_remedy(tt, line, code, message):
    tt.index(["a b c", "a d"])
    tt("index", "texts", "--stem", "english", "-o", "stemmed.npz")
    lists = {"list": "a,3\nb,1\n", "pairs": "a b,3\nb c,1\n", "rates": "a,7.5\nb,2.5\n"}
    write_files(".", {f"{name}.csv": text for name, text in lists.items()})
    assert message in tt("keywords", *shlex.split(line), code=code).err


def test_run_saves_the_keywords_of_a_config(tt, tales):
    expected = tt("keywords", "-d", tales, "--a", "folder=war", "--unit", "year:10").out
    Path("termtool.yaml").write_text("keywords: {a: folder=war, unit: 'year:10', output: k.tsv}")
    tt("run", "-d", tales)
    assert Path("k.tsv").read_text() == expected


@pytest.mark.parametrize("seed", range(3))
def test_leaving_hopeless_terms_unread_changes_no_row(tt, seed, monkeypatch):
    monkeypatch.setattr(key_terms, "BLOCK_POSTINGS", 1)  # each term is read by itself
    rng, words = random.Random(seed), [f"w{n}" for n in range(12)]
    texts = {}
    for number in range(12):
        odds = [rng.random() ** 3 + (n + number % 2) % 2 * n / 30 for n in range(len(words))]
        texts[f"{'ab'[number % 2]}/{number}.txt"] = " ".join(rng.choices(words, odds, k=300))
    index = termtool.build_index(write_files("texts", texts), "index.npz")
    for measure in "score", "ll", "log_ratio":
        every, *tops = (
            [(row.term, row.score) for row in termtool.find_keywords(index, "folder=a", (), each)]
            for each in (KeywordOptions(measure=measure, top=top) for top in range(5))
        )
        assert tops == [every[:top] for top in range(1, 5)]
