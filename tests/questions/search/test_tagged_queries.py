"""A query is typed as the text was written, though a tagger has cut and labelled the tokens."""

import pytest

# Each token is its form and its lemma. A + joins it to the next with no space.
DOCUMENTS = {
    "a": "We/we can+/can not/not say/say",
    "b": "They/they can+/can not/not pay/pay" + " taxes/tax" * 12,
    "c": "I/I cannot/cannot pay/pay TAXES/taxes",
    "d": "I/I do+/do n't/not know/know",
}


def conllu(text):
    lines = []
    for number, token in enumerate(text.split(), 1):
        form, lemma = token.split("/")
        space = "SpaceAfter=No" if form.endswith("+") else "_"
        lines.append("\t".join([str(number), form.rstrip("+"), lemma, "X", *"_____", space]))
    return "\n".join(lines) + "\n\n"


@pytest.fixture(autouse=True)
def tagged(tt):
    tt.index({f"{name}.conllu": conllu(text) for name, text in DOCUMENTS.items()})


@pytest.mark.parametrize("way", [[], ["--passages"], ["--passages", "--layer", "lemma"]])
def test_search_reads_a_word_as_the_index_has_mostly_cut_it(tt, way):
    for typed, cut, first in ("Don't", "do n't", "d"), ("cannot say", "can not say", "a"):
        found, expected = (tt.rows("search", query, *way) for query in (typed, cut))
        assert found[0]["doc"] == f"{first}.conllu"
        assert [row["score"] for row in found] == [row["score"] for row in expected]
        assert not tt("search", typed, *way).err


@pytest.mark.parametrize("command", ["cluster", "relations"])
def test_a_centre_is_one_token_and_the_rest_is_accounted_for(tt, command):
    def said(word):
        return tt(command, word, "--passages", code=None).err

    assert "has don't as several tokens (do n't)" in said("don't")
    assert "has cannot as several tokens (can not)" in said("cannot")
    assert "token" not in said("N’t")
