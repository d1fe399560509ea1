"""Heads and features, from CoNLL-U into every kind of index."""

import random
from pathlib import Path

import indexed
import numpy as np
import pytest

import termtool
from termtool.index.heads import NO_HEAD, heads_of


def row(number, form, head, feats="_"):
    return f"{number}\t{form}\t_\tX\t_\t{feats}\t{head}\tdep\t_\t_\n"


def treebank(chance):
    """A file in which no word occurs twice, and each word's head, if that is a word."""
    text, arcs = "", {}
    for sentence in range(12):
        text += f"# newdoc id = d{sentence}\n" * (sentence % 4 == 0)
        size = chance.randint(2, 9)
        forms = [chance.choice([f"w{sentence}x{n}"] * 3 + ["%"]) for n in range(size)]
        order = chance.sample(range(size), size)
        heads = {word: chance.choice(order[:rank]) for rank, word in enumerate(order) if rank}
        for n, form in enumerate(forms):
            if n == 0 and chance.random() < 0.5:
                text += row("1-2", chance.choice(["du", forms[0] + forms[1]]), "_")
            text += row(n + 1, form, heads.get(n, -1) + 1)
            text += row(f"{n + 1}.1", "elided", "_") * (chance.random() < 0.2)
        arcs |= {forms[n]: forms[head] for n, head in heads.items()}
        text += "\n"
    return text, {word: head for word, head in arcs.items() if "%" not in (word, head)}


def arcs_of(index):
    positions = index.extent().positions()
    pairs = zip(positions, heads_of(index, positions), strict=True)
    word = [index.terms[term] if term >= 0 else None for term in index.tokens[:]]
    return {word[position]: word[head] for position, head in pairs if head != NO_HEAD}


def within(arcs, documents):
    return {w: h for w, h in arcs.items() if any({w, h} <= set(each) for each in documents)}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options", [[], ["--compact"], ["--split", "4"], ["--exclude", r"w\d+x2"]], ids=str
)
def test_heads_are_those_of_the_file(tt, seed, options):
    text, arcs = treebank(random.Random(seed))
    tt.index({"0.txt": "plain words", "1.conllu": text, "2.txt": "and more"}, *options)
    documents = [each.split() for each in indexed.texts().values()]
    assert arcs_of(termtool.Index(indexed.PATH)) == within(arcs, documents) != {}


def test_heads_of_a_selection_and_of_an_erased_index(tt):
    text, arcs = treebank(random.Random(0))
    tt.index({"a.conllu": text})
    words = indexed.texts()["a.conllu#d4"].split()
    assert arcs_of(termtool.Index(indexed.PATH).where("doc=*d4")) == within(arcs, [words])
    tt("erase", "~E(*x1,0)", "--where", "doc=*d4", "-o", "e.npz")
    kept = [word for word in words if not word.endswith("x1")]
    assert arcs_of(termtool.Index("e.npz")) == within(arcs, [kept]) != within(arcs, [words])


@pytest.mark.parametrize("head", ["3", "2", "x", "-1", "1.5"])
def test_a_broken_head_is_named_with_its_line(tt, head):
    Path("a.conllu").write_text("# text = a b\n" + row(1, "a", 0) + row(2, "b", head))
    assert f"line 3 has the HEAD {head}" in tt("index", "a.conllu", code=1).err


def test_features_are_a_layer_and_a_column_of_blanks_is_no_heads(tt):
    tt.index({"a.conllu": row(1, "it", "_") + row(2, "was", "_", "Mood=Ind|Tense=Past")})
    index = termtool.Index(indexed.PATH).on_layer("feats")
    assert [index.terms[term] for term in index.tokens] == ["_", "Mood=Ind|Tense=Past"]
    with pytest.raises(termtool.DataError, match="build it again"):
        heads_of(index, np.arange(2))
