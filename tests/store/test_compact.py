"""A lazy array does what a real one does, and every command gives the same rows in format 2."""

import json
import linecache
import pickle
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import pytest
import release
import zstandard
from conftest import ROOT, SAMPLES, write_files, zipf_texts

from termtool.cli.main import execute
from termtool.indexing import dispatch
from termtool.store import archive, packed_array, packing
from termtool.store.archive import Archive
from termtool.store.lazy_array import LazyArray
from termtool.store.spool import Stream
from termtool.store.writer import Output

FIXTURES = ROOT / "tests/fixtures"
BLOCK = 97


def make_tiny(patch):
    patch.setattr(packing, "BLOCK_ITEMS", BLOCK)
    patch.setattr(archive, "_READ_WHOLE", -1)


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    make_tiny(monkeypatch)


@pytest.fixture
def unpacked(monkeypatch):
    """Grows by one for each block that is unpacked."""
    calls = []
    monkeypatch.setattr(packed_array, "unpack", lambda *a: calls.append(packing.unpack(*a)))
    return calls


def packed(values, compact=True):
    with Output("packed.npz", "index", {"compact": compact}).writing() as writer:
        writer.add("values", Stream(values.dtype, len(values), np.array_split(values, 7)))
    array = Archive("packed.npz")["values"]
    assert isinstance(array, LazyArray)
    return array


def same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.parametrize("dtype", ["u1", "<u2", "<i4", "<u4", "<i8"])
@pytest.mark.parametrize("length", [1, BLOCK, 10 * BLOCK + 5])
@pytest.mark.parametrize("compact", [False, True])
def test_a_lazy_array_answers_as_numpy_does(dtype, length, compact):
    rng, limits = np.random.default_rng(length), np.iinfo(dtype)
    values = rng.integers(limits.min, limits.max, length, dtype, endpoint=True)
    values[: length // 2].sort()  # so both kinds of block occur, and differences overflow
    array = packed(values, compact)
    assert (len(array), array.dtype, array.shape) == (length, values.dtype, values.shape)
    anywhere = rng.integers(-length, length, (3, 40))
    keys = [0, -1, np.int32(length // 2), [], [0, 0], np.array(0), values % 2 == 0, ...]
    keys += [
        anywhere,
        np.sort(anywhere[0]),
        anywhere.astype(np.int16),
        anywhere.astype(np.int32),
        np.zeros((0, 2), int),
    ]
    keys += [slice(None), slice(None, None, -3), (slice(3), None)]
    keys += [slice(*ends) for ends in rng.integers(-length - 9, length + 9, (50, 2))]
    for key in keys:
        same(array[key], values[key])
    for mode in "clip", "wrap":
        same(np.take(array, 3 * anywhere, mode=mode), values.take(3 * anywhere, mode=mode))
    for key in length, -length - 1, [length], [-length - 1], np.ones(length + 1, bool):
        with pytest.raises(IndexError):
            array[key]
    for whole in np.asarray, np.diff, list, lambda a: a & 1 == 0, lambda a: a.astype(float):
        same(whole(array), whole(values))
    same(pickle.loads(pickle.dumps(array)), values)
    assert np.array(array).flags.writeable


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("length", [0, 1, 10 * BLOCK])
@pytest.mark.parametrize("compact", [False, True])
def test_searching_with_repeats_that_span_blocks(side, length, compact):
    values = np.sort(np.random.default_rng(0).zipf(1.5, length) % 50)
    array = packed(values, compact)
    for wanted in 1, np.arange(-2, 52), np.arange(52, -2, -1).reshape(2, -1), np.zeros(0, int):
        same(np.searchsorted(array, wanted, side), np.searchsorted(values, wanted, side))


def test_only_the_blocks_touched_are_unpacked_and_few_are_kept(unpacked, monkeypatch):
    monkeypatch.setattr(packed_array, "_CACHE_BYTES", 6 * 8 * BLOCK)
    array, blocks = packed(np.arange(100 * BLOCK)), np.array([7, 3, 7, 50])
    for use, expected in [
        (lambda: array[BLOCK - 1 : 2 * BLOCK + 1], 3),
        (lambda: array[blocks * BLOCK], 3),
        (lambda: array.searchsorted(blocks * BLOCK + 1), 0),
        (lambda: array[7 * BLOCK : 7 * BLOCK + 3], 0),
        (lambda: array[np.arange(50, 60) * BLOCK], 9),  # too many to keep
        (lambda: array[np.arange(50, 60) * BLOCK], 9),
    ]:
        unpacked.clear()
        use()
        assert len(unpacked) == expected
    unpacked.clear()
    for number in [*range(60, 70)] * 2:
        array[number * BLOCK]
    assert len(unpacked) >= 10 + 4


def test_a_scattered_gather_unpacks_each_block_once_however_small_the_cache(unpacked, monkeypatch):
    monkeypatch.setattr(packed_array, "_CACHE_BYTES", 0)
    monkeypatch.setattr(packed_array, "_PIECE", 1000)
    values = np.random.default_rng(0).integers(0, 1000, 300 * BLOCK)
    array, wanted = packed(values), np.random.default_rng(1).integers(0, len(values), 20_000)
    same(array[wanted], values[wanted])
    assert len(unpacked) == 300


def test_a_stage_keeps_fewer_blocks_of_its_input(unpacked, monkeypatch):
    monkeypatch.setattr(packed_array, "_STAGE_CACHE_BYTES", 0)
    packed(np.arange(BLOCK))
    source = Archive("packed.npz")
    with Output("out.npz", "ppmi", {}, source).writing():
        assert source["values"][0] == source["values"][0] and len(unpacked) == 2
    assert source["values"][0] == source["values"][0] and len(unpacked) == 3


@pytest.mark.parametrize("compact", [False, True])
def test_threads_share_an_array(monkeypatch, compact):
    monkeypatch.setattr(packed_array, "_CACHE_BYTES", 6 * 8 * BLOCK)
    values = np.random.default_rng(0).integers(0, 1000, 200 * BLOCK)
    array = packed(values, compact)
    wanted = np.random.default_rng(1).integers(0, len(values), (500, 3))
    with ThreadPoolExecutor(4) as pool:
        same(list(pool.map(array.take, wanted)), values[wanted])


@pytest.mark.parametrize("compact", [False, True])
def test_a_read_that_is_stopped_at_any_point_spoils_no_later_one(monkeypatch, compact):
    monkeypatch.setattr(packed_array, "_CACHE_BYTES", 4 * 8 * BLOCK)
    rng = np.random.default_rng(0)
    values = rng.integers(0, 1000, 200 * BLOCK)
    packed(values, compact)
    for last in count(0, 7):
        archive, lines = Archive("packed.npz"), count()
        wanted = rng.integers(0, len(values), (3, 2))

        def stop(frame, event, _, lines=lines, last=last):
            path, line = frame.f_code.co_filename, frame.f_lineno
            # A tracer alone can raise as a `with` ends, before the lock is given back.
            is_step = event == "line" and "with " not in linecache.getline(path, line)
            if is_step and next(lines) == last:
                raise KeyboardInterrupt
            return stop if Path(path).parent.name == "store" else None

        sys.settrace(stop)
        try:
            [archive["values"][each] for each in wanted]
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(None)
        with ThreadPoolExecutor(1) as pool:
            same(pool.submit(archive.__getitem__, "values").result(10)[wanted], values[wanted])
    assert last > 100


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """The stages of the sample tales, from a plain index and from a compact one."""
    folders = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("compact")
    with pytest.MonkeyPatch.context() as patch:
        make_tiny(patch)
        for folder, flags in zip(folders, ([], ["--compact"]), strict=True):
            for command in [*STAGES[0], *flags], *STAGES[1:]:
                assert execute([*map(str, command), "-q", "-d", str(folder)]) == 0
    return folders


STAGES, LOOK_UPS = release.RELEASES["1.0.0"]["."]
LATER_LINES = [
    "kwic 'the []{0,2} k*' --boundary sentence",
    "freq king 'the *' --by folder",
    "terms --ngram 3 --top 5",
    "keywords --a narrator=first --top 8",
    "collocates --in E(king,3) --why --top 2",
    "search 'gold watch' --feedback --require 'the watch' --top 3",
]


FIRST_LINES = [line for line in release.lines_of(LOOK_UPS) if "--by frequency" not in line]


@pytest.mark.parametrize("line", [*FIRST_LINES, *LATER_LINES])
def test_both_formats_give_the_same_rows(tt, both, line):
    plain, compact = (tt.rows(*shlex.split(line), "-d", folder) for folder in both)
    assert plain and compact == plain


def read_as_documented(path):
    """The reader of docs/reference/formats.md, which shares no code with termtool's."""
    with np.load(path) as file:
        members = dict(file)
    del members["meta.checksums"]
    for name, about in json.loads(members.pop("meta").tobytes()).get("packed", {}).items():
        data, table = members.pop(f"{name}.blocks"), members.pop(f"{name}.table")
        dtype, blocks = np.dtype(about["dtype"]), []
        for (start, first, differences), (end, _, _) in pairwise(table):
            planes = np.frombuffer(zstandard.decompress(data[start:end].tobytes()), "u1")
            block = np.frombuffer(planes.reshape(dtype.itemsize, -1).T.tobytes(), dtype)
            blocks.append(block.cumsum(dtype=dtype) if differences else block)
            assert blocks[-1][0] == first
        assert {len(block) for block in blocks[:-1]} <= {about["block"]}
        members[name] = np.concatenate(blocks)
        assert len(members[name]) == about["length"]
    return members


def assert_same_members(compact, plain):
    found, expected = read_as_documented(compact), read_as_documented(plain)
    assert (Archive(compact).meta["format"], Archive(plain).meta["format"]) == (2, 1)
    assert set(found) == set(expected) == set(Archive(compact).names) - {"meta"}
    for name, values in expected.items():
        same(found[name], values)


def test_a_compact_index_and_its_erased_one_hold_the_plain_members(tt, both):
    assert_same_members(both[1] / "index.npz", both[0] / "index.npz")
    for folder, name in zip(both, ("plain.npz", "compact.npz"), strict=True):
        tt("erase", "E(king,3)", "--where", "folder!=voyage", "-d", folder, "-o", name)
    assert_same_members("compact.npz", "plain.npz")
    assert "tokens" in Archive("compact.npz").meta["packed"]
    assert Archive(both[1] / "ppmi.npz").meta["format"] == 1


def test_layers_are_compressed_too(tt):
    for name, flags in ("plain.npz", []), ("compact.npz", ["--compact"]):
        tt("index", SAMPLES / "tagged/village.conllu", "-o", name, *flags)
    assert_same_members("compact.npz", "plain.npz")
    assert "layer_1_postings" in Archive("compact.npz").meta["packed"]
    plain, compact = (
        tt.rows("erase", "E([pos=NOUN],1)", "-i", name) for name in ("plain.npz", "compact.npz")
    )
    assert plain and compact == plain


def test_workers_and_memory_change_no_byte(tt, monkeypatch):
    monkeypatch.setattr(dispatch, "_WORTH_WORKERS", 0)
    write_files("texts", zipf_texts(12, 2_000))
    tt("index", "texts", "--compact", "--jobs", 2, "-o", "a.npz")
    tt("index", "texts", "--compact", "--jobs", 1, "--memory", "1M", "-o", "b.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()


def test_a_look_up_refuses_a_damaged_block(tt):
    tt.index(["the fool and the king"], "--compact")
    path = Path("termtool-out/index.npz")
    path.write_bytes(path.read_bytes().replace(b"fool and the", b"tool and the"))
    assert "fails its checksum" in tt("erase", "E(fool,1)", code=1).err


def test_the_fixtures_of_format_2_hold_what_those_of_format_1_hold(tt):
    assert tt("info", "--verify", "-d", FIXTURES / "v2").out.count("\tformat\t2") == 4
    for line in "erase E(and,2)", "terms -i {}/erased.npz", "similar fool --why", "similar --doc a":
        one, two = (
            tt.rows(*(part.format(folder) for part in line.split()), "-d", folder)
            for folder in (FIXTURES / "v1", FIXTURES / "v2")
        )
        assert one and two == [pytest.approx(row) for row in one]
