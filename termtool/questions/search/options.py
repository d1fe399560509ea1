"""The options of ranked retrieval."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.common_options import boundary_field
from termtool.base.conditions import only
from termtool.base.options import Options, option

DOCUMENT_OPTIONS = "model k1 b gamma feedback"  # they say how whole documents are ranked


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """The options of `termtool search`, under the same names."""

    passages: bool = option(
        False, "Rank passages and not whole documents, as long texts need.", negatable=True
    )
    context: int = option(15, "With --passages, the tokens shown on each side.", least=0)
    model: str = option(
        "bm25",
        "BM25, the tf-idf cosine, or BM25 over density operators.",
        choices=("bm25", "tfidf", "density"),
    )
    k1: float = option(1.2, "In BM25, how long a word's repeats go on counting.", above=0, most=1e3)
    b: float = option(0.75, "In BM25, how much length costs.", least=0, most=1)
    gamma: float = option(
        0.3, "With --model density, the weight of nearness; 0 is BM25.", least=0, most=1
    )
    feedback: bool = option(False, "Add terms from the best documents, and search again.")
    require: Sequence[str] = option(
        (), "Only documents or passages that hold this phrase or pattern. Repeatable.", "PATTERN"
    )
    boundary: str = boundary_field()
    top: int = option(10, "Documents or passages for each query; 0 is all.", least=0)

    conditions = (
        *only(
            DOCUMENT_OPTIONS,
            lambda o: not o.passages,
            "is for ranking whole documents; drop it, or drop --passages",
        ),
        *only("context", lambda o: o.passages, "goes with --passages; add that"),
        *only(
            "feedback",
            lambda o: o.model == "bm25",
            "reweighs BM25's query; drop it, or choose --model bm25",
        ),
        *only(
            "k1 b",
            lambda o: o.model != "tfidf",
            "does nothing with --model tfidf; drop it, or choose --model bm25",
        ),
        *only(
            "gamma",
            lambda o: o.model == "density",
            lambda o: f"does nothing with --model {o.model}; drop it, or choose --model density",
        ),
        *only(
            "boundary",
            lambda o: o.require,
            "does nothing without --require; drop it, or add a pattern",
        ),
    )
