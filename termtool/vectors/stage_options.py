"""The options of the stages that make matrices and vectors."""

from dataclasses import dataclass, fields

from termtool.base.conditions import Condition, Test, only
from termtool.base.limits import MAX_DIMS
from termtool.base.options import Options, option
from termtool.vectors.options import TermOptions, WindowOptions


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(TermOptions):
    """What tf-idf and PPMI have in common."""

    compact: bool = option(False, "Leave out the copy by columns; look-ups slow down.")


@dataclass(frozen=True, kw_only=True)
class TfidfOptions(MatrixOptions):
    """The options of `termtool tfidf`, under the same names."""

    min_count: int | None = option(None, "Drop rarer terms.  [default: 1]", least=0)


@dataclass(frozen=True, kw_only=True)
class PpmiOptions(MatrixOptions, WindowOptions):
    """The options of `termtool ppmi`, under the same names."""

    alpha: float = option(0.75, "Context smoothing; 1 is none.", least=0)
    add_k: float = option(0.0, "Add this to every count, unseen too.", least=0, most=1e100)
    shift: float = option(1.0, "Subtract its log2.", above=0)
    observed_only: bool = option(False, "With --add-k, store no unseen pair.")
    discount: float = option(
        0.0, "Multiply weights by count / (count + K).", "K", least=0, most=1e6
    )
    adjust: bool = option(
        False, "Hold back neighbours that are close to everything, or in one document."
    )
    contexts: str | None = option(
        None,
        "Take the contexts from this layer, as in lemma. The rows stay as they are.",
        "LAYER",
        parse=lambda name: name.strip().lower(),
    )

    conditions = only(
        "observed_only",
        lambda o: o.add_k,
        "does nothing without --add-k; add --add-k 1, or drop it",
    )


def counting_conditions(has_index: Test) -> list[Condition]:
    """The options that say how pairs are counted apply only if PPMI is made from an index."""
    reason = "applies to an index; a table is already counted, so drop it"
    names = [*(each.name for each in fields(WindowOptions)), "contexts"]
    return only(" ".join(names), has_index, reason)


@dataclass(frozen=True, kw_only=True)
class SvdOptions(Options):
    """The options of `termtool svd`, under the same names."""

    dims: int = option(300, "Dimensions to keep.", least=1, limit=MAX_DIMS)
    power: float = option(0.5, "Weight dimensions by singular value to this.", least=0, most=2)
    add_contexts: bool = option(False, "Add each word's vector as a context.")
    seed: int = option(0, "The random start.", least=0)
