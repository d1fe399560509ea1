"""Questions that are asked at once of one open corpus each get their own rows and messages."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import SAMPLES

from termtool.questions.collocates.collocates import Collocates
from termtool.questions.compare.keywords import Keywords
from termtool.questions.corpus import Corpus
from termtool.questions.counts.freq import Freq
from termtool.questions.counts.terms import Terms
from termtool.questions.lines.erase import Erase
from termtool.questions.lines.kwic import Kwic
from termtool.questions.question import ask
from termtool.questions.search.search import Search
from termtool.questions.similar.similar import Similar

# Each question, and the misspelt word that its messages alone may name.
ASKED = [
    (Freq(patterns=["kign", "the sea"], by="folder"), "kign"),
    (Kwic(pattern="watch|wacth", sort="R1"), "wacth"),
    (Erase(expression="E(qeen,2) | E(crown,3)"), "qeen"),
    (Collocates(pattern="the king", min_count=2), None),
    (Keywords(a=["folder=war"], why=True), None),
    (Terms(ngram=2), None),
    (Search(query=["gold watch"], passages=True), None),
    (Similar(words=["fool"], why=True), None),
]


@pytest.mark.parametrize("flags", [[], ["--compact"]])
def test_each_thread_gets_its_own_rows_and_messages(tt, tmp_path, flags):
    for stage in ["index", SAMPLES / "tales"], ["ppmi"]:
        tt(*stage, *flags, "-d", tmp_path)
    alone = [list(ask(question, Corpus(tmp_path)).rows) for question, _ in ASKED]
    shared, start = Corpus(tmp_path), threading.Barrier(len(ASKED))

    def work(number):
        question, slip = ASKED[number]
        start.wait()
        for _ in range(3):
            answer = ask(question, shared)
            assert list(answer.rows) == alone[number] != []
            named = {word for _, word in ASKED if word and word in " ".join(answer.messages)}
            assert named == ({slip} if slip else set())

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)  # so that the threads really take turns within a question
    try:
        with ThreadPoolExecutor(len(ASKED)) as pool:
            list(pool.map(work, range(len(ASKED))))
    finally:
        sys.setswitchinterval(usual)
