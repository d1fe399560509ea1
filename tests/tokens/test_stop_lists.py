import subprocess
import sys
from collections import Counter

import pytest

from termtool.base.errors import UsageError
from termtool.tokens.stop_lists import LANGUAGES, guess_language, stop_list


def test_lists_hold_function_words_and_no_content_words():
    english, french = set(stop_list("english")), set(stop_list("french"))
    assert {"the", "of", "don't", "i'll"} <= english
    assert not {"world", "home", "work", "won", "haven"} & english
    assert {"de", "les", "une", "l'"} <= french
    assert not {"personne", "valeur", "état"} & french
    assert all(len(stop_list(name)) > 25 for name in LANGUAGES)


@pytest.mark.parametrize("name", ["German", "DE", "deu", "de_AT", " german "])
def test_a_language_is_a_name_or_a_code_in_any_case(name):
    assert "und" in stop_list(name)


def test_an_unknown_language_lists_the_choices():
    with pytest.raises(UsageError, match=r"klingon; choose from .*danish, .*--stop-file"):
        stop_list("klingon")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("the cat sat on the mat and it was warm", "english"),
        ("le chat est dans la maison avec une souris", "french"),
        ("die katze ist nicht auf dem dach und schläft", "german"),
        ("kot nie jest w domu ale na dachu", "polish"),
        ("fox goose barley", None),
        ("", None),
    ],
)
def test_the_language_is_guessed_from_its_function_words(text, language):
    assert guess_language(Counter(text.split()).items()) == language


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        ("uk", "А я не в полі і не на полі", "полі"),
        ("ro", "și pâine şi pâine așa", "pâine"),
        ("ur", "اس نے پانی سے اس کو پانی میں", "پانی"),
        ("el", "Είναι ότι ήταν ψωμί από αυτό", "ψωμί"),
        ("lt", "į duona iš už yra", "duona"),
        ("tr", "bir ekmek ve bu", "ekmek"),
        ("fa", "این اين که كه نان", "نان"),
    ],
)
def test_the_commonest_function_words_go_as_texts_spell_them(tt, language, text, left):
    tt.index([text])
    assert [row["term"] for row in tt.rows("terms", "--stop-list", language)] == [left]


def test_the_parts_of_a_chinese_stop_word_stay(tt):
    tt.index(["一方面的猫"])
    assert {row["term"] for row in tt.rows("terms", "--stop-list", "zh")} == {"方", "面", "猫"}


def test_a_look_up_takes_the_list_from_the_index_and_loads_no_scipy(tt):
    tt.index(["the cat sat on the mat and it was warm"])
    code = """import sys; from termtool.cli.main import execute
execute(["terms", "--stop-list", "en", "--format", "tsv"]); assert "scipy" not in sys.modules"""
    out = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout
    assert out.split()[3::3] == [b"cat", b"mat", b"sat", b"warm"]
