"""The cached scanner against the plain rule."""

import random

import pytest

from termtool.text import scanner
from termtool.text.tokenizer import Tokenizer

PIECES = [
    *"a B 7 fool o'er ' ’ - _ . , é e\u0301 \xad \u200d 猫 の कि ﬁ İ — 😀".split(),
    *[" "] * 8,
    "\n",
    "\xa0",
    "abcdefgh",
    "abcdefghijklmnop",
]


@pytest.mark.parametrize("rule", ["words", "whitespace"])
@pytest.mark.parametrize("seed", range(15))
def test_tokens_and_offsets_equal_the_regex(monkeypatch, rule, seed):
    rng, tokenizer = random.Random(seed), Tokenizer(tokenizer=rule)
    monkeypatch.setattr(scanner, "_WINDOW", rng.choice([8, 100, 1 << 18]))
    monkeypatch.setattr(scanner, "_SLOT_BITS", rng.choice([1, 4, 20]))  # few slots collide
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
