"""A worker's task: spaCy analyses some paragraphs. No other module imports spaCy."""

import gc
import threading
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from termtool.base.arrays import Array, blocks, starts_of
from termtool.base.errors import DataError
from termtool.index.schema import LEMMA, WORD
from termtool.indexing.tagging.pipelines import Pipeline, find_pipeline

# The layers, with spaCy's names for them. They are the first columns of a token's row.
LAYERS = {
    WORD: "ORTH",
    LEMMA: "LEMMA",
    "pos": "POS",
    "xpos": "TAG",
    "feats": "MORPH",
    "deprel": "DEP",
}
# The other columns are the steps to the token's head, and 1 if it opens a sentence or else 0.
HEAD, OPENS, COLUMNS = range(len(LAYERS), len(LAYERS) + 3)
UNKNOWN = -1  # in the column OPENS, from a pipeline that finds no sentences

_UNUSED = "ner entity_ruler entity_linker span_ruler spancat textcat textcat_multilabel".split()
_BATCH_CHARACTERS = 16_000  # larger batches are little faster, and take far more memory
_MOST_STRINGS = 300_000  # spaCy keeps every word that it has met, so it is then loaded afresh

_loaded: dict[Pipeline, Any] = {}
_lock = threading.Lock()  # a pipeline serves one thread at a time, and a Dask worker has several


class Analysis(NamedTuple):
    """Some paragraphs, as the tagger has read them."""

    labels: list[str]  # the words, lemmas and tags, all in one list
    rows: Array  # tokens × COLUMNS; a layer's column has numbers into `labels`
    sizes: Array  # by paragraph: its tokens


def analyse(task: tuple[Pipeline, Sequence[Sequence[str]]]) -> list[Analysis]:
    """An analysis for each list of paragraphs."""
    pipeline, pieces = task
    texts = [text for piece in pieces for text in piece]
    with _lock:
        nlp = _load(pipeline)
        with threadpool_limits(1):
            tables = (_table(*pair, pipeline) for pair in _parsed(nlp, texts))
            found = [_numbered([*islice(tables, len(each))], nlp.vocab.strings) for each in pieces]
        gc.collect(0)  # workers run without the collector, and spaCy leaves cycles
    return found


def unload() -> None:
    """Give back the pipeline's memory, if it has run in this process."""
    with _lock:
        if _loaded:
            _loaded.clear()
            gc.collect()


def _load(pipeline: Pipeline) -> Any:
    if pipeline in _loaded and len(_loaded[pipeline].vocab.strings) < _MOST_STRINGS:
        return _loaded[pipeline]
    if find_pipeline(pipeline.source) != pipeline:
        raise DataError(
            f"a worker has another {pipeline.name} or another spaCy; install {pipeline.name} "
            f"{pipeline.version} and spaCy {pipeline.spacy_version} on every machine"
        )
    _loaded.clear()
    gc.collect()
    try:
        import spacy
        from thinc.api import use_ops

        with use_ops("numpy", use_blis=False):  # numpy multiplies matrices a quarter faster
            _loaded[pipeline] = spacy.load(pipeline.source, exclude=_UNUSED)
    except MemoryError:
        raise
    except Exception as error:  # a pipeline runs code of its own, which may raise anything
        raise DataError(
            f"spaCy cannot load {pipeline.source} ({' '.join(str(error).split())[:300]}); "
            "install it again, with the packages that it needs"
        ) from None
    return _loaded[pipeline]


def _parsed(nlp: Any, texts: list[str]) -> Iterator[tuple[Any, str]]:
    for first, end in blocks(starts_of(np.array([*map(len, texts)])), _BATCH_CHARACTERS):
        batch = texts[first:end]
        yield from zip(nlp.pipe(batch, batch_size=len(batch)), batch, strict=True)


def _table(parsed: Any, text: str, pipeline: Pipeline) -> Array:
    """A paragraph's rows, with spaCy's hashes for labels."""
    if "".join(parsed.text.split()) != text.replace(" ", ""):
        raise DataError(
            f"{pipeline.name} changes the text that it reads, as in {text[:40]!r}, so its tokens "
            "cannot be found in the source; use another pipeline"
        )
    table: Array = parsed.to_array([*LAYERS.values(), "HEAD", "SENT_START"]).view(np.int64)
    table[:, OPENS] = table[:, OPENS] == 1 if parsed.has_annotation("SENT_START") else UNKNOWN
    return table


def _numbered(tables: list[Array], strings: Any) -> Analysis:
    rows = np.concatenate(tables)
    hashes, numbers = np.unique(rows[:, :HEAD].astype(np.uint64), return_inverse=True)
    rows[:, :HEAD] = numbers.reshape(-1, HEAD)
    labels = [strings[each] for each in hashes.tolist()]
    return Analysis(labels, rows.astype("<i4"), np.array([*map(len, tables)], "<i4"))
