from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from termtool.base.errors import UsageError, quoted
from termtool.cli.command import command
from termtool.cli.params import (
    index_options,
    layer_option,
    options_of,
    rows_options,
    runtime_options,
    top_option,
)
from termtool.cli.session import Session
from termtool.lexicon.options import UNUSED, TermListOptions

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser

_QUESTIONS = {"doc": "--doc", "near": "--near", "within": "--in"}
_NEAR = 5  # tokens on each side


@command(
    "termtool terms --where folder=comedies --stop-list english",
    "termtool terms --doc hamlet --no-names",
    "termtool terms --near fool --measure logdice --why",
    "termtool terms --in 'E(woman,1,0)' --layer pos",
    "termtool terms --ngram 4 --min-docs 5",
    asks=tuple(_QUESTIONS),
)
@click.option("--doc", metavar="ID", help="This document's terms, by tf-idf.")
@click.option(
    "--near", metavar="WORD", help="This word's collocates, by PPMI; with --measure, a pattern's."
)
@click.option("--in", "within", metavar="ERASER", help="Count only what this eraser keeps.")
@options_of(TermListOptions)
@click.option("--why", is_flag=True, help="With --measure, show a source line for each collocate.")
@click.option("--no-names", is_flag=True, help="Drop words that are almost always capitalised.")
@top_option(20)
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
    """List common terms, n-grams, or a word's collocates.

    With --doc, it lists a document's distinctive terms. It has no --by: --where FIELD=VALUE lists
    one group's terms, and `termtool contrast --a FIELD=VALUE --by frequency` its keywords.
    """
    asked = {name: text for name, text in questions.items() if text is not None}
    kind = _kind_of_list(session, asked, options)
    options = _in_force(session, options, kind, asked, top).for_list(kind)
    if "why" in session.typed and kind != "collocates":
        raise UsageError("--why cites collocates; add --measure logdice to --near or --in")
    if "boundary" in session.typed and not asked and options.ngram == 1:
        raise UsageError("--boundary stops windows and n-grams; add --in or --ngram, or drop it")
    if kind in ("tfidf", "ppmi"):
        _from_matrix(session, kind, *asked.values(), options=options, top=top, no_names=no_names)
        return

    eraser = _eraser(session, **asked) if asked else None
    if eraser is not None and kind == "collocates":
        from termtool.lexicon.collocation import CitedCollocate, Collocate, collocates_in

        rows = collocates_in(session.index(), eraser, options, top=top, no_names=no_names, why=why)
        session.emit(CitedCollocate if why else Collocate, rows)
    else:
        from termtool.lexicon.frequency_list import Term, frequency_list

        listed = frequency_list(session.index(), options, top, no_names, eraser, session.runtime)
        session.emit(Term, listed)


def _eraser(session: Session, near: str | None = None, within: str = "") -> Eraser:
    from termtool.erasers.evaluation import as_eraser, pattern_eraser

    if near is not None:
        return pattern_eraser(near, _NEAR)
    return as_eraser(within, session.config.erasers)


def _kind_of_list(session: Session, asked: dict[str, str], options: TermListOptions) -> str:
    if len(asked) > 1:
        first, second, *_ = (flag for name, flag in _QUESTIONS.items() if name in asked)
        hint = "; --where doc=ID counts in one document" if "doc" in asked else ""
        raise UsageError(f"give {first} or {second}, not both{hint}")
    if "doc" in asked:
        return "tfidf"
    outranked = "ngram" in session.typed and "measure" not in session.typed
    if asked and options.measure and not outranked:
        return "collocates"
    return "ppmi" if "near" in asked else "frequency"


def _in_force(
    session: Session, options: TermListOptions, kind: str, asked: dict[str, str], top: int
) -> TermListOptions:
    """The options, less those of the config that are meant for another kind of list."""
    typed = session.typed
    unused = set(UNUSED[kind]) if not asked or typed & set(asked) else set()
    # A stop list would take "on the other hand" from the n-grams, "is" from the forms of BE,
    # and "the" from a whole list that is saved as a reference.
    is_of_phrases = "ngram" in typed and options.ngram > 1
    is_of_tags = (session.layer or "word").strip().lower() not in ("word", "lemma")
    if is_of_tags or is_of_phrases or (kind == "frequency" and ("within" in typed or not top)):
        unused.add("stop_list")
    options = replace(options, **{name: getattr(TermListOptions, name) for name in unused - typed})
    if options.stop_list and "stop_list" not in typed:
        session.say("the config's stop list hides function words; --stop-list none shows them")
    return options


def _from_matrix(
    session: Session, kind: str, subject: str, *, options: TermListOptions, top: int, no_names: bool
) -> None:
    from termtool.lexicon.term_lists import WeightedTerm, collocates, distinctive_terms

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
