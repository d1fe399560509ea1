import pytest
import Stemmer
from indexed import texts

from termtool.base.errors import UsageError
from termtool.tokens.languages import TABLE
from termtool.tokens.lemmas import checked_lemma_language, lemmas_of
from termtool.tokens.stemming import stemmer
from termtool.tokens.stop_lists import language_name


@pytest.mark.parametrize("name", ["German", "de", "DEU", "ger", "de_AT", "de-CH"])
def test_every_option_knows_a_language_by_every_name(tt, name):
    tt.index(["die Häuser"], "--stem", name, "--lemma", name)
    assert texts() == {"0.txt": "die haus"}
    assert [row["term"] for row in tt.rows("terms", "--stop-list", name)] == ["haus"]


def test_the_table_has_every_stemmer_under_every_code():
    assert set(Stemmer.algorithms()) - set(TABLE) <= {"porter", "dutch_porter"}
    for name in set(Stemmer.algorithms()) & set(TABLE):
        assert all(stemmer(alias) for alias in TABLE[name].aliases)


def test_the_table_names_only_dictionaries_that_exist():
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    assert {row.lemma_code for row in TABLE.values()} - {""} <= set(SUPPORTED_LANGUAGES)


def test_nynorsk_has_its_own_lemmas_and_the_stop_list_of_norwegian():
    assert (checked_lemma_language("nno"), language_name("nno")) == ("nynorsk", "norwegian")


def test_a_language_that_lacks_something_is_not_taken_for_a_slip():
    with pytest.raises(UsageError, match="no stemmer for slovak; choose from arabic"):
        stemmer("slovak")


def test_no_word_gets_the_lemma_of_another():
    words = "it's It's its gone Gone playing singing singed wives".split()
    assert lemmas_of(words, "english") == "it it its go go play sing singe wife".split()
