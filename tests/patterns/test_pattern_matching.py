import random
import re
from fnmatch import fnmatchcase

import naive_matcher
import pytest

from termtool.base.errors import UsageError
from termtool.erasers.algebra import E
from termtool.erasers.erased_index import build_erased
from termtool.erasers.evaluation import kept
from termtool.erasers.parser import parse
from termtool.index.text import units
from termtool.indexing.stage import build_index
from termtool.indexing.transient import index_text
from termtool.patterns import wildcards
from termtool.patterns.matching import slots, walk
from termtool.patterns.options import MatchOptions
from termtool.patterns.query import bind_pattern
from termtool.patterns.reading import parse_pattern
from termtool.store.labels import Labels, pack

ROUNDS = 30


def naive_windows(units, hits, left, right, strict):
    """The kept tokens. A window ends with its unit and, if `strict`, at a mark."""
    owners, part = [], 0
    for unit in units:
        for symbol in unit:
            owners += [] if isinstance(symbol, str) else [(part, symbol)]
            part += strict and isinstance(symbol, str)
        part += 1
    return {
        n
        for start, end in hits
        for n in range(max(start - left, 0), min(end + right, len(owners)))
        if owners[start][0] <= owners[n][0] <= owners[end - 1][0] and owners[n][1]
    }


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
@pytest.mark.parametrize("boundary", ["document", "sentence", "punctuation"])
@pytest.mark.parametrize("rule", ["all", "outer", "longest"])
def test_hits_and_windows_equal_the_naive_twin(tmp_path, monkeypatch, boundary, rule):
    rng, strict = random.Random(f"{boundary} {rule}"), boundary == "punctuation"
    documents = naive_matcher.random_treebank(rng, tmp_path / "t.conllu")
    whole = build_index(tmp_path / "t.conllu", tmp_path / "index.npz")
    erased = build_erased(whole, "~E([word=bab & pos!=ADJ],0)", tmp_path / "erased.npz")
    parts = [
        (whole, lambda token, number: False),
        (whole.where("doc=*odd*"), lambda token, number: number % 2 == 0),
        (erased, lambda token, number: token["word"] == "bab" and token["pos"] != "ADJ"),
    ]
    matched = 0
    for _ in range(ROUNDS):
        monkeypatch.setattr(walk, "BLOCK", rng.choice([13, 1000]))
        # With these costs, even a tiny corpus takes the ways that a large one does.
        monkeypatch.setattr(slots, "_SEARCH_COST", rng.choice([0, 32]))
        monkeypatch.setattr(slots, "_JUMP_COST", rng.choice([8, 1000]))
        monkeypatch.setattr(units, "_JUMP_COST", rng.choice([0, 16]))
        (index, is_gone), (text, step, is_open) = (
            rng.choice(parts),
            naive_matcher.random_pattern(rng),
        )
        sentences = [
            [[None if isinstance(s, dict) and is_gone(s, n) else s for s in each] for each in own]
            for n, own in enumerate(documents)
        ]
        joined = [[symbol for each in own for symbol in each] for own in sentences]
        apart = [each for own in sentences for each in own]
        expected, origin = {}, 0
        for unit in joined if boundary == "document" and not is_open else apart:
            for (a, b), marks in naive_matcher.hits(step, unit, strict, rule).items():
                expected[origin + a, origin + b] = {(origin + c, origin + d) for c, d in marks}
            origin += sum(not isinstance(symbol, str) for symbol in unit)
        options = MatchOptions(boundary=boundary, hits=rule)
        found = bind_pattern(index, text, options).matches()
        assert list(zip(found.starts, found.ends, strict=True)) == list(expected), text
        if "@" in text:
            marks = zip(*found.marked, strict=True)
            assert all(map(set.__contains__, expected.values(), marks)), text

        left, right = rng.randint(0, 2), rng.randint(0, 2)
        eraser = parse(f"E({text},{left},{right})")
        assert parse(str(eraser)) == eraser == E(parse_pattern(text), left, right)
        parted = joined if boundary == "document" else apart
        spans = kept(index, eraser, options)
        assert set(spans.positions()) == naive_windows(parted, expected, left, right, strict), text
        matched += bool(expected)
    assert matched > ROUNDS // 3


def test_wildcards_equal_fnmatch():
    rng = random.Random(1)
    terms = sorted({"".join(rng.choices("abé", k=rng.randint(1, 6))) for _ in range(200)})
    for _ in range(300):
        pieces = [
            "".join(rng.choices("abé", k=rng.randint(0, 2))) for _ in range(rng.randint(1, 4))
        ]
        found = (
            wildcards.TermList(Labels(pack(terms), ordered=rng.random() < 0.5))
            .fitting(pieces)
            .tolist()
        )
        assert found == [n for n, term in enumerate(terms) if fnmatchcase(term, "*".join(pieces))]


@pytest.mark.parametrize(
    "regex", ["a?b+", "é.|b", "a*", "^a.*$", r"\w{2}", "[^b]+", r"a\sb", "(?s).+a"]
)
def test_a_regular_expression_matches_whole_terms_one_at_a_time(regex):
    terms = ["a", "aa", "ab", "b", "ba", "bb", "éa", "éab"]
    found = wildcards.fitting_regex(Labels(pack(terms)), regex, False).tolist()
    assert found == [n for n, term in enumerate(terms) if re.fullmatch(regex, term)]


@pytest.mark.parametrize("regex", ["(a|aa)+", "([^b]|aa)+"])
def test_a_runaway_regular_expression_is_stopped(monkeypatch, regex):
    monkeypatch.setattr(wildcards, "REGEX_SECONDS", 0.05)
    with pytest.raises(UsageError, match="timed out"):
        bind_pattern(index_text("a" * 60 + "b"), f'[word="{regex}"]')


def matches(tt, pattern):
    return {row["group"]: row["hits"] for row in tt.rows("freq", pattern, "--by", "match")}


@pytest.mark.parametrize(
    ("options", "text", "pattern", "expected"),
    [
        ([], "The End of it", "“the” [] “of”;", {"the end of": 1}),
        ([], "Kindness", '[word="KIND.+"%c]', {"kindness": 1}),
        ([], "a well-met man", "* Well-Met man|woman", {"a well met man": 1}),
        ([], "the king’s men", "*’s *", {"king's men": 1}),
        ([], "to be, or not", "to be, or *", {"to be or not": 1}),
        ([], "not a but b but", "not []{0,3} but", {"not a but": 1}),
        ([], "within ten", "within *", {"within ten": 1}),
        (["--keep-case"], "King king", "K*g", {"King": 1}),
        (["--keep-case"], "King king", '[word="k.ng"]', {"king": 1}),
        (["--keep-case"], "King king", '[word="k.ng"%c]', {"King": 1, "king": 1}),
        (["--keep-case"], "King king", '"king"%c', {"King": 1, "king": 1}),
        (["--stem", "english"], "kings running", "[word=Kings] runs|walks", {"king run": 1}),
        (["--stem", "english"], "Kindness kind", "*ness", {"kind": 1}),
        (["--stem", "english", "--fold"], "Cafés cafe", '[word=".*fes"]', {"cafe": 1}),
        ([], "well-met, well met", "well-*", {"well met": 1}),
        ([], "the U.S. and the U.S, us", "the U.S", {"the u.s.": 2}),
        ([], "1,000 or 2,000, 1 000", "1,000|2,000", {"1,000": 1, "2,000": 1}),
        ([], "I ❤️ it, I ❤ it 🍅", "i ❤️ it", {"i ❤ it": 2}),
        ([], "I ❤️ it, I ❤ it 🍅", '"🍅"|❤', {"❤": 2, "🍅": 1}),
        (["--fold"], "café cafés", "*fé", {"cafe": 1}),
        (["--fold"], "café cafés", '[word="cafés?"]', {"cafe": 1, "cafes": 1}),
        (["--tokenizer", "whitespace"], "d*mn damn", "d*mn", {"d*mn": 1}),
        (["--tokenizer", "whitespace"], "d*mn damn", "[word=d*mn]", {"d*mn": 1, "damn": 1}),
        (["--tokenizer", "whitespace"], "d*mn damn", "*amn", {"damn": 1}),
    ],
)
def test_patterns_follow_the_rule_of_the_index(tt, options, text, pattern, expected):
    tt.index([text], *options)
    assert matches(tt, pattern) == expected


def test_a_treebanks_own_tokens_and_tags(tt):
    rows = ["Her she PRON PRP$", "e-mail e-mail NOUN NN", "went go VERB VBD", "east east ADV RB"]
    lines = ["\t".join([str(n), *row.split(), *"_____"]) for n, row in enumerate(rows, 1)]
    tt.index({"a.conllu": "\n".join(lines) + "\n"})
    assert matches(tt, "[xpos=prp$] e-*") == {"her e-mail": 1}
    assert matches(tt, '[tag="V.*"]') == {"went": 1}
    assert tt.rows("freq", "v*", "--layer", "pos", "--by", "match")[0]["group"] == "VERB"
    assert "its lemma is go" in tt("freq", "[lemma=went]").err
    assert "are ADV, NOUN, PRON, VERB" in tt("freq", "[pos!=NUON]").err


@pytest.mark.parametrize(
    ("pattern", "code", "message"),
    [
        ('"man|woman"', 2, "drop the quotes"),
        ('"colou?r"', 2, '[word="colou?r"]'),
        ("'s", 2, "*'s"),
        ("man|womn", 0, "womn is not in the corpus; did you mean woman"),
        ("[word=well-met]", 0, "write it as well met"),
        ('"*an"', 2, "out of place"),
        ("*-met", 2, "inside one token"),
        ('","', 2, "punctuation is not a token"),
        ("[pos=ADJ]", 2, "no layer pos"),
        ('[word="("]', 2, "not a regular expression"),
    ],
)
def test_what_could_mislead_is_said(tt, pattern, code, message):
    assert message in tt("freq", pattern, "--text", "well-met, man's woman man", code=code).err


@pytest.mark.parametrize(
    ("boundary", "hits"), [("document", 4), ("paragraph", 3), ("sentence", 2), ("line", 2)]
)
def test_boundaries(boundary, hits):
    index = index_text("new york, new. York new\nyork new\n\nyork")
    assert (
        len(bind_pattern(index, "new york", MatchOptions(boundary=boundary)).matches().starts)
        == hits
    )


SPEECHES = (
    'Ay, my lord. Hamlet is here; my lord, Hamlet! "Good lord\nHamlet," said my lord:\n\nHamlet'
)


@pytest.mark.parametrize(
    ("pattern", "spans"),
    [
        ("lord hamlet", [(7, 9), (10, 12)]),
        ("lord. Hamlet", [(2, 4)]),
        ('lord "." hamlet', [(2, 4)]),
        ('lord ":" hamlet', [(14, 16)]),
        ("lord </s> hamlet", [(2, 4), (14, 16)]),
        ('hamlet "\\"" good', []),
        ('hamlet "!" "\\"" good', [(8, 10)]),
        ('"!" good', [(9, 10)]),
        ('my []+ "." []+ here', [(1, 6)]),
        ('ay []{0,9} "," hamlet', []),
        ("lord hamlet within p", [(2, 4), (7, 9), (10, 12)]),
        ("my []{0,3} hamlet", [(6, 9)]),
        ("[]{1,2} here", [(3, 6)]),
        ("hamlet []+", [(3, 9), (11, 15)]),
        ("(my | good | lord)+", [(1, 3), (6, 8), (9, 11), (13, 15)]),
    ],
)
def test_by_default_a_match_leaves_a_sentence_only_by_spelling_its_end(pattern, spans):
    found = bind_pattern(index_text(SPEECHES), pattern).matches()
    assert list(zip(found.starts, found.ends, strict=True)) == spans


def test_by_default_a_window_reaches_past_its_sentence():
    assert kept(index_text("a b. a b c. d a. b"), "E(a b,2)").size == 6


def test_an_erased_index_records_its_boundary(tt):
    tt.index(["a b. c d"])
    sizes = []
    for boundary in "sentence", "document":
        with open("c.yaml", "w") as config:
            config.write(f"erase: {{expression: 'E(b,1)', boundary: {boundary}, output: e.npz}}")
        tt("run", "c.yaml")
        sizes.append(tt.rows("freq", "*", "-i", "e.npz")[0]["hits"])
        assert ("sentence" in tt("info", "e.npz").out) == (boundary == "sentence")
    assert sizes == [2, 3]


@pytest.mark.parametrize(
    ("a", "b", "logical"),
    [
        ("E(*b,1) | E(a,0)", "E(a,0) | E(*b,1)", "equal"),
        ("E(*b,2)", "E(*b,1)", "undecided"),  # only one direction has a proof
        ("E(a|b,1)", "E(a,1)", "undecided"),
        ("E((a)+ b,1)", "E(a b,1)", "undecided"),
        ('E(b ".",1)', "E(b,1)", "undecided"),
        ("E(a,2,0)", "E(a,2)", "a<=b"),
        ("E(a,2,0)", "E(a,0,2)", "incompatible"),
        ("E(a b,0)", "E(a,0,1)", "a<=b"),
    ],
)
def test_comparisons_claim_only_what_is_proved(tt, a, b, logical):
    arguments = "compare-erasers", a, b, "--text", "c a b. c c", "--boundary", "sentence"
    (row,) = tt.rows(*arguments)
    assert row["logical"] == logical and row["join"] <= 3
    tt(*arguments, "--why", "--format", "table")


def test_an_erased_index_is_made_again_for_other_hits_or_another_layer(tt):
    tt.index(["go go went on"], "--lemma", "english")
    sizes = []
    for options in "hits: outer,", "", "layer: lemma,":
        with open("c.yaml", "w") as config:
            config.write(f"erase: {{expression: 'E(<s> (go)+,0)', {options} output: e.npz}}")
        tt("run", "c.yaml")
        sizes.append(tt.rows("freq", "*", "-i", "e.npz")[0]["hits"])
    assert sizes == [1, 2, 3] and tt.rows("freq", "went", "-i", "e.npz")[0]["hits"] == 1


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
def test_by_default_a_pattern_with_no_mark_has_the_hits_of_its_sentences(tmp_path):
    rng = random.Random(2)
    naive_matcher.random_treebank(rng, tmp_path / "t.conllu")
    index, matched = build_index(tmp_path / "t.conllu", tmp_path / "index.npz"), 0
    for _ in range(4 * ROUNDS):
        default = bind_pattern(index, text := naive_matcher.random_pattern(rng)[0])
        found = set(zip(*default.matches()[:2], strict=True))
        if not default.automaton.between:
            inside = bind_pattern(index, text, MatchOptions(boundary="sentence")).matches()
            assert found == set(zip(*inside[:2], strict=True)), text
            matched += bool(found)
    assert matched > ROUNDS // 2
