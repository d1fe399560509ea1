"""Open files of word vectors: sparse tf-idf and PPMI matrices, and dense SVD vectors."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from textwrap import shorten

from termtool.base.errors import DataError, plural
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.lookup import one_term, suggestions
from termtool.linalg.sparse import Sparse, Transpose
from termtool.store.archive import Archive
from termtool.store.closing import Closable
from termtool.store.labels import Labels
from termtool.tokens.rule import Tokenizer, normalize
from termtool.vectors.adjustment import Adjustment
from termtool.vectors.spaces import DenseSpace, Space, SparseSpace


class Model(Closable):
    """A vector for each of `terms`."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.kind = archive.kind
        self.options = archive.meta["options"]
        self.terms = Labels(archive["row_labels"], ordered=True)
        self.adjustment = Adjustment.stored_in(archive)

    def __repr__(self) -> str:
        """As in <ppmi termtool-out/ppmi.npz: 320 terms × 320 contexts, --window 5>."""
        summary, flags = self.archive.meta["summary"], self.archive.meta["command"][1:]
        column = {"ppmi": "context", "tfidf": "document", "svd": "dimension"}[self.kind]
        width = summary["dimensions" if self.kind == "svd" else "columns"]
        shape = f"{plural(len(self.terms), 'term')} × {plural(width, column)}"
        made = f", {shorten(' '.join(flags), 160)}" if flags else ""
        return f"<{self.kind} {self.archive.path}: {shape}{made}>"

    @property
    def words(self) -> Space:
        raise NotImplementedError

    @cached_property
    def index(self) -> Index:
        """The index that the model was made from, with the same documents and layer."""
        archive = self.archive.open_input()
        while archive.kind != "index":
            archive = archive.open_input()
        layer = self.options.get("layer", schema.WORD)
        return Index(archive).where_recorded(self.options["where"]).on_layer(layer)

    def term_of(self, word: str) -> str:
        if "index" not in self.options:  # a table's labels are whole, even if they hold spaces
            return normalize(word.strip())
        if "layer" in self.options:
            with suppress(DataError):  # without the index, a term must be given as it is listed
                return one_term(self.index.tokenizer, word)
            if self.terms.find(word) is not None:
                return word
        tokenizer = Tokenizer.from_record(self.options["index"])
        # A file that marks its own tokens may have some that the rule would cut, such as e-mail.
        (uncut,) = tokenizer.terms_of([word.strip()])
        return one_term(tokenizer, word) if self.terms.find(uncut) is None else uncut

    def find(self, word: str) -> int:
        """A word's row, or an error that says why it has none."""
        term = self.term_of(word)
        number = self.terms.find(term)
        if number is None:
            raise DataError(self._absence(word, term))
        return number

    def _absence(self, word: str, term: str) -> str:
        hint = suggestions(term, self.terms, self.archive["row_counts"])
        try:
            index = self.index
        except DataError:
            return f"{word} is not in {self.archive.path}{hint}"
        number = index.terms.find(term)
        count = 0 if number is None else len(index.postings(number))
        if not count:
            return f"{word} is not in the {index.scope}{hint}"
        if count >= self.options["min_count"]:  # nothing else drops a term
            return f"{word} is a stop word in {self.archive.path}; rebuild it without that one"
        return (
            f"{word} occurs {plural(count, 'time')}, under the --min-count of "
            f"{self.options['min_count']}; rebuild {self.archive.path} with --min-count {count}"
        )

    def frequency(self, row: int) -> tuple[float, int | None]:
        """A term's count, and the number of its documents if that is known."""
        count = self.archive["row_counts"][row].item()
        return whole(count), int(self.archive["row_docs"][row]) or None


class Matrix(Model):
    """An open tfidf.npz or ppmi.npz: `terms` by `columns`, which are documents or contexts."""

    def __init__(self, path: str | Path | Archive) -> None:
        super().__init__(path if isinstance(path, Archive) else Archive(path, "ppmi", "tfidf"))
        self.columns = Labels(
            self.archive["col_labels"], ordered=self.kind == "ppmi" and "index" in self.options
        )

    def context_term(self, column: int) -> str:
        """A PPMI column's term. With --direction split, the column left:poor gives poor."""
        label = self.columns[column]
        return label.partition(":")[2] if self.is_split else label

    @cached_property
    def context_index(self) -> Index:
        """The index, on the layer whose terms a PPMI matrix has as its contexts."""
        return self.index.on_layer(self.options.get("contexts") or self.index.layer)

    @property
    def is_split(self) -> bool:
        return bool(self.options.get("direction") == "split")

    def cells(self, prefix: str = "") -> Sparse:
        """The weights by row; by column with the prefix col_; the raw counts with count_.

        A compact file stores no columns, so they are made in memory.
        """
        if prefix == "col_" and "col_data" not in self.archive:
            self.archive.verify()  # scipy checks no bounds
            return self.cells().transposed()
        arrays = (self.archive[prefix + name] for name in ("indptr", "indices", "data"))
        indptr, indices, data = arrays
        return Sparse(indptr, indices, data, int(self.archive["shape"][int(prefix != "col_")]))

    @property
    def _by_column(self) -> Sparse | Transpose:
        return self.cells("col_") if "col_data" in self.archive else Transpose(self.cells())

    @property
    def words(self) -> SparseSpace:
        return SparseSpace(self.cells(), self._by_column, self.archive["row_norms"], self.archive)

    @property
    def documents(self) -> SparseSpace:
        """The columns as vectors."""
        return SparseSpace(self._by_column, self.cells(), self.archive["col_norms"], self.archive)


class Vectors(Model):
    """An open svd.npz: a dense row of `vectors` for each of `terms`."""

    def __init__(self, path: str | Path | Archive) -> None:
        super().__init__(path if isinstance(path, Archive) else Archive(path, "svd"))
        self.vectors = self.archive["vectors"]

    @property
    def words(self) -> DenseSpace:
        return DenseSpace(self.vectors, self.archive["row_norms"])


def open_model(path: str | Path, *kinds: str) -> Matrix | Vectors:
    """Open a ppmi, tfidf or svd file (or only one of `kinds`). A stale one is refused."""
    archive = Archive(path, *(kinds or ("ppmi", "tfidf", "svd")))
    return Vectors(archive) if archive.kind == "svd" else Matrix(archive)


def whole(count: float) -> float:
    """A count as an int, unless a user's table has made it a fraction."""
    return int(count) if float(count).is_integer() and count < 2**53 else float(count)
