import random
from itertools import combinations

import pytest

from termtool.questions.compare import shared_wording as duplicates
from termtool.questions.compare import shingles as shingling


def shingles(tokens, width):
    runs = (tuple(tokens[n : n + width]) for n in range(len(tokens) - width + 1))
    return {run for run in runs if None not in run}


def naive_pairs(documents, width, threshold):
    sets, found = {name: shingles(tokens, width) for name, tokens in documents.items()}, {}
    for (x, a), (y, b) in combinations(sorted(sets.items()), 2):
        if (both := len(a & b)) and both / min(len(a), len(b)) >= threshold:
            found[x, y] = (both / len(a | b), both / len(a), both / len(b), both)
    return found


def by_pair(rows):
    figures = "jaccard", "a_in_b", "b_in_a", "shared"
    return {(row["doc_a"], row["doc_b"]): tuple(row[name] for name in figures) for row in rows}


def random_documents(tt, seed, words="abc"):
    rng = random.Random(seed)
    documents = {f"{n}.txt": rng.choices(words, k=rng.choice([0, 2, 9, 40])) for n in range(14)}
    documents["copy.txt"] = ["a", *max(documents.values(), key=len)[5:]]
    tt.index({name: " ".join(tokens) for name, tokens in documents.items()})
    return documents


@pytest.mark.parametrize("width", [1, 2, 3, 4, 7, 12, 33])
def test_figures_equal_those_of_plain_sets(tt, monkeypatch, width):
    monkeypatch.setattr(duplicates, "BLOCK_CELLS", 20)
    monkeypatch.setattr(shingling, "_BLOCK_TOKENS", 50)
    documents = random_documents(tt, width)
    for threshold in 0, 0.5:
        rows = tt.rows("duplicates", "--shingle", width, "--threshold", threshold)
        assert by_pair(rows) == naive_pairs(documents, width, threshold) != {}
        larger = [max(row["a_in_b"], row["b_in_a"]) for row in rows]
        assert larger == sorted(larger, reverse=True)


@pytest.mark.parametrize("seed", range(4))
def test_boilerplate_changes_no_figure_and_hides_no_pair_in_silence(tt, seed):
    documents = random_documents(tt, seed, "abcd")
    options = "duplicates", "--max-docs", 3, "--threshold", 0.4
    found, expected = by_pair(tt.rows(*options)), naive_pairs(documents, 3, 0.4)
    assert found and found.items() <= expected.items()
    assert found == expected or "--max-docs" in tt(*options).err


def test_a_shared_footer_does_not_hide_a_real_copy(tt):
    footer = " all rights are reserved by the publisher"
    texts = [" ".join(f"w{n}x{m}" for m in range(8)) + footer for n in range(30)]
    tt.index([*texts, texts[0]])
    assert by_pair(tt.rows("duplicates", "--max-docs", 10)) == {("0.txt", "30.txt"): (1, 1, 1, 13)}


def test_a_pair_needs_only_half_of_the_threshold_outside_the_boilerplate(tt):
    """Of ten words of their own, 0 and 1 share 3, and 2 and 3 share 2. Half of 0.5 asks for 3."""
    own = [[f"w{n}x{m}" for m in range(10)] for n in range(4)]
    own[1][:3], own[3][:2] = own[0][:3], own[2][:2]
    tt.index([" ".join([*words, *"abcdefghij"]) for words in own])
    rows = tt.rows("duplicates", "--shingle", 1, "--max-docs", 3, "--threshold", 0.5)
    assert by_pair(rows) == {("0.txt", "1.txt"): (13 / 27, 13 / 20, 13 / 20, 13)}


def test_many_exact_copies_are_paired_with_the_first(tt):
    tt.index({f"{n:02}.txt": "page not found here" for n in range(20)})
    pairs = by_pair(tt.rows("duplicates", "--max-docs", 10))
    assert pairs == {("00.txt", f"{n:02}.txt"): (1, 1, 1, 2) for n in range(1, 20)}


def test_fifty_thousand_documents_with_a_common_word_stay_sparse(tt):
    tt.index(["\n".join(f"common w{n}" for n in [*range(50_000), 7])], "--split", "line")
    assert "smaller --shingle" in tt("duplicates").err
    for width in 1, 2:
        assert list(by_pair(tt.rows("duplicates", "--shingle", width))) == [
            ("0.txt#50001", "0.txt#8")
        ]


def test_shingles_span_no_gap(tt):
    tt.index(["a b c x d e f", "a b c x d e f g"])
    tt("erase", "~E(x,0)", "-o", "gaps.npz")
    gapped = {"0.txt": [*"abc", None, *"def"], "1.txt": [*"abc", None, *"defg"]}
    assert by_pair(tt.rows("duplicates", "-i", "gaps.npz")) == naive_pairs(gapped, 3, 0.1)
    assert [row["text_a"] for row in tt.rows("duplicates", "-i", "gaps.npz", "--why")] == [
        "a b c",
        "d e f",
    ]


def test_why_gives_the_longest_passages_with_their_lines(tt):
    texts = {"x/a.txt": "one two three\n\nRed, green\nblue gold", "y/skip.txt": "one two three"}
    tt.index({**texts, "z/b.txt": "so\nred green blue gold and\n\n\nONE two three"})
    rows = tt.rows("duplicates", "--why", "--where", "folder!=y")
    assert [[r[k] for k in ("tokens", "line_a", "line_b", "text_a", "text_b")] for r in rows] == [
        [4, 3, 2, "Red, green / blue gold", "red green blue gold"],
        [3, 1, 5, "one two three", "ONE two three"],
    ]
    assert len(tt.rows("duplicates", "--why", "--where", "folder!=y", "--passages", 1)) == 1


def test_the_tales_share_a_proclamation(tt, tales):
    (row,) = tt.rows("duplicates", "-d", tales, "--why", "--passages", 1)
    assert row["tokens"] == 55 and row["text_b"].startswith("Let it be known")


def test_long_documents_take_longer_shingles(tt):
    shared = [f"s{n}" for n in range(20)]
    documents = {f"{d}.txt": shared + [f"w{d}x{n}" for n in range(2_000)] for d in range(2)}
    tt.index({name: " ".join(tokens) for name, tokens in documents.items()})
    assert by_pair(tt.rows("duplicates", "--threshold", 0)) == naive_pairs(documents, 8, 0)


def test_too_many_pairs_are_refused(tt, monkeypatch):
    monkeypatch.setattr(duplicates, "MAX_PAIRS", 5)
    tt.index(["a b c"] * 5)
    result = tt("duplicates", code=1)
    assert "--threshold" in result.err and not result.out


@pytest.mark.parametrize("seed", range(3))
def test_the_top_pairs_are_the_first_of_all_the_pairs(tt, monkeypatch, seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices("abc", k=rng.choice([3, 5, 9]))) for _ in range(8)]
    tt.index(rng.choices(texts, range(1, 9), k=40))
    monkeypatch.setattr(duplicates, "BLOCK_CELLS", 60)
    for boilerplate in [], ["--max-docs", 12]:
        every = tt.rows("duplicates", *boilerplate)
        for top in 1, 2, 5, 150, 9_999:
            assert tt.rows("duplicates", *boilerplate, "--top", top) == every[:top]


@pytest.mark.parametrize("own_word", [False, True])
def test_the_top_pairs_come_from_more_pairs_than_the_limit(tt, monkeypatch, own_word):
    monkeypatch.setattr(duplicates, "MAX_PAIRS", 10)
    texts = {f"{n:02}": [*("abcd", "wxyz")[n % 2], *[f"u{n}"] * own_word] for n in range(30)}
    tt.index({f"{name}.txt": " ".join(words) for name, words in texts.items()})
    figures = (1 / 2, 2 / 3, 2 / 3, 2) if own_word else (1, 1, 1, 2)
    expected = {("00.txt", f"{n:02}.txt"): figures for n in (2, 4, 6)}
    assert by_pair(tt.rows("duplicates", "--top", 3)) == expected


def test_an_empty_selection_has_no_pairs(tt):
    tt.index(["a b c d"] * 2)
    for more in [], ["--why"]:
        assert tt.rows("duplicates", "--where", "doc=@-", *more, stdin="doc\n") == []
