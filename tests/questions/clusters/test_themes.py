import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from termtool import open_model
from termtool.linalg import kmeans
from termtool.questions.clusters import themes
from termtool.report.groups import group_documents

SIZES = {"farm": 40, "sea": 25, "war": 10}


@pytest.fixture
def planted(tt):
    """Each document's words: some of its folder's, and some that all folders share."""
    rng = random.Random(0)
    texts = {
        f"{topic}/{n:02}.txt": [f"{topic}{rng.randrange(15)}" for _ in range(10)]
        + rng.choices(["the", "of", "and", "by", "1900"], k=8)
        for topic, size in SIZES.items()
        for n in range(size)
    }
    tt.index({name: " ".join(words) for name, words in texts.items()})
    return texts


def naive_units(texts):
    """The terms, and each document's tf-idf vector at length 1."""
    df = Counter(term for words in texts.values() for term in set(words))
    vectors = {
        name: np.array(
            [math.log10(words.count(t) + 1) * math.log10(len(texts) / df[t]) for t in df]
        )
        for name, words in texts.items()
    }
    return list(df), {name: vector / np.linalg.norm(vector) for name, vector in vectors.items()}


def members(rows):
    found = {}
    for row in rows:
        found.setdefault(row["cluster"], []).append(row["doc"])
    return found


def folders(rows):
    return Counter((row["cluster"], row["doc"].split("/")[0]) for row in rows)


@pytest.mark.parametrize("sample", [20, 1_000])
def test_planted_themes_come_back_largest_and_most_typical_first(tt, planted, monkeypatch, sample):
    monkeypatch.setattr(themes, "_SAMPLE", sample)
    monkeypatch.setattr(kmeans, "_BLOCK_CELLS", 16)
    rows = tt.rows("cluster", "--k", 3)
    assert folders(rows) == {(1, "farm"): 40, (2, "sea"): 25, (3, "war"): 10}
    assert rows == sorted(rows, key=lambda row: (row["cluster"], -row["score"], row["doc"]))


@pytest.mark.parametrize("where", [[], ["--where", "folder!=sea"]])
def test_a_score_is_the_cosine_with_the_nearest_mean(tt, planted, where):
    _, units = naive_units({n: w for n, w in planted.items() if not (where and n[0] == "s")})
    rows = tt.rows("cluster", "--k", 5, *where)
    assert sorted(row["doc"] for row in rows) == sorted(units)
    sums = [sum(units[name] for name in names) for names in members(rows).values()]
    for row in rows:
        cosines = [units[row["doc"]] @ each / np.linalg.norm(each) for each in sums]
        assert row["score"] == pytest.approx(max(cosines), abs=2e-6)
        assert row["cluster"] == np.argmax(cosines) + 1


def test_a_summary_gives_the_most_typical_document_and_the_terms_that_set_it_apart(tt, planted):
    terms, units = naive_units(planted)
    found = members(tt.rows("cluster", "--k", 3))
    for row in tt.rows("cluster", "--k", 3, "--summary"):
        names = found[row["cluster"]]
        inside = np.array([units[name] for name in names])
        outside = np.array([units[name] for name in units if name not in names])
        holders = (inside > 0).sum(axis=0)
        scores = (inside.mean(axis=0) - outside.mean(axis=0)) * holders / (holders + 5)
        best = [terms[n] for n in np.argsort(-scores) if terms[n] != "1900"][:10]
        assert (row["size"], row["doc"], row["terms"]) == (len(names), names[0], ", ".join(best))


def test_function_words_name_no_theme(tt):
    tt.index(["it's what we're for, the jobs"] * 2 + ["the militia of the union"] * 2)
    summary = tt.rows("cluster", "--k", 2, "--summary")
    assert {row["terms"] for row in summary} == {"jobs", "militia, union"}


def test_a_large_theme_does_not_swallow_a_small_one():
    """Point 3 is nearer to the long sum of points 0 to 2, but points more as point 4 does."""
    points = kmeans.unit_rows(np.array([[1, 0], [1, 0], [1, 0], [0.6, 0.8], [0, 1]]))
    for form in np.asarray, csr_matrix:
        means, labels = kmeans.settle(form(points), form(points[[0, 4]]))
        assert labels.tolist() == [0, 0, 0, 1, 1]
        assert csr_matrix(means).toarray()[1] == pytest.approx(np.array([1, 3]) / 10**0.5)


def test_the_reports_groups_are_forty_themes(tt, planted):
    tt("tfidf")
    tfidf = open_model("termtool-out/tfidf.npz")
    groups = [sorted(tfidf.columns[n] for n in rows) for rows in group_documents(tfidf).members]
    assert sorted(groups) == sorted(map(sorted, members(tt.rows("cluster", "--k", 40)).values()))


def test_the_seed_decides_and_a_config_may_give_k(tt, planted):
    first, again, other = (tt("cluster", "--k", 9, "--seed", n).out for n in (1, 1, 2))
    Path("termtool.yaml").write_text("cluster: {k: 9, seed: 1}\n")
    assert first == again == tt("cluster").out != other


def test_documents_with_no_word_of_any_theme_are_set_apart(tt):
    tt.index(["loan cash"] * 3 + ["mud reeds"] * 2 + ["", "!"])
    summary = tt.rows("cluster", "--k", 4, "--summary")
    assert [(row["cluster"], row["size"], row["terms"]) for row in summary] == [
        (1, 3, "cash, loan"),
        (2, 2, "mud, reeds"),
        (0, 2, ""),
    ]
    err = tt("cluster", "--k", 4).err
    assert "only 2 clusters" in err and "cluster 0 holds 2 documents" in err


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--k", 3], 1, "--k 3 is more than the 2 documents; lower --k"),
        (["--k", 2], 1, "nothing tells them apart"),
        (["--summary"], 1, "nothing tells them apart"),
    ],
)
def test_what_cannot_be_grouped_gets_a_remedy(tt, arguments, code, message):
    tt.index(["a b", "b a"])
    assert message in tt("cluster", *arguments, code=code).err
