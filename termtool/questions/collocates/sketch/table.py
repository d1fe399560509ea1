"""A word sketch: the figures of one or two patterns in every relation, and the rows that show them.

    logdice = 14 + log2(2 f(node, R, c) / (f(node, R, *) + f(*, *, c)))

The score `ll` of a difference is G² of a table of two patterns by two kinds of triple: this one,
and all the pattern's others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import plural, quoted
from termtool.base.messages import note, warn
from termtool.patterns.query import bind_pattern, bind_patterns
from termtool.questions.collocates.collocates import Collocates
from termtool.questions.collocates.sketch.grammar import CLASSES, CONJUNCT, Grammar
from termtool.questions.collocates.sketch.triples import NAMED, Nodes, Triples, tally
from termtool.questions.collocates.span import typical_use
from termtool.questions.corpus import Corpus
from termtool.questions.evidence import Evidence
from termtool.questions.question import Answer
from termtool.stats.association import ROUNDING, log_dice, signed_g2
from termtool.vectors.screening import Screen

_KEYS = ("term", "relation", "pos")
_MIXED = 0.1  # the share from which a second word class or lemma is more than a stray tag


class SketchTable:
    """Figures of patterns × cells. A *cell* is a relation with a collocate."""

    @classmethod
    def of(cls, question: Collocates, corpus: Corpus) -> "SketchTable":
        if question.from_file is not None:
            hits = question.hit_set(corpus)
            grammar = Grammar(hits.index)
            return cls(
                question, grammar, [hits.name], [Nodes.of(hits.index, hits.starts, hits.ends)]
            )
        index = question.selection(corpus)
        grammar = Grammar(index)
        queries = bind_patterns(grammar.lemmas, question.patterns, question)
        nodes = [Nodes.of(index, *query.matches().marked) for query in queries]
        return cls(question, grammar, question.patterns, nodes)

    def __init__(
        self, question: Collocates, grammar: Grammar, patterns: list[str], hits: list[Nodes]
    ) -> None:
        self._index, self._question, self._nodes = grammar.lemmas, question, hits
        self._names, self._triples, totals = tally(grammar, self._nodes)
        for pattern, nodes, triples in zip(patterns, self._nodes, self._triples, strict=True):
            _account_for(grammar, pattern, nodes, triples)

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
        question, cells = self._question, np.arange(len(scores))
        least = question.least_count
        shown = (self.counts[sides, cells] >= least) & (
            self.docs[sides, cells] >= question.min_docs
        )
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
        return list(map(int, cells[order][ranks < (question.most_rows or len(order))]))

    def _screened(self) -> Array:
        index, question = self._index, self._question
        screen = Screen.of(
            index, question, no_names=question.no_names, no_numbers=question.no_numbers
        )
        passing = screen.passes(self._lemmas) & self._mostly(~self._echoes())
        if question.only:
            others = np.concatenate([each.positions[1] for each in self._triples])
            passing &= self._mostly(bind_pattern(index, question.only).passes(others))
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

    def evidence(self, side: int, cell: int) -> Evidence:
        """The collocate's token in each of one pattern's triples."""
        nodes, others = self._triples[side].positions[:, self._cells[side] == cell]

        def typical() -> list[int]:
            order, (heads, starts, ends) = np.argsort(nodes, kind="stable"), self._nodes[side]
            hits = np.searchsorted(heads, nodes[order])
            return typical_use(others[order], starts[hits], ends[hits])

        starts, reach = np.sort(others), int(np.abs(others - nodes).max(initial=0))
        return Evidence(self._index, starts, starts + 1, typical, reach)


def _account_for(grammar: Grammar, pattern: str, nodes: Nodes, triples: Triples) -> None:
    """Say why a pattern has no sketch, or that its sketch mixes two words, such as two "use"s."""
    index, pos = grammar.lemmas, grammar.pos
    if not len(nodes.positions):
        return
    if not len(triples.relations):
        warn(
            f"the head of {pattern} is in no relation, for those join nouns, verbs, adjectives and "
            "adverbs; for the words near it, drop --by"
        )
    elif pattern.isalpha():
        counts = np.bincount(pos.tokens[triples.positions[0]])
        shares = {pos.terms[n]: counts[n] / counts.sum() for n in np.argsort(-counts)[:2].tolist()}
        if len(shares) > 1 and min(shares.values()) >= _MIXED and {*shares} != {"NOUN", "PROPN"}:
            (first, most), (second, fewer) = shares.items()
            alone = quoted(f"[lemma={index.tokenizer.terms(pattern)[0]} & pos={first}]")
            note(
                f"{pattern} is {first} in {most:.0%} of its relations, and {second} in "
                f"{fewer:.0%}; for one word class, ask for {alone}"
            )


@dataclass(frozen=True)
class SketchRow:
    relation: str
    term: str
    pos: str
    count: int
    docs: int
    logdice: float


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


def sketch(table: SketchTable) -> Answer:
    """A pattern's best collocates in each grammatical relation."""
    (counts,), (docs,), (scores,) = table.counts, table.docs, table.logdice
    cells = {table.labels(cell): cell for cell in table.best(np.zeros_like(counts), scores)}
    rows = [
        SketchRow(*labels, int(counts[cell]), int(docs[cell]), float(scores[cell]))
        for labels, cell in cells.items()
    ]
    return Answer(SketchRow, rows, _KEYS, {"count": _evidence(table, 0, cells)}, "logdice")


def difference(table: SketchTable) -> Answer:
    """In each relation, the collocates that most favour one pattern, and then the other."""
    sizes = table.sizes
    signed = np.zeros(table.counts.shape[1])
    if all(sizes):
        signed = signed_g2(table.counts[0], table.counts.sum(axis=0), sizes[0], sum(sizes))
    sides, scores = (signed < 0).astype(np.int64), np.abs(signed)
    best = []
    if (scores > ROUNDING).any():
        best = table.best(sides, np.where(scores > ROUNDING, scores, -np.inf))
    elif all(sizes):
        warn("the two patterns have the same relations, so nothing parts them")
    cells, rows = {table.labels(cell): cell for cell in best}, []
    for labels, cell in cells.items():
        count_a, count_b = table.counts[:, cell].tolist()
        dice_a, dice_b = (x if np.isfinite(x) else None for x in table.logdice[:, cell].tolist())
        side, ll = "ab"[sides[cell]], float(scores[cell])
        rows.append(SketchDifference(*labels, side, ll, count_a, count_b, dice_a, dice_b))
    evidence = {"count_a": _evidence(table, 0, cells), "count_b": _evidence(table, 1, cells)}
    return Answer(
        SketchDifference, rows, _KEYS, evidence, "ll", main_count=lambda row: f"count_{row.side}"
    )


def _evidence(
    table: SketchTable, side: int, cells: dict[tuple[str, str, str], int]
) -> Callable[[Any], Evidence]:
    return lambda row: table.evidence(side, cells[row.relation, row.term, row.pos])
