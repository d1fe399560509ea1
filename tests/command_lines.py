"""The kinds of question that each command answers, and a small project in which to ask them.

cli/questions/COMMAND.yaml lists them as command lines. The walk over the options and the reference
of commands are both made from those files.
"""

import contextlib
import io
import os
import shutil
from pathlib import Path

import yaml

from termtool.cli.main import execute

HERE = Path(__file__).resolve().parent
# The tales have few names and numbers, which some options are about.
NOTES = "The king paid Quince 12 crowns. See http://example.org for the 12 that Quince paid.\n\n"
FILES = {
    "tales/court/notes.txt": NOTES * 12,
    "tales/war/more-notes.txt": "The Quince of 12 paid the 12 to the Quince, naïve king.\n" * 4,
    "stop.txt": "the\nking\nfool\nwatch\na\nship\n",
    "files.txt": "stop.txt\n",
    "queries.tsv": "1\tgold watch\n",
    "pairs.tsv": "fool\tknave\t9\t1\nking\tship\t1\t5\nking\tqueen\t8\t9\nsea\tship\t7\t2\n",
    "counts.csv": "word,a,b\nfool,3,0\nking,1,4\n",
    "run.yaml": "dir: out\nindex: {sources: [tales]}\nterms: {top: 3}\n",
}


def listed(name):
    return yaml.load((HERE / f"cli/questions/{name}.yaml").read_text("utf-8"), yaml.BaseLoader)


def answer(*arguments):
    """The exit code, stdout and stderr of a command line."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = execute(arguments)
    return code, out.getvalue(), err.getvalue()


@contextlib.contextmanager
def inside(folder):
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def make_project(folder):
    """The tales, with every stage's file in termtool-out/, and those of a part in other/.

    Each YAML file may add `files`, by name, and `stages`, as lists of words.
    """
    shutil.copytree(HERE.parent / "sample_corpora/tales", folder / "tales")
    shutil.copytree(HERE.parent / "sample_corpora/tagged", folder / "tagged")
    index = ["index", "tales", "--metadata", "tales/metadata.csv", "--lemma", "english"]
    stages = [index, ["tfidf"], ["ppmi"], ["svd", "--dims", "10"]]
    part = [*index, "--exclude", "poor|fool,|old"]
    stages += [[*stage, "-d", "other"] for stage in (part, ["tfidf"], ["ppmi"])]
    files = dict(FILES)
    for path in sorted(HERE.glob("cli/questions/*.yaml")):
        files |= listed(path.stem).get("files", {})
        stages += listed(path.stem).get("stages", [])
    with inside(folder):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, "utf-8")
        for stage in stages:
            code, _, err = answer(*stage)
            assert code == 0, err
    return folder
