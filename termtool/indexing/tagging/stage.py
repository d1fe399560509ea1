"""Tagging a corpus, before it is scanned.

The sources are read into pieces, and those that the cache lacks are dealt out to the workers. So
one long book uses every core. The scan then finds each paragraph's analysis by its text.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import tee
from pathlib import Path

from termtool.base.errors import UsageError
from termtool.base.messages import held_messages, note
from termtool.base.progress import track
from termtool.indexing.options import IndexOptions
from termtool.indexing.tagging.analyses import Analyses, AnalysisCollector
from termtool.indexing.tagging.cautions import Preview
from termtool.indexing.tagging.mending import mended_lemmas
from termtool.indexing.tagging.parsing import Analysis, analyse, unload
from termtool.indexing.tagging.pieces import pieces_of
from termtool.indexing.tagging.pipelines import Pipeline
from termtool.parallel.runtime import Runtime, ordered_map
from termtool.sources.cache import Cache, key_of
from termtool.sources.files import SourceFile

_FORMAT = 1  # raise it when the same paragraphs would give another Analysis
_TASK = 32_000  # characters for a worker at a time, which take it about half a second
_WORKER_BYTES = 185 << 20  # an interpreter, spaCy and a batch; the pipeline's files come on top
_OWN_BYTES = 64 << 20  # of the process that deals out the tasks
_MANY_TASKS = 60  # for one worker; with fewer, idle cores cost under half a minute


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

    # The tasks wait in a file, since the time left is known only when all have been counted.
    with open(scratch / "untagged", "w+", encoding="ascii") as waiting:
        with held_messages():  # the scan reads it all again, and warns
            count = sum(waiting.write(f"{json.dumps(task)}\n") > 0 for task in _tasks(untagged()))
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
