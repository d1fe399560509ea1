"""The fast paths of indexing against the plain rule and the plain sort."""

import random

import pytest

from termtool.indexing.vocabulary import sorted_unique
from termtool.tokens import chunk_table, scanner
from termtool.tokens.rule import Tokenizer

PIECES = [
    *"a B 7 fool o'er ' ’ - _ . , é e\u0301 \xad \u200d 猫 の कि ﬁ İ — 😀".split(),
    *"l' qu · ² km \" צ ה \u034f".split(),
    'צה"ל',
    *"U.S . . , 7 ٣ т. x. ” ❤ \ufe0f 🏽 🇫 © h".split(),
    *[" "] * 8,
    "\n",
    "\xa0",
    "abcdefgh",
    "abcdefghijklmnop",
]


@pytest.mark.parametrize("rule", ["words", "elision", "whitespace"])
@pytest.mark.parametrize("seed", range(10))
def test_tokens_and_offsets_equal_the_regex(monkeypatch, rule, seed):
    rng, tokenizer = random.Random(seed), Tokenizer(tokenizer=rule)
    monkeypatch.setattr(scanner, "_WINDOW", rng.choice([8, 100, 1 << 18]))
    monkeypatch.setattr(chunk_table, "_FIRST_SLOTS", rng.choice([2, 1 << 16]))  # few slots collide
    fast = scanner.Scanner(tokenizer)
    for _ in range(3):
        text = "".join(rng.choices(PIECES, k=rng.randrange(600))) + "\n"
        data = text.encode()
        tokens = fast.scan(data)
        expected = [
            (match[0], len(text[: match.start()].encode()), len(match[0].encode()))
            for match in tokenizer.rule("é").finditer(text)
        ]
        forms = fast.forms
        found = [(forms[f], start, length) for f, start, length in zip(*tokens, strict=True)]
        assert found == expected


@pytest.mark.parametrize("rule", ["words", "elision", "whitespace"])
def test_no_character_of_two_bytes_is_mistaken_for_a_plain_letter(rule):
    text = "".join(f"{each} a{each}1 " for each in map(chr, range(0x80, 0x800))) + "\n"
    tokenizer = Tokenizer(tokenizer=rule)
    fast = scanner.Scanner(tokenizer)
    found = [fast.forms[number] for number in fast.scan(text.encode()).forms]
    assert found == tokenizer.rule(text).findall(text)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_the_rule_for_ascii_equals_the_whole_rule(version):
    rng, tokenizer = random.Random(version), Tokenizer(version=version)
    for _ in range(500):
        text = "".join(rng.choices("aUlh7 ..,'", k=12))
        assert tokenizer.rule(text).findall(text) == tokenizer.rule("é").findall(text), text


@pytest.mark.parametrize("seed", range(10))
def test_terms_sort_as_bytes_do(seed):
    rng = random.Random(seed)
    parts = [b"a", b"b", b"\t", b"\xff", b"abcdefg", b"abcdefgh"]
    terms = [b"".join(rng.choices(parts, k=rng.randint(1, 5))) for _ in range(rng.randrange(400))]
    lines, places = sorted_unique(b"".join(term + b"\n" for term in terms))
    expected = sorted(set(terms))
    assert lines.tobytes().split(b"\n")[:-1] == expected
    assert [expected[place] for place in places] == terms
