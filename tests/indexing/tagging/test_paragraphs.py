"""What the tagger is shown, and the way back to the source. These need no spaCy."""

import random

import numpy as np

from termtool.indexing.tagging.mending import Reading, mended_lemmas
from termtool.indexing.tagging.paragraphs import LONGEST, paragraphs_of
from termtool.tokens.cleaning import cleaned


def shown(text, masked=None, by_line=False):
    return [each.text for each in paragraphs_of(text.encode(), (masked or text).encode(), by_line)]


def test_wrapped_lines_are_joined_and_other_lines_are_paragraphs():
    assert shown("It’s  a\nfine\tday.\n \nNo\n\u2029end\n\n\n") == ["It's a fine day.", "No", "end"]
    assert shown("one\ntwo", by_line=True) == ["one", "two"]
    assert shown("Title\n" + "word " * 50) == ["Title", " ".join(["word"] * 50)]


def test_an_excluded_line_ends_no_paragraph():
    assert shown("the old\npage 2\nman", "the old\n      \nman") == ["the old man"]


def test_a_word_that_is_joined_across_a_page_ends_no_paragraph():
    text = "the coun-\n\ncil met\nto-\nday"
    assert shown(text, cleaned(text, ["hyphens"]), by_line=True) == ["the council met", "today"]


def test_a_long_paragraph_is_cut_between_sentences_and_loses_nothing():
    text = "So said Mr. J. Ford to the men. " * 500
    parts = shown(text)
    assert " ".join(parts) == text.strip() and max(map(len, parts)) <= LONGEST
    assert all(part.endswith("men.") for part in parts)
    assert "".join(shown("é" * 9_000)) == "é" * 9_000


def test_tokens_are_found_again_in_the_source():
    rng = random.Random(0)
    spellings = {"caf&eacute;": "café", "coun-\ncil": "council", "na\xadïve": "naïve", "😀": "😀"}
    written = rng.choices([*spellings, "word"], k=3_000)
    text = "".join(each + rng.choice([" ", "\n", " <br> ", "\xa0", "  "]) for each in written)
    found = []
    for paragraph in paragraphs_of(text.encode(), cleaned(text, ["html", "hyphens"]).encode()):
        words = paragraph.text.split()
        spans = paragraph.spans(np.array([len(word) for word in words])).tolist()
        found += zip(words, (text.encode()[a:b].decode() for a, b in spans), strict=True)
    assert found == [(spellings.get(each, each), each) for each in written]


def test_a_lemma_is_mended_only_where_the_corpus_agrees():
    taxes, tax = Reading("Taxes", "taxis", "NOUN"), Reading("tax", "tax", "NOUN")
    assert mended_lemmas([taxes, tax], "en", None) == {taxes: "tax"}
    assert mended_lemmas([taxes], "en", None) == {}
    assert mended_lemmas([taxes, tax, Reading("taxis", "taxi", "NOUN")], "en", None) == {}
    species, rose = Reading("species", "specie", "NOUN"), Reading("rose", "rise", "VERB")
    assert mended_lemmas([species, rose], "en", None) == {species: "species"}
    assert mended_lemmas([taxes, tax], "xx", None) == {}
