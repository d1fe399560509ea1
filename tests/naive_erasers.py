"""The plain meaning of an eraser, for the fast paths to be held equal to, and random erasers."""

from conftest import write_files

from termtool.erasers.algebra import Complement, E, Join, Meet, Then
from termtool.indexing.stage import build_index


def keeps(eraser, tokens, surviving=None, stops=()):
    """The positions that an unbound eraser keeps. A token of None is any other word.

    `stops` are the positions that open a sentence.
    """
    alive = set(range(len(tokens)) if surviving is None else surviving)
    if isinstance(eraser, E):
        words, left = eraser.term.lower().split(), eraser.width
        right = left if eraser.right is None else eraser.right
        starts = [
            s
            for s in alive
            if all(s + i in alive and matches(word, tokens[s + i]) for i, word in enumerate(words))
            and not any(s < stop < s + len(words) for stop in stops)
        ]
        return {p for p in alive if any(s - left <= p < s + len(words) + right for s in starts)}
    if isinstance(eraser, Complement):
        return alive - keeps(eraser.operand, tokens, alive, stops)
    if isinstance(eraser, Then):
        for step in eraser.operands:
            alive = keeps(step, tokens, alive, stops)
        return alive
    combine = set.intersection if isinstance(eraser, Meet) else set.union
    return combine(*(keeps(operand, tokens, alive, stops) for operand in eraser.operands))


def centres(eraser, tokens):
    """The (start, end) of each centre that survives."""
    return _centres(eraser, tokens, set(range(len(tokens)))) or set()


def _centres(eraser, tokens, alive):
    """None for an eraser that cannot have any."""
    kept = keeps(eraser, tokens, alive)
    if isinstance(eraser, E):
        words = eraser.term.split()
        starts = [s for s in alive if s + len(words) <= len(tokens)]
        found = {(s, s + len(words)) for s in starts if all(map(matches, words, tokens[s:]))}
    elif isinstance(eraser, Complement):
        inner = eraser.operand
        found = _centres(inner.operand, tokens, alive) if isinstance(inner, Complement) else None
    else:
        parts, ordered = [], isinstance(eraser, Then)
        for operand in eraser.operands:
            parts.append(_centres(operand, tokens, alive))
            alive = keeps(operand, tokens, alive) if ordered else alive
        parts = [part for part in parts if part is not None]
        found = None if not parts else parts[-1] if ordered else set.union(*parts)
    return found and {hit for hit in found if kept >= set(range(*hit))}


def matches(word, token):
    return token is not None and (token.startswith(word[:-1]) if word[-1] == "*" else token == word)


def random_eraser(
    rng,
    words,
    depth,
    *,
    max_width=3,
    prefixes=False,
    phrases=False,
    sequences=True,
    one_sided=False,
):
    """An unbound tree at most `depth` operators deep. `rng` is a random.Random."""

    def tree(depth):
        if depth == 0 or rng.random() < 0.25:
            return leaf()
        kind = rng.choice([Complement, Meet, Join] + [Then] * sequences)
        if kind is Complement:
            return ~tree(depth - 1)
        return kind(tuple(tree(depth - 1) for _ in range(rng.choice([2, 2, 2, 3]))))

    def leaf():
        length = rng.choice([1, 1, 1, 2, 2, 3]) if phrases else 1
        chosen = [rng.choice(words) for _ in range(length)]
        if prefixes and rng.random() < 0.3:
            chosen[-1] = chosen[-1][: rng.randint(1, len(chosen[-1]))] + "*"
        return E(" ".join(chosen), *(rng.randint(0, max_width) for _ in range(1 + one_sided)))

    return tree(depth)


def random_corpus(rng, words, folder):
    """An index of short documents in the folders odd and even, and each one's tokens by id."""
    lengths = [0, 1, 30, 0, *(rng.randint(1, 14) for _ in range(10)), 0]
    documents = {
        f"{n:02}/{'odd' if n % 2 else 'even'}/a.txt": rng.choices(words, k=length)
        for n, length in enumerate(lengths)
    }
    texts = {name: " ".join(tokens) for name, tokens in documents.items()}
    return build_index(write_files(folder / "texts", texts), folder / "index.npz"), documents
