"""The plain meaning of a pattern, tried token by token, and random patterns on a random treebank.

A pattern here is a list of steps. A step is a function of a token, or a gap's (least, most).
"""

import re
from fnmatch import fnmatchcase

WORDS = ["a", "ab", "ba", "bab", "é", "abé"]
VALUES = {"word": WORDS, "lemma": ["x", "xy", "y"], "pos": ["NOUN", "NUM", "ADJ"]}


def ends_of(steps, tokens, position):
    """Every position at which a match from `position` can end. An erased token is None."""
    if not steps:
        return {position}
    step, found = steps[0], set()
    least, most = step if isinstance(step, tuple) else (1, 1)
    for end in range(position + least, min(position + most, len(tokens)) + 1):
        run = tokens[position:end]
        if None not in run and (isinstance(step, tuple) or step(run[0])):
            found |= ends_of(steps[1:], tokens, end)
    return found


def hits(steps, tokens):
    """The (start, end) of the shortest match from each start."""
    ends = (ends_of(steps, tokens, start) for start in range(len(tokens)))
    return [(start, min(found)) for start, found in enumerate(ends) if found]


def random_pattern(rng):
    """Its text, and its steps."""
    items = [_token(rng)]
    for _ in range(rng.choice([0, 1, 1, 2, 3])):
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            least = rng.randint(0, 2)
            most = rng.randint(max(least, 1), 4)
            items.append((f"[]{{{least},{most}}}", (least, most)))
        items.append(_token(rng))
    return " ".join(text for text, _ in items), [step for _, step in items]


def _token(rng):
    kind = rng.random()
    if kind < 0.1:
        return rng.choice(["*", "[]"]), lambda token: True
    if kind < 0.2:
        word = rng.choice(WORDS)
        return f'"{word}"', lambda token: token["word"] == word
    if kind < 0.6:
        return _wildcards(rng, "word")
    branches = [
        [_test(rng) for _ in range(rng.randint(1, 2))] for _ in range(rng.choice([1, 1, 2]))
    ]
    text = " | ".join(" & ".join(text for text, _ in tests) for tests in branches)
    return f"[{text}]", lambda token: any(all(t(token) for _, t in tests) for tests in branches)


def _wildcards(rng, layer):
    def starred(value):
        return "".join(rng.choice([letter] * 4 + ["*", f"{letter}*"]) for letter in value).lower()

    words = [starred(rng.choice(VALUES[layer])) for _ in range(rng.choice([1, 1, 2]))]
    text = "|".join(words)
    return rng.choice([text, text.upper()]), lambda token: any(
        fnmatchcase(token[layer].lower(), word) for word in words
    )


def _test(rng):
    layer, negated = rng.choice(list(VALUES)), rng.random() < 0.25
    if rng.random() < 0.5:
        value, fits = _wildcards(rng, layer)
    else:
        regex = rng.choice(["{}", "{}?", "{}.*", ".*{}", "[^b]+|{}", ".{{2}}"])
        regex = regex.format(rng.choice(VALUES[layer]))
        value, fits = f'"{regex}"', lambda token: bool(re.fullmatch(regex, token[layer], re.I))
    return f"{layer}{'!=' if negated else '='}{value}", lambda token: fits(token) != negated


def random_treebank(rng, path):
    """Write a CoNLL-U file, and give its documents as lists of sentences of tokens."""

    def sentence():
        length = rng.randint(1, 8)
        return [{k: rng.choice(values) for k, values in VALUES.items()} for _ in range(length)]

    documents = [[sentence() for _ in range(rng.randint(1, 4))] for _ in range(8)]
    lines = []
    for number, sentences in enumerate(documents):
        lines.append(f"# newdoc id = {'odd' if number % 2 else 'even'}{number}")
        for tokens in sentences:
            lines += [
                "\t".join([str(n), *token.values(), *"______"]) for n, token in enumerate(tokens, 1)
            ]
            lines.append("")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return documents
