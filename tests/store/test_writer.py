"""Members that are written at once, as numpy and zipfile read them."""

import errno
import threading
import time
import zipfile

import numpy as np
import pytest

from termtool import DataError
from termtool.store.spool import Stream
from termtool.store.writer import Output


def test_members_written_at_once_read_back_whole(tmp_path):
    path, rng = tmp_path / "out.npz", np.random.default_rng(0)
    arrays = {name: rng.integers(0, 1 << 30, 50_000, "<i4") for name in ("copy", "left", "right")}
    pieces = {name: np.array_split(values, 500) for name, values in arrays.items()}
    with Output(path, "index", {}).writing() as writer:
        writer.add_meanwhile("copy", Stream("<i4", 50_000, pieces["copy"]))
        members = {name: writer.reserve(name, "<i4", 50_000) for name in ("left", "right")}
        writer.add("empty", np.zeros((0, 3)))
        for number in range(500):
            for name, member in members.items():
                member.append(pieces[name][number])
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
    with np.load(path) as loaded:
        assert loaded["empty"].shape == (0, 3)
        for name, values in arrays.items():
            assert np.array_equal(loaded[name], values)


def test_a_failed_background_copy_keeps_the_earlier_file(tmp_path):
    def pieces():
        yield np.zeros(1)
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out.npz"
    path.write_bytes(b"earlier")
    with pytest.raises(DataError, match="free some"), Output(path, "index", {}).writing() as writer:
        writer.add_meanwhile("copy", Stream("u1", 2, pieces()))
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_an_interrupt_drops_the_rest_of_a_background_copy(tmp_path):
    started, given = threading.Event(), []

    def pieces():
        for number in range(1000):
            started.set()
            given.append(number)
            time.sleep(0.01)
            yield np.zeros(1)

    output = Output(tmp_path / "out.npz", "index", {})
    with pytest.raises(KeyboardInterrupt), output.writing() as writer:
        writer.add_meanwhile("copy", Stream("u1", 1000, pieces()))
        assert started.wait(30)
        raise KeyboardInterrupt
    assert len(given) < 1000
    assert not list(tmp_path.iterdir())
