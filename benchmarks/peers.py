"""What a user would script instead. Each runs as a process: python peers.py NAME ARGUMENT..."""

import sys
from pathlib import Path


def _texts(folder: str):
    paths = (p for p in sorted(Path(folder).rglob("*")) if p.suffix.lower() in (".txt", ".md"))
    return (path.read_text("utf-8", "replace") for path in paths)


def count_vectorizer(folder: str) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    CountVectorizer().fit_transform(_texts(folder))


def gensim_corpus(folder: str) -> None:
    from gensim.corpora import Dictionary
    from gensim.utils import tokenize

    dictionary = Dictionary(prune_at=None)
    for text in _texts(folder):
        dictionary.doc2bow(tokenize(text, lowercase=True), allow_update=True)


def tantivy_index(folder: str, output: str) -> None:
    """With positions and stored text, like termtool's."""
    import tempfile

    import tantivy

    schema = tantivy.SchemaBuilder().add_text_field("body", stored=True).build()
    with tempfile.TemporaryDirectory(dir=output) as path:
        writer = tantivy.Index(schema, path=path).writer(heap_size=500_000_000, num_threads=2)
        for text in _texts(folder):
            writer.add_document(tantivy.Document(body=text))
        writer.commit()
        writer.wait_merging_threads()


def scipy_ppmi(index: str, output: str) -> None:
    """One COO matrix for each offset. It is spared the tokenising: it reads termtool's tokens."""
    import numpy as np
    from scipy.sparse import coo_matrix, csr_matrix, save_npz

    with np.load(index) as members:
        tokens, doc_starts = members["tokens"], members["doc_starts"]
    frequent = np.bincount(tokens) >= 5
    words = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)[tokens]
    documents = np.repeat(np.arange(len(doc_starts) - 1, dtype=np.int32), np.diff(doc_starts))
    counts = csr_matrix((frequent.sum(),) * 2)
    for offset in range(1, 6):
        left, right = words[:-offset], words[offset:]
        kept = (left >= 0) & (right >= 0) & (documents[:-offset] == documents[offset:])
        counts += coo_matrix((np.ones(kept.sum()), (left[kept], right[kept])), counts.shape).tocsr()
    counts = counts + counts.T
    totals = np.asarray(counts.sum(axis=1)).ravel()
    context = totals**0.75 / (totals**0.75).sum()
    expected = np.repeat(totals, np.diff(counts.indptr)) * context[counts.indices]
    counts.data = np.maximum(np.log2(counts.data / expected), 0).astype(np.float32)
    counts.eliminate_zeros()
    save_npz(output, counts, compressed=False)


def gensim_save(vectors: str, output: str) -> None:
    import numpy as np
    from gensim.models import KeyedVectors

    with np.load(vectors) as members:
        model = KeyedVectors(members["vectors"].shape[1])
        model.add_vectors(members["row_labels"].tobytes().decode().split("\n"), members["vectors"])
    model.save(output)


def gensim_similar(model: str, word: str) -> None:
    from gensim.models import KeyedVectors

    print(KeyedVectors.load(model, mmap="r").most_similar(word))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
