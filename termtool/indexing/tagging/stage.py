"""Tagging a corpus, before it is scanned.

The sources are read into pieces, and those that the cache lacks are dealt out to the workers. So
one long book uses every core. The scan then finds each paragraph's analysis by its text.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import tee
from pathlib import Path

from termtool.base.errors import UsageError, listing, plural
from termtool.base.messages import held_messages, note, tell, warn
from termtool.base.progress import track
from termtool.indexing.messages.account import IdleOption
from termtool.indexing.options import IndexOptions
from termtool.indexing.tagging.analyses import Analyses, AnalysisCollector
from termtool.indexing.tagging.mending import mended_lemmas
from termtool.indexing.tagging.parsing import Analysis, analyse, unload
from termtool.indexing.tagging.pieces import Piece, pieces_of
from termtool.indexing.tagging.pipelines import Pipeline
from termtool.parallel.runtime import Runtime, ordered_map
from termtool.sources.cache import Cache, key_of
from termtool.sources.files import SourceFile
from termtool.tokens.languages import name_of
from termtool.tokens.stop_lists import LANGUAGES, guess_language, stop_list

_FORMAT = 1  # raise it when the same paragraphs would give another Analysis
_TASK = 32_000  # characters for a worker at a time, which take it about half a second
_WORKER_BYTES = 185 << 20  # an interpreter, spaCy and a batch; the pipeline's files come on top
_OWN_BYTES = 64 << 20  # of the process that deals out the tasks
_MANY_TASKS = 60  # for one worker; with fewer, idle cores cost under half a minute

_SAMPLE_CHARACTERS = 1_000  # from the start of each piece
_SAMPLE_TYPES = 20_000  # after so many distinct words, the sample is large enough
_FEWEST_TYPES = 50  # and with fewer it tells nothing
_FOREIGN = 0.1  # of the tokens; a language's function words make up more of its own texts


def tag_sources(
    files: list[SourceFile],
    pipeline: Pipeline,
    options: IndexOptions,
    cache: Cache,
    scratch: Path,
    runtime: Runtime,
) -> Analyses:
    if options.lemma and pipeline.gives_lemmas:
        raise UsageError(f"--lemma does not go with {pipeline.name}, which gives lemmas; drop it")
    collector, preview = AnalysisCollector(scratch), Preview()
    tagger = key_of("by", b"", _FORMAT, pipeline.digest, pipeline.spacy_version)[:19]

    def key(paragraphs: list[str]) -> str:
        return f"{_text_key(paragraphs)}.{tagger}"

    def untagged() -> Iterator[list[str]]:
        seen = set()
        for piece in track(pieces_of(files, options, cache, runtime), "Reading texts to tag"):
            preview.add(piece)
            if (own := key(piece.paragraphs)) not in seen:
                seen.add(own)
                if kept := cache.get(own):
                    collector.add(piece.paragraphs, Analysis(*kept))
                else:
                    yield piece.paragraphs

    count = 0
    # The tasks wait in a file, since the time left is known only when all have been counted.
    with open(scratch / "untagged", "w+", encoding="ascii") as waiting:
        with held_messages():  # the scan reads it all again, and warns
            for task in _tasks(untagged()):
                waiting.write(f"{json.dumps(task)}\n")
                count += 1
        preview.check(pipeline)
        waiting.seek(0)
        sent, tasks = tee((pipeline, json.loads(line)) for line in waiting)
        jobs = _jobs(pipeline, count, runtime)
        with closing(ordered_map(analyse, tasks, jobs, "processes", runtime.scheduler)) as results:
            steps = track(results, f"Tagging with {pipeline.name}", count)
            for analyses, (_, pieces) in zip(steps, sent, strict=True):
                for paragraphs, analysis in zip(pieces, analyses, strict=True):
                    cache.put(key(paragraphs), list(analysis))
                    collector.add(paragraphs, analysis)
    unload()
    mends = mended_lemmas(collector.readings(), pipeline.language, runtime.scheduler)
    return collector.finish(mends, options.split == "line")


def tags_still_in_use(
    files: list[SourceFile], options: IndexOptions, cache: Cache, runtime: Runtime
) -> list[str]:
    """The keys of any pipeline's work on text that the index still holds."""
    with held_messages():
        texts = {_text_key(each.paragraphs) for each in pieces_of(files, options, cache, runtime)}
    return [key for key in cache.keys("tag") if key.partition(".")[0] in texts]


def _text_key(paragraphs: list[str]) -> str:
    return key_of("tag", "\n".join(paragraphs).encode())


def _jobs(pipeline: Pipeline, tasks: int, runtime: Runtime) -> int:
    each = _WORKER_BYTES + 3 * pipeline.size
    jobs = max(1, min(runtime.jobs, (runtime.memory - _OWN_BYTES) // each))
    if jobs < runtime.jobs and tasks > _MANY_TASKS * jobs and not runtime.scheduler:
        note(
            f"--memory lets {jobs} of {runtime.jobs} jobs tag at once; for all of them, pass "
            f"--memory {((runtime.jobs * each + _OWN_BYTES) >> 20) + 1}M"
        )
    return jobs


def _tasks(pieces: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    task, size = [], 0
    for paragraphs in pieces:
        task.append(paragraphs)
        size += sum(map(len, paragraphs))
        if size >= _TASK:
            yield task
            task, size = [], 0
    if task:
        yield task


class Preview:
    """What is known of the texts before they are tagged, while it is still cheap to stop."""

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._retagged: dict[str, None] = {}

    def add(self, piece: Piece) -> None:
        if piece.retagged:
            self._retagged[piece.retagged] = None
        if len(self._words) < _SAMPLE_TYPES:
            sample = " ".join(piece.paragraphs)[:_SAMPLE_CHARACTERS]
            self._words.update(re.findall(r"\w+", sample.lower()))

    def check(self, pipeline: Pipeline) -> None:
        own, words = name_of(pipeline.language), self._words
        if own in LANGUAGES and len(words) >= _FEWEST_TYPES:
            is_foreign = sum(words[word] for word in stop_list(own)) < _FOREIGN * words.total()
            if is_foreign and (other := guess_language(words)):
                raise UsageError(
                    f"the texts are {other.title()}, and {pipeline.name} is for {own.title()}; "
                    "give --tag a pipeline for their language"
                )
        if names := list(self._retagged):
            warn(
                f"--tag replaces the tokens and tags that {plural(len(names), 'file')} had "
                f"({listing(names)}); to keep those, drop it"
            )
        if not pipeline.gives_sketch:
            text = (
                f"{pipeline.name} will give no word sketch; for that, use one with a tagger, "
                "and a parser with the labels of Universal Dependencies or spaCy's own"
            )
            tell(IdleOption(text))  # `similar --file` does not repeat this sort
