"""The three panes of a page: a question's rows, the lines of one row, and the text of one line."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from termtool.base.errors import TermtoolError, UsageError, quoted
from termtool.base.messages import Message, held_messages
from termtool.index.schema import WORD
from termtool.questions.lines.concordance import Concordance
from termtool.questions.lines.kwic import Kwic
from termtool.questions.lines.reading import Reading
from termtool.questions.question import Answer, Question, ask
from termtool.serve.address import Address
from termtool.serve.codes import name_for
from termtool.serve.site import Site

PAGE = 50  # rows
PARAGRAPHS = 12  # that the text gains at a time
_ARRANGING = (
    "sort",
    "frequent-first",
    "context",
    "fields",
    "punctuation",
    "no-punctuation",
    "tags",
)


@dataclass
class Pane:
    address: Address  # whose download gives its rows
    question: Question | None = None
    answer: Answer | None = None
    command: str = ""
    page: int = 1
    rows: list[Any] = field(default_factory=list)  # of that page
    has_more: bool = False
    error: TermtoolError | None = None

    @property
    def first(self) -> int:
        return (self.page - 1) * PAGE

    @property
    def total(self) -> int | None:
        """None while there are rows that have not been worked out."""
        if self.answer and isinstance(self.answer.rows, Sized):
            return len(self.answer.rows)
        return None if self.has_more else self.first + len(self.rows)

    @property
    def messages(self) -> list[Message]:
        return self.answer.messages if self.answer else []

    def turn_to(self, page: int) -> None:
        assert self.answer is not None
        self.page, rows = page, self.answer.rows
        start, end = self.first, self.first + PAGE + 1
        found = list(rows[start:end] if isinstance(rows, Sequence) else islice(rows, start, end))
        self.rows, self.has_more = found[:PAGE], len(found) > PAGE


class View:
    """What one address shows. Each pane is asked when it is first needed."""

    def __init__(self, site: Site, address: Address) -> None:
        self.site, self.address, self.build = site, address, site.build()

    def asked(self, address: Address) -> Pane:
        """The answer to an address, with none of its rows read."""
        question = address.question(self.site.codes.path)
        answer = ask(question, self.build)
        pane = Pane(address.without("page", "kwic.page"), question, answer)
        pane.command = self.site.command_line(question)
        if arranged := address.part("kwic").without("page").pairs:
            self._pipe(pane, Address("kwic", arranged))
        return pane

    def _pipe(self, pane: Pane, address: Address) -> None:
        """--lines has no options of its own, so a pipe to `kwic --from -` sorts or samples it."""
        kwic = address.question(self.site.codes.path)
        assert isinstance(kwic, Kwic) and pane.answer is not None
        lines = pane.answer.rows
        if not isinstance(lines, Concordance):
            raise UsageError("kwic.sort and its like arrange lines; choose a row with lines=VALUE")
        if unusable := {name for name, _ in address.pairs} - {*_ARRANGING, "sample", "seed"}:
            raise UsageError(f"kwic.{unusable.pop()} cannot arrange a row's lines; leave it out")
        layer = lines.hits.index.layer
        kwic = replace(kwic, layer=None if layer == WORD else layer)
        with held_messages() as told:
            arranged = Concordance.of_hits(lines.hits, kwic).answer()
        pane.answer = replace(arranged, messages=pane.answer.messages + told)
        flags = quoted("--from", "-", *kwic.flags(), *self.site.flags)
        pane.command += f" | termtool kwic {flags}"

    def paged(self, address: Address, pages: Address | None = None) -> Pane:
        """One page of an answer, or its error."""
        try:
            pane = self.asked(address)
            pane.turn_to((pages or address).page)
        except TermtoolError as error:
            return Pane(address, error=error)
        return pane

    @cached_property
    def main(self) -> Pane:
        return self.paged(self.address.asked, self.address)

    @property
    def takes_filters(self) -> bool:
        """A question that reads a matrix, as `similar WORD` does, has no use for --where."""
        try:
            self.address.asked.having({"where": "doc!="}).question(self.site.codes.path)
        except UsageError:
            return self.main.question is None
        return True

    @property
    def has_chosen_row(self) -> bool:
        return bool(self.address.values("lines"))

    @cached_property
    def lines(self) -> Pane | None:
        """A chosen row's lines, or the main answer itself if that is a concordance."""
        if self.has_chosen_row:
            return self.paged(self.address.without("show."), self.address.part("kwic"))
        is_concordance = self.main.answer and isinstance(self.main.answer.rows, Concordance)
        return self.main if is_concordance else None

    @property
    def set_name(self) -> str:
        """Of the set that holds the codes of these lines. Their order and width do not matter."""
        if self.address.command in ("kwic", "freq") and any(self.address.values("from")):
            return self.address.values("from")[0]  # they are some of that set's own hits
        names = (*_ARRANGING, "page")
        address = self.address.without("show.", *names, *(f"kwic.{each}" for each in names))
        question = address.question(self.site.codes.path)
        piped = [word for pair in sorted(address.part("kwic").pairs) for word in pair]
        return name_for([question.command, *question.flags(), *piped])

    def place_of(self, row: Any) -> Address:
        """The question that shows a row in its text."""
        place = Address("show").having({"q": row.doc})
        if getattr(row, "end", None):
            return place.having({"at": row.start, "end": row.end})
        answer = self.main.answer
        if answer and "snippet" in answer.evidence and len(found := answer.evidence_of(row)):
            origin = found.index.doc_starts[found.index.document_of(found.starts[:1])[0]]
            return place.having({"at": found.starts[0] - origin, "end": found.ends[-1] - origin})
        return place.having({"line": row.line})

    def marking(self) -> dict[str, object]:
        """The options of `show` that mark the main question's hits, or dim what it erases."""
        address, typed = self.address, [each for each in self.address.values("q") if each.strip()]
        if address.command not in ("kwic", "erase") or not typed:
            return {}
        return {"mark": typed[0]} | {n: address.values(n) for n in ("boundary", "hits", "layer")}

    @cached_property
    def chosen_place(self) -> Address | None:
        """What the address names or, failing that, the place of the first line."""
        if self.address.command == "show":
            return self.address
        if (place := self.address.part("show")).pairs:
            return place
        rows = (self.lines or self.main).rows
        has_place = rows and hasattr(rows[0], "doc") and hasattr(rows[0], "line")
        return self.place_of(rows[0]) if has_place else None

    @cached_property
    def text(self) -> Pane | None:
        if (place := self.chosen_place) is None:
            return None
        typed = {name: place.values(name) for name, _ in place.pairs if any(place.values(name))}
        usual: dict[str, object] = {"paragraphs": f"1-{2 * PARAGRAPHS}"}
        if typed.keys() & {"at", "line", "paragraphs"}:
            usual = {} if "paragraphs" in typed else {"context": PARAGRAPHS}
        marking = {} if "mark" in typed else self.marking()
        return self.reading(Address("show").having(typed | marking | usual | typed))

    def reading(self, address: Address) -> Pane:
        """A pane whose one row is an excerpt of a document."""
        try:
            pane = self.asked(address)
            assert isinstance(pane.answer, Reading)
            excerpts = islice(pane.answer.excerpts, 1)
            pane.rows = [replace(each, lines=list(each.lines)) for each in excerpts]
        except TermtoolError as error:
            return Pane(address, error=error)
        return pane

    def pictures(self) -> list[Pane]:
        """For `compare-erasers`: one paragraph under each of two erasers, and under both orders."""
        if self.address.command != "compare-erasers" or not self.main.rows:
            return []
        a, b = self.main.rows[0].a, self.main.rows[0].b
        for eraser in f"({a}) >> ({b})", f"({b}) >> ({a})", f"({a}) & ({b})", a:
            kept = self.address.to("erase", "where", "boundary", "hits", q=eraser)
            if rows := self.paged(kept).rows:
                place = kept.to("show", "boundary", "hits", q=rows[0].doc, line=rows[0].line)
                marks = a, b, f"({a}) >> ({b})", f"({b}) >> ({a})"
                return [self.reading(place.having({"mark": mark})) for mark in marks]
        return []
