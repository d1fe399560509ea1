import io
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from termtool.cli.main import execute

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_corpora"
PROGRAM = [sys.executable, "-m", "termtool"]


def needs_posix(what):
    return pytest.mark.skipif(os.name != "posix", reason=f"needs {what}, which Windows lacks")


def words_of(command):
    """A printed command line as this system's shell would split it."""
    if os.name != "nt":
        return shlex.split(command)
    words = re.findall(r'"((?:[^"]|"")*)"|(\S+)', command.replace("\\", "/"))
    return [bare or inside.replace('""', '"') for inside, bare in words]


@dataclass
class Result:
    code: int
    out: str
    err: str


class Shell:
    """Runs termtool in a scratch folder: in this process, or with `spawn` as the real program."""

    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, stdin=b"", code=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        self._capsys.readouterr()
        result = Result(execute(list(map(str, arguments))), *self._capsys.readouterr())
        assert "has a bug" not in result.err, result.err
        assert code is None or result.code == code, result.err
        return result

    def rows(self, *arguments, **options):
        out = self(*arguments, "--format", "jsonl", **options).out
        rows = [json.loads(line) for line in out.split("\n") if line]
        return rows[:-1] if arguments[0] == "run" else rows  # its last line says what it did

    def spawn(self, *arguments, code=0, **options):
        done = subprocess.run([*PROGRAM, *map(str, arguments)], capture_output=True, **options)
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
        assert "Traceback" not in result.err and "has a bug" not in result.err, result.err
        assert code is None or result.code == code, result.err
        return result

    def index(self, texts, *options, code=0):
        """Index texts/: a dict by file name, or a list that becomes 0.txt, 1.txt, ..."""
        write_files("texts", texts)
        return self("index", "texts", *options, code=code)


def write_files(folder, texts):
    named = texts if isinstance(texts, dict) else {f"{n}.txt": t for n, t in enumerate(texts)}
    for name, text in named.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    return Path(folder)


def zipf_texts(documents, length):
    ranks = np.random.default_rng(0).zipf(1.3, (documents, length)) % 5_000
    return [" ".join(f"w{rank}" for rank in row) for row in ranks.tolist()]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TERMTOOL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def tt(capsys, monkeypatch):
    return Shell(capsys, monkeypatch)


@pytest.fixture(scope="session")
def tales(tmp_path_factory):
    """A --dir with the index, tf-idf and PPMI of the sample tales. Tests only read it."""
    out, folder = tmp_path_factory.mktemp("tales"), SAMPLES / "tales"
    for command in ["index", folder, "--metadata", folder / "metadata.csv"], ["tfidf"], ["ppmi"]:
        assert execute([*map(str, command), "-q", "-d", str(out)]) == 0
    return out
