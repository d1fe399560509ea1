import math
import random
from collections import Counter, defaultdict
from statistics import harmonic_mean, linear_regression

import pytest
from pytest import approx

from termtool.questions.compare import side_vectors

SIDES = "--a", "folder=a", "--b", "folder=b"


def index_sides(tt, a, b, *options):
    parts = {"a": a, "b": b, "other": [["w0", "w1", "w2"] * 9]}
    texts = {f"{s}/{n}.txt": " ".join(d) for s, docs in parts.items() for n, d in enumerate(docs)}
    tt.index(texts, *options)


def random_sides(seed):
    rng, words = random.Random(seed), [f"w{n}" for n in range(25)]
    odds = [1 / (n + 1) for n in range(25)]
    a, b = ([rng.choices(words, odds, k=60) for _ in range(docs)] for docs in (4, 6))
    return [*a, ["w1", "only"] * 3], b


def counted(documents):
    return Counter(w for d in documents for w in d), Counter(w for d in documents for w in set(d))


def naive_ppmi(documents, vocabulary, window=4):
    """The vectors, and the document of each pair."""
    pairs = defaultdict(list)
    for number, tokens in enumerate(documents):
        for i, w in enumerate(tokens):
            for j, c in enumerate(tokens):
                if 0 < abs(i - j) <= window and {w, c} <= vocabulary:
                    pairs[w, c].append(number)
    sums, vectors = (
        Counter(w for (w, _), found in pairs.items() for _ in found),
        defaultdict(Counter),
    )
    smoothed = sum(n**0.75 for n in sums.values())
    for (w, c), found in pairs.items():
        vectors[w][c] = max(0, math.log2(len(found) / sums[w] / (sums[c] ** 0.75 / smoothed)))
    return vectors, pairs


def cosine(u, v):
    return sum(u[c] * v[c] for c in u) / (math.hypot(*u.values()) * math.hypot(*v.values()) or 1)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(side_vectors, "_BLOCK_CELLS", 100)


@pytest.mark.parametrize("seed", range(3))
def test_meaning_equals_its_naive_twin(tt, seed):
    parts = random_sides(seed)
    index_sides(tt, *parts)
    (count_a, docs_a), (count_b, docs_b) = map(counted, parts)
    vocabulary = {w for w in count_a if min(count_a[w], count_b[w]) >= 4}
    u, v = (naive_ppmi(part, vocabulary, 2)[0] for part in parts)
    cosines = {w: cosine(u[w], v[w]) for w in vocabulary if min(docs_a[w], docs_b[w]) >= 4}
    x = {w: math.log(harmonic_mean([count_a[w], count_b[w]])) for w in cosines}
    slope, intercept = linear_regression(list(x.values()), list(cosines.values()))
    scores = {w: intercept + slope * x[w] - cosines[w] for w in cosines}
    rows = tt.rows("contrast", *SIDES, "--min-count", 4, "--min-docs", 4, "--window", 2, "--top", 0)
    assert [r["term"] for r in rows] == sorted(
        (w for w in scores if scores[w] > 0), key=scores.get, reverse=True
    )
    for row in rows:
        w = row["term"]
        expected = [scores[w], cosines[w], count_a[w], count_b[w], docs_a[w], docs_b[w]]
        assert list(row.values())[1:7] == approx(expected)


def test_swapped_words_fill_the_top(tt):
    rng = random.Random(0)

    def document(swaps):
        topic = rng.choices(range(6), range(1, 7))[0]
        words = (f"t{topic}w{n}" for n in rng.choices(range(6), range(1, 7), k=30))
        return [swaps.get(word, word) for word in words]

    swaps = {"t5w5": "t3w2", "t3w2": "t5w5", "t2w4": "t4w1", "t4w1": "t2w4"}
    index_sides(tt, [document({}) for _ in range(150)], [document(swaps) for _ in range(150)])
    rows = tt.rows("contrast", *SIDES, "--top", 4)
    assert {row["term"] for row in rows} == set(swaps)
    for row in rows:
        assert {word[:2] for word in row["contexts_a"].split()} == {row["term"][:2]}


@pytest.mark.parametrize("seed", range(3))
def test_one_word_equals_its_naive_twin(tt, seed):
    parts = random_sides(seed)
    index_sides(tt, *parts)
    frequencies, expected = list(map(counted, parts)), {}
    vocabulary = {w for w, n in counted(parts[0] + parts[1])[0].items() if n >= 3}
    models = [naive_ppmi(part, vocabulary) for part in parts]
    for t in vocabulary:
        collocate = [(v["w1"][t], len(p["w1", t]), len(set(p["w1", t]))) for v, p in models]
        neighbour = [
            (cosine(v["w1"], v[t]) * (t != "w1"), counts[t], docs[t])
            for (v, _), (counts, docs) in zip(models, frequencies, strict=True)
        ]
        for kind, (a, b) in ("collocate", collocate), ("neighbour", neighbour):
            in_a, in_b = (count >= 3 and docs >= 2 for _, count, docs in (a, b))
            low, high = sorted([a[0], b[0]])
            figures = [figure for pair in zip(a, b, strict=True) for figure in pair]
            if in_a and in_b and low >= high / 2 > 0:
                expected[kind, "both", t] = approx([low, *figures])
            elif high > low and (in_a if a[0] > b[0] else in_b):
                expected[kind, "a" if a[0] > b[0] else "b", t] = approx([high - low, *figures])
    rows = [
        list(r.values()) for r in tt.rows("contrast", "W1", *SIDES, "--min-docs", 2, "--top", 0)
    ]
    assert {tuple(row[:3]): row[3:] for row in rows} == expected
    assert {side for _, side, _ in expected} == {"a", "b", "both"}


def test_why_cites_each_side(tt):
    index_sides(tt, [["x\nriver", "banks\ny"]], [["z\n\nbank", "loans"]], "--stem", "english")
    rows = tt.rows("contrast", "banking", *SIDES, "--min-count", 1, "--why")
    sources = {r["term"]: (r["source_a"], r["source_b"]) for r in rows if r["kind"] == "collocate"}
    assert sources["river"] == ("a/0.txt:2: river banks", None)
    assert sources["loan"] == (None, "b/0.txt:3: bank loans")


def test_equal_sides_differ_in_nothing(tt):
    documents = random_sides(0)[1]
    index_sides(tt, documents, documents)
    for line in ["contrast", "--min-count", 3], ["keywords"]:
        result = tt(*line, *SIDES, "--no-header")
        assert not result.out and "note: no " in result.err


@pytest.mark.parametrize("line", ["keywords", "contrast --min-count 8", "contrast watch"])
def test_with_no_b_the_other_part_is_the_rest_of_the_selection(tt, tales, line):
    line = *line.split(), "-d", tales, "--where", "folder!=war", "--a", "folder=court"
    assert tt.rows(*line) == tt.rows(*line, "--b", "folder=voyage") != []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--b", "folder=war"], 2, "--a needs a filter"),
        (["--a", "folder=war", "--b", "year>1600"], 1, "both select 7 documents"),
        (["--a", "year>3000", "--b", "folder=court"], 1, "--a is empty"),
        (["--a", "folder=war", "--b", "folder=court", "--where", "folder=war"], 1, "--b is empty"),
        (["--a", "folder=war", "--b", "folder=court", "--min-count", 900], 1, "too few words"),
        (["chancellor", "--a", "folder=court", "--b", "folder=war"], 1, "with folder=war"),
        (["--a", "folder=war", "--b", "folder=court", "--why"], 2, "goes with a WORD"),
    ],
)
def test_refusals_name_the_cause(tt, tales, arguments, code, message):
    assert message in tt("contrast", "-d", tales, *arguments, code=code).err


def test_a_boundary_ends_the_contexts_of_a_word_and_numbers_can_be_left_out(tt):
    text = "the king sleeps 9, all hail. Go home now and rest well tonight good folk. " * 3
    tt.index({"a/0.txt": text, "b/0.txt": "a king eats. Be off with you at once. " * 3})

    def collocates(*options):
        rows = tt.rows("contrast", "king", "--a", "folder=a", "--top", 0, *options)
        return {row["term"] for row in rows if row["kind"] == "collocate" and row["side"] == "a"}

    assert collocates("--boundary", "sentence") == {"the", "sleeps", "9", "all", "hail"}
    assert collocates("--boundary", "punctuation", "--no-numbers") == {"the", "sleeps"}
