from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import click

from termtool.base.conditions import only
from termtool.base.errors import UsageError, quoted
from termtool.cli.command import command
from termtool.cli.params import (
    applies,
    index_options,
    layer_option,
    no_names_option,
    options_of,
    rows_options,
    runtime_options,
    top_option,
)
from termtool.cli.session import Session
from termtool.questions.counts.options import (
    NEAR,
    NGRAMS_STAY_INSIDE,
    TermListOptions,
    list_conditions,
)

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index


def _kind_of_list(o: Any) -> str:
    if o.doc is not None:
        return "tfidf"
    if o.measure and (o.near is not None or o.within is not None):
        return "collocates"
    return "frequency" if o.near is None else "ppmi"


@command(
    "termtool terms --where folder=comedies --stop-list english",
    "termtool terms --doc hamlet --no-names",
    "termtool terms --near fool",
    "termtool terms --in 'E(woman,1,0)' --layer pos",
    "termtool terms --ngram 4 --min-docs 5",
    both={"measure": "termtool collocates WORD"},
)
@click.option("--doc", metavar="ID", help="This document's terms, by tf-idf.")
@click.option(
    "--near", metavar="WORD", help="This word's collocates, by PPMI; with --measure, a pattern's."
)
@click.option("--in", "within", metavar="ERASER", help="Count only what this eraser keeps.")
@options_of(TermListOptions)
@click.option("--why", is_flag=True, help="With --measure, show a source line for each collocate.")
@no_names_option
@top_option(20)
@applies(
    only(
        "near within",
        lambda o: o.doc is None,
        "does not go with --doc; --where doc=ID counts in one document",
    ),
    only("within", lambda o: o.near is None, "does not go with --near; keep one"),
    list_conditions(_kind_of_list),
    only(
        "why",
        lambda o: _kind_of_list(o) == "collocates",
        "cites collocates; add --measure logdice to --near or --in",
    ),
    only(
        "boundary",
        lambda o: o.near is not None or o.within is not None or o.ngram > 1,
        "stops windows and n-grams; add --in or --ngram, or drop it",
    ),
    only(
        "boundary",
        lambda o: (
            o.within is not None or o.ngram == 1 or o.boundary not in ("document", "paragraph")
        ),
        NGRAMS_STAY_INSIDE,
    ),
    only(
        "hits",
        lambda o: o.near is not None or o.within is not None,
        "chooses among the matches of a pattern; add --in, or drop it",
    ),
)
@layer_option
@index_options
@rows_options()
@runtime_options
def terms(
    session: Session,
    options: TermListOptions,
    why: bool,
    no_names: bool,
    top: int,
    **questions: str | None,
) -> None:
    """List common terms or n-grams, or a document's telling ones.

    It has no --by: --where FIELD=VALUE lists one group's terms, and `termtool keywords --a
    FIELD=VALUE` those that set it apart. --near and --in with --measure are an older form of
    `termtool collocates`.
    """
    asked = {name: text for name, text in questions.items() if text is not None}
    kind = _kind_of_list(SimpleNamespace(**questions, measure=options.measure))
    if kind in ("tfidf", "ppmi"):
        _from_matrix(session, kind, *asked.values(), options=options, top=top, no_names=no_names)
        return

    index = session.index()
    eraser = _eraser(session, index, options, **asked) if asked else None
    if eraser is not None and kind == "collocates":
        from termtool.questions.collocates.windows import CitedCollocate, Collocate, collocates_in

        rows = collocates_in(index, eraser, options, top=top, no_names=no_names, why=why)
        session.emit(CitedCollocate if why else Collocate, rows)
    else:
        from termtool.questions.counts.frequency_list import Term, frequency_list

        listed = frequency_list(index, options, top, no_names, eraser, session.runtime)
        session.emit(Term, listed)


def _eraser(
    session: Session,
    index: Index,
    options: TermListOptions,
    near: str | None = None,
    within: str = "",
) -> Eraser:
    from termtool.erasers.binding import with_queries
    from termtool.erasers.evaluation import as_eraser, pattern_eraser

    eraser = (
        as_eraser(within, session.config.erasers) if near is None else pattern_eraser(near, NEAR)
    )
    unchosen = {"boundary", "hits"} - session.given
    return with_queries(index, eraser, options.boundary, options.hits, unchosen)


def _from_matrix(
    session: Session, kind: str, subject: str, *, options: TermListOptions, top: int, no_names: bool
) -> None:
    from termtool.questions.counts.term_lists import WeightedTerm, collocates, distinctive_terms

    def refusal(flag: str) -> UsageError:
        other = ", or add --measure logdice" if kind == "ppmi" else ""
        return UsageError(
            f"these weights come from {kind}.npz; give {flag} to `termtool {kind}`{other}"
        )

    if session.where:
        raise refusal("--where")
    model = session.model(kind)
    if session.layer and session.layer.strip().lower() != (model.options.get("layer") or "word"):
        raise refusal(quoted("--layer", session.layer))
    weighted = collocates if kind == "ppmi" else distinctive_terms
    session.emit(WeightedTerm, weighted(model, subject, options, top=top, no_names=no_names))
