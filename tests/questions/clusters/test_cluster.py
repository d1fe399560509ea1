import math
import random
import shlex
from collections import Counter
from itertools import product
from pathlib import Path

import naive_covering as naive
import numpy as np
import pytest
from conftest import SAMPLES
from naive_erasers import keeps, random_eraser

from termtool import Index, UsageError, cluster_by_relations, cluster_senses
from termtool.linalg.kmeans import spherical_kmeans, unit_rows
from termtool.questions.clusters import local_vectors, senses
from termtool.questions.clusters.covering import find_centres

pytestmark = pytest.mark.filterwarnings("ignore::termtool.TermtoolWarning")

GEORGE = ["--relation", "E(george,1) >= E(bush,0)"]
KATE = ["--relation", "E(kate,1) >= E(bush,0)"]
TOPICS = {
    "money": "loan cash credit teller deposit vault mortgage cheque".split(),
    "river": "reeds water mud heron willow stream fishing otter".split(),
    "plane": "wing turn pilot steep runway cockpit rudder glider".split(),
}


def grouped(rows):
    """The stems of each cluster's documents."""
    groups = {}
    for row in rows:
        groups.setdefault(row["cluster"], []).append(Path(row["doc"]).stem)
    return groups


@pytest.fixture
def banks(tt):
    """Three senses of bank in 30, 20 and 10 documents, among words that all of them share."""
    rng, texts = random.Random(0), {}
    for (topic, words), size in zip(TOPICS.items(), (30, 20, 10), strict=True):
        for n in range(size):
            tokens = rng.choices(words, k=8) + rng.choices("the of a and by".split(), k=6)
            rng.shuffle(tokens)
            texts[f"{topic}/{n}.txt"] = " ".join([*tokens[:7], "bank", *tokens[7:]])
    tt.index({**texts, "other/0.txt": "the otter and the pilot"})


def topics(rows):
    return Counter((row["cluster"], row["doc"].split("/")[0]) for row in rows)


def test_george_and_kate(tt):
    tt("index", SAMPLES / "bush")
    assert grouped(tt.rows("cluster", *GEORGE, *KATE)) == {
        "1": ["george-1", "george-2", "george-3"],
        "2": ["kate-1", "kate-2", "kate-3"],
        "none": ["both", "garden"],
        "vacuous": ["weather"],
    }
    summary = tt.rows("cluster", *GEORGE, "--relation", "E(bush,1) <= E(kate,2)", "--summary")
    assert [(row["cluster"], row["size"], row["relations"]) for row in summary] == [
        ("1", 3, "'E(george,1) >= E(bush,0)'"),
        ("2", 3, "'E(kate,2) >= E(bush,1)'"),
        ("none", 2, ""),
        ("vacuous", 1, ""),
    ]
    assert summary[2]["passage"] == "both.txt:5: because somebody recognised a song by Kate Bush."
    assert summary[3]["passage"] is None


@pytest.mark.parametrize("seed", range(6))
def test_classes_equal_their_definition(seed):
    rng = random.Random(seed)
    index, documents = naive.random_corpus(rng, gaps=seed % 2, part=seed % 3 == 0)
    for count in 1, 2, 11:  # 11 relations need two bytes of pattern
        sides = [random_eraser(rng, naive.WORDS, 1, prefixes=True) for _ in range(2 * count)]
        pairs, expected = list(zip(sides[::2], sides[1::2], strict=True)), {}
        for name, tokens in documents.items():
            alive = [p for p, token in enumerate(tokens) if token]
            sets = [(keeps(a, tokens, alive), keeps(b, tokens, alive)) for a, b in pairs]
            held = "+".join(str(n) for n, (a, b) in enumerate(sets, 1) if b and a >= b)
            expected[name] = held or ("none" if any(b for _, b in sets) else "vacuous")
        found = [(member.doc, member.cluster) for member in cluster_by_relations(index, pairs)]
        assert sorted(found) == sorted(expected.items())


def test_a_config_names_erasers_and_yields_to_the_command_line(tt):
    tt("index", SAMPLES / "bush")
    Path("termtool.yaml").write_text(
        "erasers:\n  singer: E(kate,1)\ncluster:\n  relation: ['singer >= E(bush,0)']\n"
    )
    assert grouped(tt.rows("run"))["1"] == ["kate-1", "kate-2", "kate-3"]
    assert list(grouped(tt.rows("cluster", "bush", "--k", 3))) == [1, 2, 3]


def test_a_relation_keeps_inside_its_boundary(tt):
    tt.index(["Ask George. Bush is out.", "Ask George Bush."])
    assert grouped(tt.rows("cluster", *GEORGE)) == {"1": ["0", "1"]}
    assert grouped(tt.rows("cluster", *GEORGE, "--boundary", "sentence")) == {
        "1": ["1"],
        "none": ["0"],
    }
    assert "goes with --relation" in tt("cluster", "bush", "--boundary", "line", code=2).err


def test_a_relation_that_never_holds_is_explained(tt):
    tt("index", SAMPLES / "bush")
    err = tt("cluster", "--relation", "E(goerge,1) >= E(bush,0)").err
    assert "did you mean george" in err and "no relation holds" in err


def test_term_vectors_equal_a_dense_svd():
    index, documents = naive.random_corpus(random.Random(1), gaps=True, part=True)
    terms, vectors = local_vectors.local_vectors(index, find_centres(index, "a"), 0)
    seen = Counter(token for tokens in documents.values() for token in tokens if token)
    words = sorted(word for word in seen if seen[word] >= 2)
    assert [index.terms[term] for term in terms] == words
    counts = np.zeros((len(words), len(words)))
    for tokens in documents.values():
        for (p, a), (q, b) in product(enumerate(tokens), repeat=2):
            if 1 <= abs(p - q) <= 5 and a in words and b in words:
                counts[words.index(a), words.index(b)] += 1
    contexts = counts.sum(axis=0) ** 0.75
    ratios = counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum())
    u, s, _ = np.linalg.svd(np.log2(np.maximum(ratios, 1)))
    expected = u * np.sqrt(s)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert vectors @ vectors.T == pytest.approx(expected @ expected.T, abs=2e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_document_weighs_its_terms_by_idf_over_covering_width(seed):
    index, documents = naive.random_corpus(random.Random(seed), gaps=seed % 2, part=seed > 1)
    centres, size = find_centres(index, "a"), len(index.terms)
    terms = np.flatnonzero(index.term_docs)
    rarity = senses.rarities(index, centres)[terms]
    blocks = senses.document_vectors(index, centres, terms, np.eye(size)[terms], rarity)
    for name, row in zip(
        index.documents.take(centres.documents), np.vstack([*blocks]), strict=True
    ):
        expected = np.zeros(size)
        for term, width in naive.covering(documents[name], "a").items():
            if (df := sum(term in tokens for tokens in documents.values())) >= 2:
                expected[index.terms.find(term)] = math.log(len(documents) / df) / width
        assert row == pytest.approx(expected / (np.linalg.norm(expected) or 1), abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_kmeans_finds_the_best_of_all_partitions(seed):
    random = np.random.default_rng(seed)
    points = unit_rows(random.normal(size=(8, 3)) + np.repeat([[1.5], [-1.5]], 4, axis=0))
    best = max(
        sum(np.linalg.norm(points[np.array(sides) == side].sum(axis=0)) for side in (0, 1))
        for sides in product((0, 1), repeat=8)
    )
    assert (points @ spherical_kmeans(points, 2, random).T).max(axis=1).sum() == pytest.approx(best)


def test_planted_senses_come_back_largest_and_most_typical_first(tt, banks):
    for seed in range(3):
        rows = tt.rows("cluster", "bank", "--k", 3, "--seed", seed)
        assert topics(rows) == {(1, "money"): 30, (2, "river"): 20, (3, "plane"): 10}
        assert rows == sorted(rows, key=lambda row: (row["cluster"], -row["score"]))
    rows = tt.rows("cluster", "ban*", "--where", "folder!=money")
    assert topics(rows) == {(1, "river"): 20, (2, "plane"): 10}


def test_documents_past_the_samples_join_the_nearest_cluster(tt, banks, monkeypatch):
    monkeypatch.setattr(senses, "MAX_FITTED_DOCUMENTS", 30)
    monkeypatch.setattr(local_vectors, "MAX_SAMPLE_TOKENS", 500)
    rows = tt.rows("cluster", "bank", "--k", 3)
    assert topics(rows) == {(1, "money"): 30, (2, "river"): 20, (3, "plane"): 10}


def test_the_seed_decides_and_nothing_else(tt, banks):
    first, again, other = (tt("cluster", "bank", "--k", 9, "--seed", n).out for n in (1, 1, 2))
    assert first == again != other


def test_a_summary_names_each_sense_by_a_relation_that_pastes(tt, banks):
    members = tt.rows("cluster", "bank", "--k", 3)
    summary = tt.rows("cluster", "bank", "--k", 3, "--summary")
    assert [row["size"] for row in summary] == [30, 20, 10]
    for row, (topic, words) in zip(summary, TOPICS.items(), strict=True):
        assert row["relations"].removeprefix("'E(").partition(",")[0] in words
        typical = next(member for member in members if member["cluster"] == row["cluster"])
        assert row["passage"].startswith(f"{typical['doc']}:1: ") and "bank" in row["passage"]
        pasted = ["compare-erasers", *shlex.split(row["relations"]), "--where", f"folder={topic}"]
        assert tt.rows(*pasted)[0]["a_ge_b_holds"] > row["size"] / 2


def test_documents_with_nothing_to_go_by_are_set_apart(tt):
    tt.index(["bank loan cash"] * 3 + ["bank mud reeds"] * 2 + ["bank", "bank unheard", ""])
    assert grouped(tt.rows("cluster", "bank")) == {1: ["0", "1", "2"], 2: ["3", "4"], 0: ["5", "6"]}
    err = tt("cluster", "bank", "--k", 4, "--summary").err
    assert "only 2 clusters" in err and "cluster 0 holds 2 documents" in err


@pytest.mark.parametrize("texts", [["bank"] * 3, ["bank x", "bank y"], ["bank x y"] * 3])
def test_no_context_at_all_is_refused(tt, texts):
    tt.index(texts)
    assert "index more text" in tt("cluster", "bank", code=1).err


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["bush", "--k", 9], 1, "--k 9 is more than the 8 documents with bush; lower --k"),
        (["bush", "--k", 101], 2, "the limit of 100"),
        (["bush", "--k", 0], 2, "--k"),
        (["bush", "--seed", -1], 2, "--seed"),
        (["bush", *KATE], 2, "either a WORD or --relation"),
        (KATE[1:], 2, "put --relation before it"),
        ([*KATE, "--k", 2], 2, "does not go with --relation"),
        (["--relation", "E(kate,1)"], 2, "'>=' or '<='"),
        (["--relation", "E(kate,1) > E(bush,0)"], 2, "'>=' or '<='"),
        (KATE * 101, 2, "1 to 100 relations"),
    ],
)
def test_bad_options_get_a_remedy(tt, arguments, code, message):
    tt("index", SAMPLES / "bush")
    result = tt("cluster", *arguments, code=code)
    assert message in result.err and not result.out


def test_a_bare_cluster_finds_themes_even_under_a_config_that_asks_for_passages(tt, banks):
    Path("termtool.yaml").write_text("cluster:\n  passages: true\n")
    assert tt("cluster").out == tt("cluster", "--k", 5).out != ""


def test_the_api_checks_its_arguments_too(banks):
    with pytest.raises(UsageError, match="--k runs from 1"):
        cluster_senses(Index("termtool-out/index.npz"), "bank", k=0)
