import numpy as np

from termtool import TermListOptions, index_text
from termtool.vectors.screening import Screen


def test_a_term_is_screened_alike_by_its_number_and_by_its_spelling():
    index = index_text("so the 2nd fleet of Drake sailed in 1588 for the sea")
    options = TermListOptions(stop_words=["The,of", "so in for"])
    screen = Screen.of(index, options, no_names=True, no_numbers=True)
    by_number = [index.terms[n] for n in np.flatnonzero(screen.passes(np.arange(len(index.terms))))]
    assert by_number == [*filter(screen.allows, index.terms)] == ["fleet", "sailed", "sea"]

    phrases = "fleet of sea", "of fleet sea", "fleet drake sea", "fleet 1588 sea"
    ngrams = np.array([[*map(index.terms.find, phrase.split())] for phrase in phrases]).T
    assert screen.passes(ngrams).tolist() == [True, False, False, False]
