import random
import re
from fnmatch import fnmatchcase

import naive_patterns
import pytest

from termtool.base.errors import UsageError
from termtool.erasers.algebra import E
from termtool.erasers.erased_index import build_erased
from termtool.erasers.evaluation import find_hits, kept_and_hits, pattern_eraser
from termtool.erasers.parser import parse
from termtool.index.building.stage import build_index
from termtool.index.building.transient import index_text
from termtool.patterns import wildcards
from termtool.store.labels import Labels, pack


@pytest.mark.filterwarnings("ignore::termtool.base.errors.TermtoolWarning")
@pytest.mark.parametrize("boundary", ["document", "sentence"])
@pytest.mark.parametrize("part", ["whole", "selected", "erased"])
def test_hits_and_windows_equal_the_naive_twin(tmp_path, boundary, part):
    rng = random.Random(f"{boundary} {part}")
    documents = naive_patterns.random_treebank(rng, tmp_path / "t.conllu")
    index = build_index(tmp_path / "t.conllu", tmp_path / "index.npz")
    if part == "selected":
        index = index.where("doc=*odd*")
    elif part == "erased":
        index = build_erased(index, "~E([word=bab & pos!=ADJ],0)", tmp_path / "erased.npz")

    def is_gone(token, number):
        if part == "erased":
            return token["word"] == "bab" and token["pos"] != "ADJ"
        return part == "selected" and number % 2 == 0

    units = [
        [None if is_gone(token, number) else token for token in unit]
        for number, sentences in enumerate(documents)
        for unit in (sentences if boundary == "sentence" else [sum(sentences, [])])  # noqa: RUF017
    ]
    matched = 0
    for _ in range(40):
        text, steps = naive_patterns.random_pattern(rng)
        left, right, origin = rng.randint(0, 2), rng.randint(0, 2), 0
        hits, kept = [], set()
        for unit in units:
            for start, end in naive_patterns.hits(steps, unit):
                hits.append((origin + start, origin + end))
                window = range(max(start - left, 0), min(end + right, len(unit)))
                kept |= {origin + position for position in window if unit[position]}
            origin += len(unit)
        eraser = parse(f"E({text},{left},{right})")
        assert parse(str(eraser)) == eraser == E(pattern_eraser(text, 0).term, left, right)
        spans, found = kept_and_hits(index, eraser, boundary)
        assert list(zip(found.starts, found.ends, strict=True)) == hits, text
        assert set(spans.positions().tolist()) == kept, text
        matched += bool(hits)
    assert matched > 15


def test_wildcards_equal_fnmatch():
    rng = random.Random(1)
    terms = sorted({"".join(rng.choices("abé", k=rng.randint(1, 6))) for _ in range(200)})
    for _ in range(300):
        pieces = [
            "".join(rng.choices("abé", k=rng.randint(0, 2))) for _ in range(rng.randint(2, 4))
        ]
        found = wildcards.fitting_wildcard(Labels(pack(terms)), pieces).tolist()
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
        find_hits(index_text("a" * 60 + "b"), f'[word="{regex}"]')


def matches(tt, pattern):
    return {row["group"]: row["hits"] for row in tt.rows("freq", pattern, "--by", "match")}


@pytest.mark.parametrize(
    ("options", "text", "pattern", "expected"),
    [
        ([], "The End of it", "“the” [] “of”;", {"the end of": 1}),
        ([], "Kindness", '[word="KIND.+"]', {"kindness": 1}),
        ([], "a well-met man", "* Well-Met man|woman", {"a well met man": 1}),
        ([], "the king’s men", "*’s *", {"king's men": 1}),
        ([], "to be or not", "to be, or *", {"to be or not": 1}),
        ([], "not a but b but", "not []{0,3} but", {"not a but": 1}),
        ([], "within ten", "within *", {"within ten": 1}),
        (["--keep-case"], "King king", "K*g", {"King": 1}),
        (["--keep-case"], "King king", '[word="k.ng"]', {"king": 1}),
        (["--keep-case"], "King king", '[word="k.ng"%c]', {"King": 1, "king": 1}),
        (["--keep-case"], "King king", '"king"%c', {"King": 1, "king": 1}),
        (["--stem", "english"], "kings running", "[word=Kings] runs|walks", {"king run": 1}),
        (["--fold"], "café cafés", "*fé", {"cafe": 1}),
        (["--fold"], "café cafés", '[word="CAFÉS?"]', {"cafe": 1, "cafes": 1}),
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
        ('"man|woman"', 0, "drop the quotes"),
        ('"colou?r"', 0, "goes in brackets"),
        ('"m.n"', 0, "goes in brackets"),
        ("well-*", 0, "write well *"),
        ("'s", 0, "*'s"),
        ("man|womn", 0, "womn is not in the corpus; did you mean woman"),
        ("[word=well-met]", 0, "write it as well met"),
        ('"*an"', 2, "out of place"),
        ("*-met", 2, "inside one token"),
        ("well-met|man", 2, "is 2 tokens"),
        ('"man" ","', 2, "punctuation is not a token"),
        ("[pos=ADJ]", 2, "no layer pos"),
        ('[word="("]', 2, "not a regular expression"),
    ],
)
def test_what_could_mislead_is_said(tt, pattern, code, message):
    assert message in tt("freq", pattern, "--text", "well-met, man's woman man", code=code).err


def test_wildcards_on_stems_earn_a_warning(tt):
    tt.index(["kindness"], "--stem", "english")
    assert "holds stems" in tt("freq", "*ness").err


@pytest.mark.parametrize(
    ("boundary", "hits"), [("document", 4), ("paragraph", 3), ("sentence", 2), ("line", 2)]
)
def test_boundaries(boundary, hits):
    index = index_text("new york, new. York new\nyork new\n\nyork")
    assert len(find_hits(index, "new york", boundary).starts) == hits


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
