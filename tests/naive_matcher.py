"""The plain meaning of a pattern, tried symbol by symbol, and random patterns on a random treebank.

A text is a list of symbols, as CQP has it: "<s>", "</s>", a mark, a token (a dict) or an erased
token (None). A pattern is a function from a set of threads to those that get past it. A thread is
(the next symbol, the tokens taken so far, those of them that are marked), all as their places.
"""

import re
from fnmatch import fnmatchcase

WORDS = ["a", "ab", "ba", "bab", "é", "abé"]
VALUES = {"word": WORDS, "lemma": ["x", "xy", "y"], "pos": ["NOUN", "NUM", "ADJ"]}
MARKS = [",", "-", "--"]


def hits(step, text, strict, rule):
    """By (start, end), the marked slots that each hit could have. Positions count tokens alone.

    Unless it is `strict`, a pattern passes over the marks that it does not ask for.
    """
    places = [n for n, symbol in enumerate(text) if not isinstance(symbol, str)]
    found = {}
    for _, taken, marked in step({(n, (), ()) for n in range(len(text))}, text, strict):
        start, end = places.index(taken[0]), places.index(taken[-1]) + 1
        mark = (places.index(marked[0]), places.index(marked[-1]) + 1) if marked else (start, start)
        found.setdefault(start, {}).setdefault(end, set()).add(mark)
    best = [(start, (max if rule == "longest" else min)(ends)) for start, ends in found.items()]
    inner = {(a, b) for a, b in best for c, d in best if c < a and b <= d and rule != "all"}
    return {(a, b): found[a][b] for a, b in sorted(set(best) - inner)}


def _symbol(fits):
    def step(threads, text, strict):
        found = set()
        for place, taken, marked in threads:
            for n in range(place, len(text)):
                is_token = not isinstance(text[n], str)
                if text[n] is not None and fits(text[n]):
                    found.add((n + 1, taken + (n,) * is_token, marked))
                if is_token or strict:
                    break
        return found

    return step


def _edge(edge):
    """As in CQP, an edge that has just been passed is still there."""
    step = _symbol(lambda symbol: symbol == edge)
    return lambda threads, text, strict: (
        step(threads, text, strict)
        | {thread for thread in threads if text[thread[0] - 1 : thread[0]] == [edge]}
    )


def _sequence(steps):
    def step(threads, *context):
        for each in steps:
            threads = each(threads, *context)
        return threads

    return step


def _repeat(inner, least, most):
    def step(threads, *context):
        found = set()
        for count in range(12 if most is None else most + 1):  # no sentence has more symbols
            found |= threads if count >= least else set()
            if not (threads := inner(threads, *context)):
                break
        return found

    return step


def _marked(inner):
    return lambda threads, *context: {
        (place, taken, taken[len(thread[1]) :])
        for thread in threads
        for place, taken, _ in inner({thread}, *context)
    }


def random_pattern(rng):
    """Its text, its step, and whether it has an open repeat."""
    opens = []
    items = [_item(rng, 0, opens) for _ in range(rng.choice([0, 1, 1, 2, 3]))]
    text, step = _slot(rng)
    if rng.random() < 0.15:
        text, step, opens = f"({text})+", _repeat(step, 1, None), [True]
    items.insert(rng.randint(0, len(items)), (text, step))  # so that a match has a token
    place = rng.randrange(len(items))
    if rng.random() < 0.3 and re.match(r"\[|\(\w", items[place][0]):
        items[place] = f"@{items[place][0]}", _marked(items[place][1])
    return " ".join(text for text, _ in items), _sequence([s for _, s in items]), bool(opens)


def _item(rng, depth, opens):
    kind = rng.random()
    if kind < 0.08:
        edge = rng.choice(["<s>", "</s>"])
        return edge, _edge(edge)
    if kind < 0.2:
        mark = rng.choice([",", "--"])
        text, step = f'"{mark}"', _symbol(lambda symbol: symbol == mark)
        return (text, step) if rng.random() < 0.5 else (f"{text}?", _repeat(step, 0, 1))
    if kind < 0.5 and depth < 2:
        sequences = [
            [_item(rng, depth + 1, opens) for _ in range(rng.randint(1, 2))]
            for _ in range(rng.randint(1, 2))
        ]
        steps = [_sequence([step for _, step in items]) for items in sequences]
        text = f"({' | '.join(' '.join(text for text, _ in items) for items in sequences)})"

        def step(threads, *context):
            return set().union(*(each(threads, *context) for each in steps))

    else:
        text, step = _slot(rng)
    if text[0] not in '[("' or rng.random() < 0.4:
        return text, step
    sign, least, most = rng.choice(_REPEATS)
    has_token = re.search(r"[\w[]|(?<!\))\*", re.sub(r'</?s>|\{.*?\}|"\W+"', "", text))
    opens += [True] * bool(most is None and has_token)
    return text + sign, _repeat(step, least, most)


_REPEATS = [("?", 0, 1), ("*", 0, None), ("+", 1, None), ("{2,}", 2, None), ("{2}", 2, 2)]
_REPEATS += [("{0,3}", 0, 3), ("{1,2}", 1, 2), ("{2,4}", 2, 4)]


def _slot(rng):
    text, fits = _token(rng)
    return text, _symbol(lambda symbol: isinstance(symbol, dict) and fits(symbol))


def _token(rng):
    kind = rng.random()
    if kind < 0.25:
        return rng.choice(["*", "[]", "[]"]), lambda token: True
    if kind < 0.35:
        word = rng.choice(WORDS)
        return f'"{word}"', lambda token: token["word"] == word
    if kind < 0.6:
        return _wildcards(rng, "word")
    text, fits = _tests(rng, 0)
    return f"[{text}]", fits


def _tests(rng, depth):
    def test():
        if depth or rng.random() < 0.8:
            return _test(rng)
        (text, fits), negated = _tests(rng, 1), rng.random() < 0.6
        return f"{'!' * negated}({text})", lambda token: fits(token) != negated

    branches = [[test() for _ in range(rng.choice([1, 1, 2]))] for _ in range(rng.choice([1, 2]))]
    text = " | ".join(" & ".join(text for text, _ in tests) for tests in branches)
    return text, lambda token: any(all(t(token) for _, t in tests) for tests in branches)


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
    """Write a CoNLL-U file, and give its documents as lists of sentences of symbols."""

    def sentence():
        tokens = [{k: rng.choice(v) for k, v in VALUES.items()} for _ in range(rng.randint(1, 7))]
        for _ in range(rng.choice([0, 1, 2, 3])):
            tokens.insert(rng.randint(0, len(tokens)), rng.choice(MARKS))
        return tokens

    documents = [[sentence() for _ in range(rng.randint(1, 3))] for _ in range(8)]
    lines = []
    for number, sentences in enumerate(documents):
        lines.append(f"# newdoc id = {'odd' if number % 2 else 'even'}{number}")
        for tokens in sentences:
            cells = ([t, t, "PUNCT"] if isinstance(t, str) else t.values() for t in tokens)
            lines += ["\t".join([str(n), *own, *"______"]) for n, own in enumerate(cells, 1)] + [""]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return [[["<s>", *tokens, "</s>"] for tokens in sentences] for sentences in documents]
