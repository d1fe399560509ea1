"""The options of the stages that make matrices and vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from termtool.base.common_options import boundary_field
from termtool.base.conditions import Condition, Force, Test, only
from termtool.base.limits import MAX_DIMS, MAX_WINDOW
from termtool.base.options import Options, option
from termtool.tokens.stop_lists import language_name


def _stop_language(name: str) -> str:
    """`none` lets a command line switch off the list of a config."""
    return "none" if name.lower() == "none" else language_name(name)


@dataclass(frozen=True, kw_only=True)
class TermOptions(Options):
    """Which terms a matrix keeps. The others leave gaps, so distances never change."""

    min_count: int | None = option(
        None, "Drop rarer terms.  [default: 5; with --counts, 1]", least=0
    )
    stop_words: Sequence[str] = option((), "Words to drop, comma-separated.", "WORDS")
    stop_file: str | Path | None = option(None, "A file of words to drop; # starts a comment.")
    stop_list: Sequence[str] = option(
        (),
        "Drop the function words of a language, as in english; none is no list.",
        "LANGUAGE",
        parse=_stop_language,
        commas=True,
        added=True,
    )

    def check(self) -> None:
        super().check()
        object.__setattr__(self, "stop_list", tuple(n for n in self.stop_list if n != "none"))


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(TermOptions):
    """What tf-idf and PPMI have in common."""

    compact: bool = option(False, "Leave out the copy by columns; look-ups slow down.", added=True)


@dataclass(frozen=True, kw_only=True)
class WindowOptions(Options):
    """Which pairs of positions count, and for how much."""

    window: int = option(4, "How far apart a pair may be.", least=1, limit=MAX_WINDOW)
    decay: str = option(
        "flat", "How a pair's weight falls with distance.", choices=("flat", "linear", "harmonic")
    )
    direction: str = option(
        "both",
        "The side on which contexts lie; split keeps the two sides apart.",
        choices=("both", "left", "right", "split"),
    )
    boundary: str = boundary_field()

    @property
    def offsets(self) -> range:
        """From the leftmost context to the rightmost, through the word itself at 0."""
        left = 0 if self.direction == "right" else -self.window
        return range(left, 1 if self.direction == "left" else self.window + 1)

    @property
    def sides(self) -> int:
        """How many columns a context has. If two, all the left ones come first."""
        return 2 if self.direction == "split" else 1


@dataclass(frozen=True, kw_only=True)
class TfidfOptions(MatrixOptions):
    """The options of `termtool tfidf`, under the same names."""

    min_count: int | None = option(None, "Drop rarer terms.", least=0)


@dataclass(frozen=True, kw_only=True)
class PpmiOptions(MatrixOptions, WindowOptions):
    """The options of `termtool ppmi`, under the same names."""

    alpha: float = option(0.75, "Context smoothing; 1 is none.", least=0)
    add_k: float = option(0.0, "Add this to every count, unseen too.", least=0, most=1e100)
    shift: float = option(1.0, "Subtract its log2.", above=0)
    observed_only: bool = option(False, "With --add-k, store no unseen pair.")
    discount: float = option(
        0.0, "Multiply weights by count / (count + K).", "K", least=0, most=1e6, added=True
    )
    adjust: bool = option(
        False, "Hold back neighbours that are close to everything, or in one document.", added=True
    )
    contexts: str | None = option(
        None,
        "Take the contexts from this layer, as in lemma. The rows stay as they are.",
        "LAYER",
        parse=lambda name: name.strip().lower(),
        added=True,
    )

    conditions = (
        *only(
            "observed_only",
            lambda o: o.add_k,
            "does nothing without --add-k; add --add-k 1, or drop it",
        ),
        *only(
            "decay",
            lambda o: o.window > 1 or o.decay == "flat",
            "does nothing with --window 1, where every pair weighs 1; widen --window, or drop it",
        ),
    )


def counting_conditions(has_index: Test) -> list[Condition]:
    """The options that say how pairs are counted apply only if PPMI is made from an index."""
    reason = "applies to an index; a table is already counted, so drop it"
    names = [*(each.name for each in fields(WindowOptions)), "contexts"]

    def refusal(name: str) -> list[Condition]:
        default = getattr(PpmiOptions, name)  # to type that earns only the warning
        return only(
            name, lambda o: has_index(o) or getattr(o, name) == default, reason, Force.REFUSE
        )

    return [each for name in names for each in refusal(name)] + only(
        " ".join(names), has_index, reason
    )


@dataclass(frozen=True, kw_only=True)
class SvdOptions(Options):
    """The options of `termtool svd`, under the same names."""

    dims: int = option(300, "Dimensions to keep.", least=1, limit=MAX_DIMS)
    power: float = option(0.5, "Weight dimensions by singular value to this.", least=0, most=2)
    add_contexts: bool = option(False, "Add each word's vector as a context.")
    seed: int = option(0, "The random start.", least=0)
