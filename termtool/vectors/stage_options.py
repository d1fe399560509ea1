"""The options of the stages that make matrices and vectors."""

from dataclasses import dataclass, replace
from typing import Any

from termtool.base.common_options import BOUNDARIES
from termtool.base.conditions import Condition, Test, only
from termtool.base.limits import MAX_DIMS, MAX_WINDOW
from termtool.base.options import Options, option
from termtool.vectors.options import TermOptions

# What `ppmi` takes for an option that is not given: (by default, with --textbook).
_PPMI_DEFAULTS = {
    "window": (5, 4),
    "decay": ("harmonic", "flat"),
    "direction": ("split", "both"),
    "boundary": ("sentence", "document"),
    "discount": (1, 0),
    "adjust": (True, False),
    "min_count": (5, 5),
}
_TINY_CORPUS, _SMALL_CORPUS = 4_000, 50_000  # tokens


def _ppmi_option(name: str, help: str, metavar: str | None = None, **rules: Any) -> Any:
    usual, textbook = _PPMI_DEFAULTS[name]
    return option(None, f"{help}  [default: {usual}; textbook: {textbook}]", metavar, **rules)


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(TermOptions):
    """What tf-idf and PPMI have in common."""

    compact: bool = option(False, "Leave out the copy by columns; look-ups slow down.", rare=True)


@dataclass(frozen=True, kw_only=True)
class TfidfOptions(MatrixOptions):
    """The options of `termtool tfidf`, under the same names."""


@dataclass(frozen=True, kw_only=True)
class PpmiOptions(MatrixOptions):
    """The options of `termtool ppmi`, under the same names. None leaves the choice to the stage."""

    textbook: bool = option(False, "Start from the textbook's settings, as --counts does.")
    min_count: int | None = option(
        None, "Drop rarer terms.  [default: 5, or less on a small corpus]", least=0
    )
    window: int | None = _ppmi_option(
        "window", "How far apart a pair may be.", least=1, limit=MAX_WINDOW
    )
    decay: str | None = _ppmi_option(
        "decay",
        "How a pair's weight falls with distance.",
        choices=("flat", "linear", "harmonic"),
        rare=True,
    )
    direction: str | None = _ppmi_option(
        "direction",
        "The side on which contexts lie; split keeps the two sides apart.",
        choices=("both", "left", "right", "split"),
        rare=True,
    )
    boundary: str | None = _ppmi_option("boundary", "What no window crosses.", choices=BOUNDARIES)
    alpha: float = option(0.75, "Context smoothing; 1 is none.", least=0, rare=True)
    add_k: float = option(
        0.0, "Add this to every count, unseen too.", least=0, most=1e100, rare=True
    )
    shift: float = option(1.0, "Subtract its log2.", above=0, rare=True)
    observed_only: bool = option(False, "With --add-k, store no unseen pair.", rare=True)
    discount: float | None = _ppmi_option(
        "discount", "Multiply weights by count / (count + K).", "K", least=0, most=1e6, rare=True
    )
    adjust: bool | None = option(
        None,
        "Hold back neighbours that are close to everything, or in one document.  "
        "[default: on, but not on a tiny corpus or with --textbook]",
        negatable=True,
        rare=True,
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

    def settled(self, tokens: int | None) -> "PpmiOptions":
        """These options with every choice made, for so many tokens, or for a table of counts."""
        textbook = self.textbook or tokens is None
        defaults: dict[str, Any] = {name: both[textbook] for name, both in _PPMI_DEFAULTS.items()}
        if tokens is None:
            defaults.update(min_count=1)
        elif tokens < _TINY_CORPUS and not textbook:  # too few words recur to tell the hubs
            defaults.update(min_count=1, adjust=False)
        elif tokens < _SMALL_CORPUS and not textbook:
            defaults.update(min_count=3)
        unset = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return replace(self, textbook=textbook, **unset)


def counting_conditions(has_index: Test) -> list[Condition]:
    """The options that say how pairs are counted apply only if PPMI is made from an index."""
    reason = "applies to an index; a table is already counted, so drop it"
    return only("window decay direction boundary contexts", has_index, reason)


@dataclass(frozen=True, kw_only=True)
class SvdOptions(Options):
    """The options of `termtool svd`, under the same names."""

    dims: int = option(300, "Dimensions to keep.", least=1, limit=MAX_DIMS)
    power: float = option(0.5, "Weight dimensions by singular value to this.", least=0, most=2)
    add_contexts: bool = option(False, "Add each word's vector as a context.", rare=True)
    seed: int = option(0, "The random start.", least=0, rare=True)
