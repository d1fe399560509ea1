"""What decides the contents of an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from termtool.errors import UsageError
from termtool.sources.decoding import check_encoding
from termtool.tokens.regexes import compiled
from termtool.tokens.rule import Tokenizer


@dataclass(frozen=True, kw_only=True)
class IndexOptions(Tokenizer):
    """The options of `termtool index`, under the same names."""

    glob: Sequence[str] = ()
    root: str | Path | None = None
    metadata: str | Path | None = None
    exclude: Sequence[str] = ()
    split: str | int = "file"
    encoding: str | None = None
    text_field: str = "text"
    id_field: str = "id"
    strict: bool = False

    def __post_init__(self) -> None:
        for name in "glob", "exclude":  # a lone pattern is not a sequence of letters
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))

    def check(self) -> None:
        super().check()
        for pattern in self.exclude:
            compiled(pattern)
        if self.encoding:
            check_encoding(self.encoding)
        counted = isinstance(self.split, int) and self.split > 0
        if not counted and self.split not in ("file", "paragraph", "line"):
            raise UsageError(
                f"--split is file, paragraph, line or a number of tokens, not {self.split!r}"
            )
