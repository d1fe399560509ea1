import pytest
from naive_lexicon import as_text, count_ngrams, near, random_documents

from termtool.questions.counts import frequency_list, ngram_counts, ngrams


def expected_rows(documents, n):
    counts, docs = count_ngrams(documents, n)
    ranked = sorted(counts, key=lambda term: (-counts[term], term))
    return [(term, counts[term], docs[term]) for term in ranked]


def listed(tt, *options):
    return [tuple(row.values()) for row in tt.rows("terms", *options)]


@pytest.fixture
def tiny_batches(monkeypatch):
    """Piles are then dealt again and again, and one n-gram can overflow a batch."""
    monkeypatch.setattr(ngrams, "_SMALLEST_BATCH", 12)
    monkeypatch.setattr(ngrams, "_LARGEST_BATCH", 12)
    monkeypatch.setattr(frequency_list, "_FILED_COUNTS", 3)
    monkeypatch.setattr(frequency_list, "_PAGE", 5)
    monkeypatch.setattr(ngram_counts, "_PIECE", 7)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("small", [False, True])
def test_ngrams_equal_their_naive_twin(tt, request, seed, small):
    if small:
        request.getfixturevalue("tiny_batches")
    documents, n = random_documents(seed), 2 + seed % 3
    tt.index([*map(as_text, documents), ""])
    expected = expected_rows(documents, n)
    assert listed(tt, "--ngram", n, "--top", 0, "--jobs", 1 + seed % 2) == expected
    assert listed(tt, "--ngram", n, "--top", 9, "--jobs", 2) == expected[:9]
    floors = "--min-count", 3, "--min-docs", 2, "--stop-words", "W1"
    assert (
        listed(tt, "--ngram", n, "--top", 4, *floors)
        == [
            (term, count, docs)
            for term, count, docs in expected
            if count >= 3 and docs >= 2 and "w1" not in (term[:2], term[-2:])
        ][:4]
    )


@pytest.mark.parametrize("n", [1, 2, 3])
def test_only_what_is_kept_and_selected_counts(tt, tiny_batches, n):
    documents = random_documents(n)
    tt.index(list(map(as_text, documents)))
    expected = expected_rows([near(document, "w2", 2) for document in documents[1:]], n)
    options = "--ngram", n, "--top", 0, "--where", "doc!=0.txt"
    assert expected and listed(tt, "--in", "E(w2,2)", *options) == expected
    tt("erase", "E(w2,2)", "-o", "gaps.npz")
    assert listed(tt, "-i", "gaps.npz", *options) == expected


def test_a_stop_word_may_stand_inside_an_ngram_and_a_name_may_not(tt):
    tt.index(["the secretary of state of Ohio said"])
    terms = [row[0] for row in listed(tt, "--ngram", 3, "--stop-list", "english")]
    assert terms == ["secretary of state", "state of ohio"]
    assert "ohio" not in tt("terms", "--ngram", 3, "--no-names").out


def test_one_ngram_may_be_too_frequent_for_a_batch(tt, tiny_batches):
    tt.index(["no " * 30 + "yes", "yes", "no " * 20])
    assert listed(tt, "--ngram", 2) == [("no no", 48, 2), ("no yes", 1, 1)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [("", "ab bc cd"), ("--boundary line", "ab cd de"), ("--boundary document", "ab bc cd de")],
)
def test_an_ngram_crosses_everything_but_the_boundary(tt, options, expected):
    tt.index(["a b\nc d! E", "f"])
    rows = listed(tt, "--ngram", 2, *options.split())
    assert [row[0].replace(" ", "") for row in rows] == expected.split()


@pytest.mark.parametrize("top", [0, 5])
def test_runs_longer_than_any_sentence_give_a_note(tt, top):
    tt.index(["a b! c d"])
    result = tt("terms", "--ngram", 5, "--top", top, "--no-header")
    assert not result.out and "lower --ngram" in result.err
