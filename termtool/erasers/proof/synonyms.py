"""Long lists of words, shortened before a proof."""

from termtool.erasers.algebra import Chain, Complement, Eraser, Join, Window
from termtool.erasers.proof.atoms import windows


def without_synonyms(a: Eraser, b: Eraser) -> tuple[Eraser, Eraser]:
    """Keep just one of each set of words that neither eraser can tell apart.

    Those are words that appear only in the same joins, and at the same widths. If A is
    E(king,5) | E(queen,5) and B is E(king,2) | E(queen,2), then to swap the two words in a text
    changes nothing, and it is enough to compare E(king,5) with E(king,2). So a join of 500 words is
    as easy to decide as one word.
    """
    prefixes = {w.terms[-1] for w in windows(a) + windows(b) if w.prefix}
    lengths = set(map(len, prefixes))
    uses: dict[str, set[tuple[int, int, int]]] = {}  # a word's joins, each with its widths
    distinct: set[str] = set()  # words that also appear in some other way
    stack: list[tuple[Eraser, Eraser | None]] = [(b, None), (a, None)]
    while stack:
        node, parent = stack.pop()
        if isinstance(node, Window):
            word, *rest = node.terms
            if rest or not isinstance(parent, Join) or any(word[:n] in prefixes for n in lengths):
                distinct.update(node.terms)
            uses.setdefault(word, set()).add((id(parent), *node.widths))
        elif isinstance(node, Chain):
            stack += [(operand, node) for operand in reversed(node.operands)]
        elif isinstance(node, Complement):
            stack.append((node.operand, node))
    firsts: dict[frozenset[tuple[int, int, int]], str] = {}
    spare = {
        term
        for term, where in uses.items()
        if term not in distinct and firsts.setdefault(frozenset(where), term) != term
    }

    def pruned(node: Eraser) -> Eraser:
        if isinstance(node, Chain):
            rest = [o for o in node.operands if not (isinstance(o, Window) and o.terms[0] in spare)]
            return node.of(map(pruned, rest))
        return Complement(pruned(node.operand)) if isinstance(node, Complement) else node

    return (pruned(a), pruned(b)) if spare else (a, b)
