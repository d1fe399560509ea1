"""A pattern's collocates in each relation, and what parts two patterns there.

    logdice = 14 + log2(2 f(node, R, c) / (f(node, R, *) + f(*, *, c)))

The score `ll` of a difference is G² of a table of two patterns by two kinds of triple: this one,
and all the pattern's others.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import plural, quoted, warn
from termtool.base.notes import note
from termtool.index.index import Index
from termtool.index.schema import LEMMA
from termtool.lexicon.options import CollocateOptions
from termtool.patterns.query import bind_pattern, bind_patterns
from termtool.sketch.grammar import CLASSES, CONJUNCT, Grammar
from termtool.sketch.triples import NAMED, Nodes, Triples, tally
from termtool.vectors.screening import Screen
from termtool.weights import ROUNDING, log_dice, signed_g2

_MIN_COUNT, _TOP = 3, 5
_MIXED = 0.1  # the share of a second word class among the hits that earns a note


@dataclass(frozen=True)
class SketchRow:
    relation: str
    term: str
    pos: str
    count: int
    docs: int
    logdice: float


@dataclass(frozen=True)
class CitedSketchRow(SketchRow):
    source: str = field(metadata={"own_line": True})


@dataclass(frozen=True)
class SketchDifference:
    relation: str
    term: str
    pos: str
    side: str  # a or b: the pattern that has it more often
    ll: float
    count_a: int
    count_b: int
    logdice_a: float | None  # none for a count of 0
    logdice_b: float | None


@dataclass(frozen=True)
class CitedSketchDifference(SketchDifference):
    source: str = field(metadata={"own_line": True})


def word_sketch(
    index: Index, pattern: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[SketchRow]:
    """A pattern's best collocates in each grammatical relation. Its bare words are lemmas.

    `why` cites a line for each.
    """
    table = _SketchTable(index, [pattern], options or CollocateOptions())
    (counts,), (docs,), (scores,) = table.counts, table.docs, table.logdice
    rows: list[SketchRow] = []
    for cell in table.best(np.zeros(len(counts), np.int64), scores):
        figures = *table.labels(cell), int(counts[cell]), int(docs[cell]), float(scores[cell])
        rows.append(CitedSketchRow(*figures, table.cite(0, cell)) if why else SketchRow(*figures))
    return rows


def sketch_difference(
    index: Index, a: str, b: str, options: CollocateOptions | None = None, *, why: bool = False
) -> list[SketchDifference]:
    """In each relation, the collocates that most favour one pattern, and then the other."""
    table = _SketchTable(index, [a, b], options or CollocateOptions())
    sizes = table.sizes
    signed = np.zeros(table.counts.shape[1])
    if all(sizes):
        signed = signed_g2(table.counts[0], table.counts.sum(axis=0), sizes[0], sum(sizes))
    sides, scores = (signed < 0).astype(np.int64), np.abs(signed)
    rows: list[SketchDifference] = []
    for cell in table.best(sides, np.where(scores > ROUNDING, scores, -np.inf)):
        side, (count_a, count_b) = int(sides[cell]), table.counts[:, cell].tolist()
        dice_a, dice_b = (x if np.isfinite(x) else None for x in table.logdice[:, cell].tolist())
        row = SketchDifference(
            *table.labels(cell), "ab"[side], float(scores[cell]), count_a, count_b, dice_a, dice_b
        )
        rows.append(
            CitedSketchDifference(**vars(row), source=table.cite(side, cell)) if why else row
        )
    return rows


class _SketchTable:
    """Figures of patterns × cells. A *cell* is a relation with a collocate."""

    def __init__(self, index: Index, patterns: Sequence[str], options: CollocateOptions) -> None:
        grammar = Grammar(index)
        self._index, self._options = index.on_layer(LEMMA), options
        queries = bind_patterns(self._index, patterns, options.boundary, options.hits)
        self._nodes = [Nodes.of(index, *query.matches().marked) for query in queries]
        self._names, self._triples, totals = tally(grammar, self._nodes)
        for pattern, nodes, triples in zip(patterns, self._nodes, self._triples, strict=True):
            _account_for(self._index, pattern, nodes, triples)

        keys = [each.relations * len(totals) + each.collocates for each in self._triples]
        cells, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        self._relations, collocates = np.divmod(cells, len(totals))
        self._lemmas, self._classes = np.divmod(collocates, len(CLASSES))
        self._cells = np.split(numbers, np.cumsum([*map(len, keys)])[:-1])  # of each triple
        self.sizes = [*map(len, keys)]  # f(node, *, *)
        self.counts = np.array([np.bincount(own, minlength=len(cells)) for own in self._cells])
        self.docs = np.array([self._documents(n, len(cells)) for n in range(len(patterns))])
        self._relation_sizes = np.array(
            [np.bincount(each.relations, minlength=len(self._names)) for each in self._triples]
        )
        with np.errstate(divide="ignore"):
            in_relation = self._relation_sizes[:, self._relations]
            self.logdice = log_dice(self.counts, totals[collocates] + in_relation, 0)

    def _documents(self, side: int, cells: int) -> Array:
        documents = self._index.document_of(self._triples[side].positions[0])
        width = len(self._index.selected)
        pairs = np.sort(self._cells[side] * width + documents)
        return np.bincount(pairs[changes(pairs)] // width, minlength=cells)

    def best(self, sides: Array, scores: Array) -> list[int]:
        """The cells to show, by relation, then by the side that each belongs to, and by score.

        The prepositions come last, with the commonest first. A score of −inf is never shown.
        """
        options, cells = self._options, np.arange(len(scores))
        least = _MIN_COUNT if options.min_count is None else options.min_count
        shown = (self.counts[sides, cells] >= least) & (self.docs[sides, cells] >= options.min_docs)
        cells = np.flatnonzero(shown & np.isfinite(scores) & self._screened())
        if not len(cells) and all(self.sizes):
            warn(
                f"no collocate in {plural(sum(self.sizes), 'relation')} passes the filters; "
                f"lower --min-count ({least})"
            )
        sizes = self._relation_sizes.sum(axis=0)
        others = sorted(range(len(NAMED), len(sizes)), key=lambda n: (-sizes[n], self._names[n]))
        groups = (
            np.argsort([*range(len(NAMED)), *others])[self._relations[cells]] * 2 + sides[cells]
        )
        order = np.lexsort((-np.round(scores[cells], 12), groups))  # ties stay in the lemmas' order
        ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        top = _TOP if options.top is None else options.top
        return list(map(int, cells[order][ranks < (top or len(order))]))

    def _screened(self) -> Array:
        index, options = self._index, self._options
        screen = Screen.of(index, options, no_names=options.no_names, no_numbers=options.no_numbers)
        passing = screen.passes(self._lemmas) & self._mostly(~self._echoes())
        if options.only:
            others = np.concatenate([each.positions[1] for each in self._triples])
            passing &= self._mostly(bind_pattern(index, options.only).passes(others))
        return passing

    def _echoes(self) -> Array:
        """Which triples only repeat the question.

        "Freedom of speech and freedom of worship" joins freedom to itself. And that freedom goes
        with liberty is nothing that parts the two.
        """
        lemmas, echoes = self._index.tokens, []
        for side, (relations, _, (nodes, others)) in enumerate(self._triples):
            echo = (relations == NAMED.index(CONJUNCT.name)) & (lemmas[nodes] == lemmas[others])
            for rival in self._nodes[:side] + self._nodes[side + 1 :]:
                echo |= np.isin(others, rival.positions)
            echoes.append(echo)
        return np.concatenate(echoes)

    def _mostly(self, passes: Array) -> Array:
        """The cells of which half or more of the triples pass."""
        totals = self.counts.sum(axis=0)
        return np.asarray(
            2 * np.bincount(np.concatenate(self._cells), passes, len(totals)) >= totals
        )

    def labels(self, cell: int) -> tuple[str, str, str]:
        term = self._index.terms[int(self._lemmas[cell])]
        return self._names[self._relations[cell]], term, CLASSES[self._classes[cell]]

    def cite(self, side: int, cell: int) -> str:
        """The first line in which the two words stand as far apart as they most often do."""
        from termtool.index.passages import Passages

        nodes, others = self._triples[side].positions[:, self._cells[side] == cell]
        order = np.argsort(nodes, kind="stable")
        steps, firsts, counts = np.unique((others - nodes)[order], True, return_counts=True)
        chosen = order[firsts[np.lexsort((np.abs(steps), -counts))[0]]]
        positions, starts, ends = self._nodes[side]
        hit = np.searchsorted(positions, nodes[chosen])
        return Passages(self._index).citation([int(others[chosen]), *range(starts[hit], ends[hit])])


def _account_for(index: Index, pattern: str, nodes: Nodes, triples: Triples) -> None:
    """Say why a pattern has no sketch, or that its sketch mixes two words, such as two "use"s."""
    if not len(nodes.positions):
        warn(f"{pattern} has no hits in the {index.scope}, and so no relations")
    elif not len(triples.relations):
        warn(
            f"{pattern} is in no relation, for those join nouns, verbs, adjectives and adverbs; "
            "for the words near it, drop --by"
        )
    elif pattern.isalpha():
        pos = index.on_layer("pos")
        counts = np.bincount(pos.tokens[triples.positions[0]])
        shares = {pos.terms[n]: counts[n] / counts.sum() for n in np.argsort(-counts)[:2].tolist()}
        if len(shares) > 1 and min(shares.values()) >= _MIXED and {*shares} != {"NOUN", "PROPN"}:
            (first, most), (second, fewer) = shares.items()
            alone = quoted(f"[lemma={index.tokenizer.terms(pattern)[0]} & pos={first}]")
            note(
                f"{pattern} is {first} in {most:.0%} of its relations, and {second} in "
                f"{fewer:.0%}; for one word class, ask for {alone}"
            )
