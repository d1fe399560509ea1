"""The index stage: find the sources, scan them in batches, and join the shards into one file."""

import hashlib
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError, plural
from termtool.base.messages import note
from termtool.base.progress import track
from termtool.index import schema
from termtool.index.index import Index
from termtool.index.origins import Origins
from termtool.indexing.dispatch import scan
from termtool.indexing.documents.catalogue import Catalogue
from termtool.indexing.documents.dates import as_iso_dates
from termtool.indexing.documents.metadata import Metadata
from termtool.indexing.joining import join_shards
from termtool.indexing.messages.account import (
    changes_since,
    tell_what_was_taken,
    warn_of_idle_options,
)
from termtool.indexing.messages.advice import advise
from termtool.indexing.options import IndexOptions
from termtool.indexing.tagging.pipelines import Pipeline, find_pipeline
from termtool.indexing.withholding import as_recorded, as_recorded_in
from termtool.parallel.runtime import Runtime
from termtool.sources.cache import Cache, versions
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.finding import Finder, expanded
from termtool.sources.formats import FORMATS
from termtool.sources.memory import Paths, Sources, paths_or_records, written
from termtool.sources.skips import NO_ROWS, Skips
from termtool.store.archive import Meta
from termtool.store.labels import pack
from termtool.store.scratch import refuse_overwrite, scratch_folder
from termtool.store.writer import Output
from termtool.tokens.lemmas import lemmatizer_version
from termtool.tokens.stemming import stemmer_version


def build_index(
    sources: Sources,
    output: str | Path,
    options: IndexOptions | None = None,
    *,
    files: Paths = (),
    runtime: Runtime | None = None,
    cache: str | Path | None = None,
    force: bool = False,
) -> Index:
    """Index folders, files and archives ('-' is stdin), and the `files` that `find` would list.

    `sources` may also be texts in memory: a mapping of ids to texts, an iterable of records
    (dicts), or a DataFrame. A record's other fields become metadata.

    Costly reading and tagging are kept under the folder `cache`, or else beside the output.
    With `force` they are done anew.
    """
    options, runtime, output = options or IndexOptions(), runtime or Runtime(), Path(output)
    paths, records = paths_or_records(sources, options)
    tables = expanded(options.tables)
    refuse_overwrite(output, [*paths, *tables])
    metadata = Metadata.named_by(options)
    pipeline = find_pipeline(options.tag) if options.tag else None
    skips = Skips(options)
    may_skip = runtime.reuse and output.exists() and not force
    with scratch_folder(output, may_be_current=may_skip) as scratch:
        finder = Finder(skips, scratch, options, frozenset(map(os.path.realpath, tables)))
        found = finder.find(paths, map(Path, [files] if isinstance(files, str | Path) else files))
        if records is not None:
            found.insert(0, written(records, scratch))
        origins = Origins(output, paths, found, tables)
        marks = _fingerprints(found, tables, every=may_skip or bool(pipeline))
        record = partial(_record, options, pipeline, found, skips.pairs())
        target = Output(output, "index", record(marks, as_recorded_in(output, options)))
        if may_skip and target.is_current():
            origins.record(marks)
            return Index(output)

        kept = Cache.of(output, output.parent if cache is None else Path(cache), scratch, force)
        analyses = None
        if pipeline:
            from termtool.indexing.tagging.stage import tag_sources

            analyses = tag_sources(found, pipeline, options, kept, scratch, runtime)
        catalogue = Catalogue(found)
        batches = scan(found, options, catalogue, skips, scratch, runtime, kept, analyses)
        # A fingerprint that was taken earlier stands, so that a change since then is noticed.
        marks |= {path: marks[path] or m for path, m in skips.fingerprints.items()}
        documents = np.concatenate([np.zeros(0, int), *(batch.documents for batch in batches)])
        accounted = {file.name for file in catalogue.files_read()} | dict(skips.pairs()).keys()
        for name in sorted(
            {file.name for file in found if file.is_cut} - accounted
        ):  # as an emptied mailbox
            skips.skip(name, NO_ROWS)
        if not options.metadata:
            metadata = catalogue.own_metadata(skips, documents)
        skips.report()
        finder.refuse_empty_sources(catalogue.files_read())
        shards = [shard for batch in batches for shard in batch.shards]
        tokens = sum(shard["forms"].length for shard in shards)
        if not tokens:
            raise _nothing_found(paths if records is None else ["the texts"], bool(shards))
        catalogue.name_fields(options.name_fields, documents)
        if metadata:
            catalogue.join(metadata, documents)
        if options.date_format:
            catalogue.respell(partial(as_iso_dates, options.date_format, skips))
        texts = [file for file in found if not (metadata and file.name == metadata.name)]
        warn_of_idle_options(options, texts, skips, has_metadata=bool(metadata))
        tell_what_was_taken(options, skips, tokens)
        patterns = as_recorded(options, shards)
        changes = changes_since(output, found, marks, skips) if runtime.reuse or force else ""

        target = Output(output, "index", record(marks, patterns), mode=origins.mode)
        with target.writing() as writer:
            writer.add(schema.SOURCE_FINGERPRINTS, np.fromiter(marks.values(), "<u8"))
            catalogue.write(writer, documents, options.piece_unit != "file")
            if skipped := skips.pairs():
                writer.add(schema.SKIPPED_LABELS, pack(name for name, _ in skipped))
                writer.add(schema.SKIPPED_REASONS, pack(reason for _, reason in skipped))
            del catalogue
            join_shards(writer, shards, runtime)
            writer.summary["skipped"] = skips.count
        if changes:
            note(changes)
        _sweep(kept, found, options, runtime)
    origins.record(marks)
    index = Index(output)
    advise(index, options, any(shard.is_annotated for shard in shards))
    return index


def _fingerprints(files: list[SourceFile], tables: list[Path], every: bool) -> dict[str, int]:
    """By path. Each is taken before its file is read, so that a later change is noticed.

    Workers take those of their own files, which are 0 here, unless `every` one is needed now.
    """
    marks = dict.fromkeys([*(file.path for file in files), *map(str, tables)], 0)
    needed = [file.path for file in files if every or not file.stands_alone]
    for path in track(dict.fromkeys([*needed, *map(str, tables)]), "Checking sources"):
        marks[path] = fingerprint(path)
    return marks


def _sweep(cache: Cache, files: list[SourceFile], options: IndexOptions, runtime: Runtime) -> None:
    """A run without --tag keeps the tagger's work on the text that is still there."""
    spared = []
    if not options.tag and cache.keys("tag"):
        from termtool.indexing.tagging.stage import tags_still_in_use

        spared = tags_still_in_use(files, options, cache, runtime)
    if unwritten := cache.sweep(spared):
        note(
            f"the cache could not take {plural(unwritten, 'result')}, so the next run does that "
            f"work again; check the free space and the permissions of {cache.own}"
        )


def _record(
    options: IndexOptions,
    pipeline: Pipeline | None,
    files: list[SourceFile],
    passed_over: list[tuple[str, str]],
    marks: dict[str, int],
    patterns: list[str],
) -> Meta:
    """The options, with a digest of the sources in place of every path."""
    digest = hashlib.sha256(np.fromiter(marks.values(), "<u8").tobytes())
    for file in files:
        digest.update(f"{file.name}\0{file.folder}\0".encode())
    for name, reason in passed_over:  # the index names these too
        digest.update(f"{name}\0{reason}\0".encode(errors="replace"))
    if libraries := sorted({FORMATS[file.kind].library for file in files} - {""}):
        digest.update(str(versions(*libraries)).encode())  # installing one makes the index stale
    record = {**options.record(), "exclude": patterns, "sources": digest.hexdigest()[:32]}
    record["metadata"] = bool(options.metadata)
    del record["root"]
    if options.lemma:
        record["lemmatizer_version"] = lemmatizer_version()
    if options.stem:
        record["stemmer_version"] = stemmer_version()
    return record | (pipeline.record() if pipeline else {})


def _nothing_found(sources: Sequence[Path | str], any_document: bool) -> DataError:
    where = ", ".join(map(str, sources)) or "the listed files"
    if any_document:
        return DataError(f"no tokens in {where}; check the texts, --exclude and --token-pattern")
    return DataError(f"no documents in {where}; check the path, and --glob if you gave one")
