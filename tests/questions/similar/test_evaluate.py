from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from conftest import write_files
from scipy.stats import spearmanr

from termtool.questions.similar.correlation import spearman
from termtool.vectors.model import open_model

PAIRS = [("king", "queen", 8.5), ("ship", "sea", 7), ("fool", "ship", 0.25), ("king", "sea", 1.5)]


def lines(row, head="", mark="."):
    cells = ((a, b, str(rating).replace(".", mark)) for a, b, rating in PAIRS)
    return head + "".join(row.format(*each, n=n, pos="NV"[n % 2]) for n, each in enumerate(cells))


def read(tt, tales, text, *options):
    write_files(".", {"pairs.txt": text})
    rows = tt.rows("evaluate", "pairs.txt", "-d", tales, "--why", *options)
    assert all(row["score"] is not None for row in rows)
    return [(row["word_a"].lower(), row["word_b"].lower(), row["rating"]) for row in rows]


@pytest.mark.parametrize("seed", range(20))
def test_spearman_with_ties_is_scipys(seed):
    x, y = np.random.default_rng(seed).integers(0, 3 + seed**2, (2, 10 + seed))
    assert spearman(x, y) == pytest.approx(spearmanr(x, y).statistic, abs=1e-12)


@pytest.mark.parametrize("model", ["ppmi", "tfidf", "svd"])
def test_each_model_is_scored_over_the_pairs_that_it_covers(tt, tales, model):
    if model == "svd":
        tt("svd", "-i", tales / "ppmi.npz", "--dims", 9, "-o", path := "svd.npz")
        vectors = np.load(path)["vectors"].astype(float)
    else:
        plain = ["--no-adjust"] if model == "ppmi" else []
        tt(model, *plain, "-i", tales / "index.npz", "-o", path := "matrix.npz")
        vectors = scipy.sparse.load_npz(path).toarray().astype(float)
    terms, norms = list(open_model(path).terms), np.linalg.norm(vectors, axis=1)
    random = np.random.default_rng(0)
    (a, b), ratings = random.choice(np.flatnonzero(norms), (2, 80)), random.integers(0, 5, 80)
    b[:5] = a[:5]  # cosines of 1, which tie
    text = "".join(f"{terms[i]} {terms[j]} {r}\n" for i, j, r in zip(a, b, ratings, strict=True))
    Path("set.txt").write_text(text + "king zebra 3\nsea-king ship 4\n")
    scores = (vectors[a] * vectors[b]).sum(axis=1) / norms[a] / norms[b]
    expected = pytest.approx(spearmanr(ratings, scores.round(10)).statistic)
    assert tt.rows("evaluate", "set.txt", "-i", path) == [
        {"dataset": "set", "pairs": 82, "covered": 80, "spearman": expected}
    ]


@pytest.mark.parametrize(
    "text",
    [
        lines("{}\t{}\t{}\n"),
        lines("{},{},{}\r\n", "Word 1,Word 2,Human (mean)\r\n"),
        lines("{} {} {}\r"),
        lines("  {}    {}   {} \n", "word1 word2 score\n"),
        lines("{}, {}, {}\n").upper(),
        lines("{} {}\t{}\n"),
        lines("{} {} {}\n", mark=","),
        lines("{};{};{};;\n;;;;\n", "\ufeffsep=;\nStudy 2;;;;\na;b;Note;;\n", ","),
        lines('"{}","{}","{}"\n', mark=","),
        lines("{}\t{}\t{}\n\n# a b 1\n", '# Rated by 13, "in 2002\n# Word 1\tWord 2\tMean\n'),
        lines("{} {} {}\n", "Ratings from study 2\n\n"),
        lines("{},{},{}\n", "Ratings from study 2\nfirst,second,rating\n"),
        lines("{}\t{}\t{}\n", "a\tb\tc\n").encode("utf-16"),
        lines("{}\t{}\t{pos}\t{}\t4.1\n", "word1\tword2\tPOS\tSimLex999\tconc(w1)\n"),
        lines("{}\t{}\t{pos}\t{}\tNONE\n"),
        lines("{pos}\t{}\t{}\t{}\n"),
        lines("{},{},{},9,8\n", "Word 1,Word 2,Human (mean),1,2\n"),
        lines("{n},{},{},{}\n", ",word1,word2,similarity\n"),
        lines("{},{},{}\n", "0,1,2\n"),
        lines('"{n}" "{}" "{}" {}\n', '"a" "b" "score"\n'),
        lines("{2}\t{0}\t{1}\n", "score\ta\tb\n"),
        lines("{},{},{}\n", "a,b,score,note\n").replace("7", "7,unsure"),
    ],
)
def test_files_as_people_save_them(tt, tales, text):
    assert read(tt, tales, text) == PAIRS


def test_a_guess_among_columns_is_told_and_can_be_overruled(tt, tales):
    text = lines("{},{},{n},{}\n", "a,b,Item,Mean Rating\n")
    assert read(tt, tales, text, "--rating-field", "mean rating") == PAIRS
    assert read(tt, tales, text, "--rating-field", 4) == PAIRS
    assert "column 3 (Item); --rating-field" in tt("evaluate", "pairs.txt", "-d", tales).err
    refusal = tt("evaluate", "pairs.txt", "-d", tales, "--rating-field", "sd", code=1)
    assert "choose from Item, Mean Rating" in refusal.err


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no rows"),
        ("king queen\nship sea\n", "no word pairs"),
        ("king 0.1 0.2\nship 0.3 0.4\n", "no word pairs"),
        (lines("{},{},{}\n") + "king,fool\n", "line 5"),
        (lines("{},{},{}\n") + "king,,3\n", "line 5"),
        (lines("{},{},{}\n") + "king,fool,high\n", "line 5: 'high' is not a number"),
        (lines("{},{},{}\n") + "king,fool,3,5\n", "line 5: 4 cells"),
        (lines("{},{},{}\n", "a,b,score\n", ","), "line 2: 4 cells"),
        (lines("{},{},{}\n", mark=","), "line 1: 4 cells"),
        (lines("{} {} {}\n", "WordSim has 353 pairs\n"), "line 1: 4 cells"),
        (lines("{} {} {}\n", "# note\nking fool NA\n"), "line 2"),
        (lines("{} {} {}\n", "king fool 3.x\n"), "line 1"),
        (lines("{},{},{}\n", "a,b,score\nking,fool,#DIV/0!\n"), "line 2"),
        (lines("{} {} {}\n") + "old king fool 3\n", "line 5"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tt, tales, text, cause):
    Path("pairs.csv").write_text(text)
    result = tt("evaluate", "pairs.csv", "-d", tales, code=1)
    assert cause in result.err and not result.out


@pytest.mark.parametrize("head", ["a,b,score\nking,fool,\n", "a,b,score\nking,fool,about 3\n"])
def test_a_first_pair_without_a_rating_is_not_dropped_silently(tt, tales, head):
    Path("pairs.csv").write_text(lines("{},{},{}\n", head))
    assert "line 2 has no rating" in tt("evaluate", "pairs.csv", "-d", tales).err
    Path("pairs.csv").write_text(lines("{},{},{}\n", "Ratings\na,b,score\n"))
    assert not tt("evaluate", "pairs.csv", "-d", tales).err


def test_why_gives_lines_and_missing_words(tt):
    tt.index(["the kings run", "the queens run", "the fool"], "--stem", "english")
    tt("tfidf")
    Path("p.tsv").write_text("a\tb\tc\nKing\trunning\t3\n\nthe\tfool\t2\nice cream\tzebra\t1\n")
    rows = tt.rows("evaluate", "p.tsv", "--model", "tfidf", "--why")
    assert [(row["line"], row["score"], row["missing"]) for row in rows] == [
        (2, pytest.approx(0.5**0.5), None),
        (4, None, "the"),
        (5, None, "ice cream, zebra"),
    ]


def test_no_correlation_is_empty_and_explained(tt, tales):
    write_files(".", {"a/p.txt": "x1 y1 1\nx2 y2 2\n", "b/p.txt": "king sea 1\nking ship 1\n"})
    result = tt("evaluate", "a/p.txt", "b/p.txt", "-d", tales, "--no-header")
    assert result.out == "a/p.txt\t2\t0\t\nb/p.txt\t2\t2\t\n"
    assert "most pairs lack a vector" in result.err and "differ in rating" in result.err
