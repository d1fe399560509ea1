"""The language that an index stores."""

from indexed import PATH

from termtool import Index


def test_an_index_and_its_erased_copy_know_their_language(tt):
    tt.index(["Der Hund und die Katze sind nicht in dem Haus, aber der Vogel ist es."])
    tt("erase", "E(hund,0)", "-o", "erased.npz")
    assert Index(PATH).language == Index("erased.npz").language == "german"


def test_words_of_no_language_give_none(tt):
    tt.index(["blick fnord quux zorp"])
    assert Index(PATH).language is None
