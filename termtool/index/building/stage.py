"""The index stage: find the sources, scan them in batches, and join the shards into one file."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from termtool.base.errors import DataError
from termtool.base.progress import track
from termtool.index import schema
from termtool.index.building.advice import advise, warn_of_idle_patterns
from termtool.index.building.catalogue import Catalogue
from termtool.index.building.dispatch import scan
from termtool.index.building.joining import join_shards
from termtool.index.building.metadata import MetadataTable
from termtool.index.index import Index
from termtool.index.options import IndexOptions
from termtool.index.origins import record_sources
from termtool.parallel.runtime import Runtime
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.finding import Finder
from termtool.sources.memory import Paths, Sources, paths_or_records, written
from termtool.sources.skips import Skips
from termtool.store.archive import Meta
from termtool.store.labels import pack
from termtool.store.scratch import refuse_overwrite, scratch_folder
from termtool.store.writer import Output, Writer
from termtool.tokens.lemmas import lemmatizer_version
from termtool.tokens.stemming import stemmer_version


def build_index(
    sources: Sources,
    output: str | Path,
    options: IndexOptions | None = None,
    *,
    files: Paths = (),
    runtime: Runtime | None = None,
) -> Index:
    """Index folders, files and archives ('-' is stdin), and the `files` that `find` would list.

    `sources` may also be texts in memory: a mapping of ids to texts, an iterable of records
    (dicts), or a DataFrame. A record's other fields become metadata.
    """
    options, runtime, output = options or IndexOptions(), runtime or Runtime(), Path(output)
    paths, records = paths_or_records(sources, options)
    tables = [options.metadata] if options.metadata else []
    refuse_overwrite(output, [*paths, *tables])
    metadata = MetadataTable(tables[0], options.id_field, options.encoding) if tables else None
    skips = Skips(options)
    with scratch_folder(output) as scratch:
        ignored = frozenset(map(os.path.realpath, tables))
        finder = Finder(skips, scratch, options, ignored)
        found = finder.find(paths, _paths(files))
        if records is not None:
            found.insert(0, written(records, scratch))
        marks = dict.fromkeys([*(file.path for file in found), *map(str, tables)], 0)
        # A fingerprint is taken before its file is read, so that a later change is noticed.
        # Workers take those of their own files, unless they are needed to skip the work.
        may_skip = runtime.reuse and output.exists()
        shared = [file.path for file in found if may_skip or not file.stands_alone]
        for path in track(dict.fromkeys([*shared, *map(str, tables)]), "Checking sources"):
            marks[path] = fingerprint(path)
        target = Output(output, "index", _record(options, found, marks))
        if may_skip and target.is_current():
            record_sources(output, paths, found, tables)
            return Index(output)
        catalogue = Catalogue(found)
        batches = scan(found, options, catalogue, skips, scratch, runtime)
        marks.update(pair for batch in batches for pair in batch.fingerprints.items())
        target = Output(output, "index", _record(options, found, marks))
        skips.report()
        shards = [shard for batch in batches for shard in batch.shards]
        if not any(shard["forms"].length for shard in shards):
            raise _nothing_found(paths if records is None else ["the texts"], bool(shards))
        warn_of_idle_patterns(options, {p for shard in shards for p in shard.matched_patterns})
        documents = np.concatenate([batch.documents for batch in batches])
        documents = catalogue.divide({k: v for b in batches for k, v in b.parts.items()}, documents)
        catalogue.name_fields(options.name_fields, documents)
        if metadata:
            catalogue.join(metadata, documents)
        with target.writing() as writer:
            writer.add(schema.SOURCE_FINGERPRINTS, np.fromiter(marks.values(), "<u8"))
            catalogue.write(writer, documents, options.piece_unit != "file")
            _write_skipped(writer, skips)
            del catalogue
            join_shards(writer, shards, runtime)
            writer.summary["skipped"] = skips.count
    record_sources(output, paths, found, tables)
    index = Index(output)
    advise(index, options, any(shard.is_annotated for shard in shards))
    return index


def _write_skipped(writer: Writer, skips: Skips) -> None:
    if pairs := skips.pairs():
        writer.add(schema.SKIPPED_LABELS, pack(name for name, _ in pairs))
        writer.add(schema.SKIPPED_REASONS, pack(reason for _, reason in pairs))


def _paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def _record(options: IndexOptions, files: list[SourceFile], marks: dict[str, int]) -> Meta:
    """The options, with a digest of the sources in place of every path."""
    digest = hashlib.sha256(np.fromiter(marks.values(), "<u8").tobytes())
    for file in files:
        digest.update(f"{file.name}\0{file.folder}\0".encode())
    record = {**options.record(), "sources": digest.hexdigest()[:32]}
    record["metadata"] = options.metadata is not None
    del record["root"]
    if options.lemma:
        record["lemmatizer_version"] = lemmatizer_version()
    if options.stem:
        record["stemmer_version"] = stemmer_version()
    return record


def _nothing_found(sources: Sequence[Path | str], any_document: bool) -> DataError:
    where = ", ".join(map(str, sources)) or "the listed files"
    if any_document:
        return DataError(f"no tokens in {where}; check the texts, --exclude and --token-pattern")
    return DataError(f"no documents in {where}; check the path, and --glob if you gave one")
