"""Timing whole processes, and watching their memory."""

import compileall
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import termtool

Command = list[object]


def termtool_command(*arguments: object) -> Command:
    # An editable install may have no bytecode, which pip gives every other install and the peers.
    compileall.compile_dir(Path(termtool.__file__).parent, quiet=2)
    return [Path(sys.executable).with_name("termtool"), *arguments, "--quiet"]


def _start(command: Command) -> subprocess.Popen:
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)


def _finish(process: subprocess.Popen) -> None:
    if process.wait():
        sys.exit(f"failed: {' '.join(process.args[:8])}")


def seconds(command: Command) -> float:
    start = time.perf_counter()
    _finish(_start(command))
    return time.perf_counter() - start


def medians(commands: dict[str, Command], runs: int) -> dict[str, float]:
    """The commands take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[seconds(command) for command in commands.values()] for _ in range(runs)]
    return dict(zip(commands, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def peak_heap(command: Command) -> float:
    """In MiB: the most that the process and its workers held at once, mapped files aside.

    Looking takes time, so this run is not the timed one.
    """
    process, peak = _start(command), 0
    parent = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [each.memory_info() for each in (parent, *parent.children(recursive=True))]
            peak = max(peak, sum(size.rss - getattr(size, "shared", 0) for size in sizes))
        time.sleep(0.005)
    _finish(process)
    return peak / 2**20
