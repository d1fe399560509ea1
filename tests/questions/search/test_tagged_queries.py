"""A query is typed as the text was written, though a tagger has cut and labelled the tokens."""

import pytest
from conftest import write_files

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


def test_chinese_is_found_as_in_plain_text_however_a_tagger_has_cut_it(tt):
    cuts = ["中国 政府 发表 声明", "中国政府 同意", "国王 给了 骑士", "国 王给 了 马", "天气 很 好"]
    tt.index([cut.replace(" ", "") for cut in cuts], "-o", "plain.npz")
    tagged = (" ".join(f"{word}+/{word}" for word in cut.split()) for cut in cuts)
    write_files("zh", {f"{n}.conllu": conllu(text) for n, text in enumerate(tagged)})
    tt("index", "zh")

    def found(query, *options):
        return [int(row["doc"][0]) for row in tt.rows("search", query, *options)]

    for query, best in ("中国政府", {0, 1}), ("政府", {0, 1}), ("国王给了", {2, 3}), ("骑", {2}):
        assert set(found(query)) == set(found(query, "-i", "plain.npz"))
        assert set(found(query)[: len(best)]) == best
        assert found(query, "--passages")[0] in best
    assert found("政府", "--exact") == [0]
