"""The options of ranked retrieval."""

from collections.abc import Sequence
from dataclasses import dataclass

from termtool.base.errors import UsageError
from termtool.base.options import Options, option
from termtool.tokens.options import BOUNDARIES


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """The options of `termtool search`, under the same names."""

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
        (), "Only documents that hold this phrase or pattern. Repeatable.", "PATTERN"
    )
    boundary: str = option(
        "document", "What a match of --require never crosses.", choices=BOUNDARIES
    )
    top: int = option(10, "Documents for each query; 0 is all.", least=0)

    def check(self) -> None:
        if self.feedback and self.model != "bm25":
            raise UsageError("--feedback reweighs BM25's query; drop it, or choose --model bm25")
