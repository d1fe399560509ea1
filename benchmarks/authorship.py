"""Who wrote the disputed Federalist papers, by Burrows' Delta and by the tf-idf cosine.

    python benchmarks/authorship.py FEDERALIST

FEDERALIST holds papers/, with a file for each of the 85, and authors.csv, whose column `author` is
hamilton, madison, jay, joint or disputed. Scholars now give all the disputed papers to Madison.
As a check, each paper of a single known author is attributed too, from the others.
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from termtool import (
    DeltaOptions,
    IndexOptions,
    build_index,
    build_tfidf,
    similar_documents,
    similar_styles,
)

KNOWN = "author!=disputed", "author!=joint"


def report(name: str, rows: Iterable[Any], authors: dict[str, str]) -> None:
    guesses = {row.query: getattr(row, "group", None) or authors[row.doc] for row in rows}
    disputed = [guesses[doc] == "madison" for doc in authors if authors[doc] == "disputed"]
    known = [guesses[doc] == a for doc, a in authors.items() if a not in ("disputed", "joint")]
    print(name, *(f"{sum(right)} of {len(right)}" for right in (disputed, known)), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("federalist", type=Path, help="the folder that holds papers/")
    folder = parser.parse_args().federalist
    print("method", "disputed_to_madison", "known_right", sep="\t")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = IndexOptions(metadata=folder / "authors.csv")
        index = build_index(folder / "papers", Path(scratch, "index.npz"), options)
        codes, values = index.field("author")
        authors = {doc: values[code] for doc, code in zip(index.documents, codes, strict=True)}
        candidates = index.where(*KNOWN)
        for features in 50, 100, 200, 500:
            rows = similar_styles(
                candidates, "*", DeltaOptions(by="author", features=features), top=1
            )
            report(f"Delta by author, {features} features", rows, authors)
        report("Delta, the nearest paper", similar_styles(candidates, "*", top=1), authors)
        tfidf = build_tfidf(index, Path(scratch, "tfidf.npz"))
        nearest = similar_documents(tfidf, "*", top=1, where=KNOWN)
        report("tf-idf, the nearest paper", nearest, authors)


if __name__ == "__main__":
    main()
