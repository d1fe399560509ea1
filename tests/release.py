"""What a release promises: its options, its signatures, and the rows of some command lines.

Run as a script with that release on PYTHONPATH, this records them in the folder that it is given.
"""

import dataclasses
import inspect
import json
import shlex
import subprocess
import sys
from pathlib import Path

import click

import termtool
from termtool.cli.group import COMMANDS, load_command

SAMPLES = Path(__file__).resolve().parent.parent / "sample_corpora"
STAGES = [
    ["index", SAMPLES / "tales", "--metadata", SAMPLES / "tales/metadata.csv"],
    ["tfidf"],
    ["ppmi"],
    ["svd", "--dims", 20],
]
LOOK_UPS = """
    terms --top 15
    terms --where folder=war --no-names --top 10
    terms --doc the-calm --top 8
    terms --near fool --top 8
    similar fool king --top 5
    similar fool --with knave --why --top 3
    similar ship --model tfidf --top 5
    similar ship --model svd --top 3
    similar --doc the-calm --top 4
    similar --doc the-calm --why --top 2
    similar --doc the-calm --method centroid --model ppmi --top 3
    erase E(crown,3) --where folder=voyage
    erase 'E("the king",2) | E(queen*,1)' --sample 6 --seed 3
    erase E(watch,4) --kwic --sort R1,L1 --where narrator=first
    erase E(bells,0) --context 3 --sort left --frequent-first
    erase 'E(king,10) >> E(fool,0)' --by folder
    erase '~E(the,2) & E(sea,9)' --count
    erase E(fool,5) --total --where 'year>=1600'
    erase E(captain,5) --plot --where folder=voyage
    erase E(calm,2) --blanks --where doc=voyage/the-calm.txt
    compare-erasers E(king,5) E(queen,2) E(king,2)
    compare-erasers 'E(gold,1) >= E(watch,0)' --why --top 2
    compare-erasers E(king,5) E(fool,5) --per-doc --where folder=court
    relations watch --top 5
    cluster watch --k 2
    cluster watch --k 2 --summary
    cluster --relation 'E(the,3) >= E(crown,0)'
    search 'gold watch' --top 4
    search 'the old king' --model tfidf --where folder=court --top 4
    search 'night watch' --model density --top 4
    duplicates --threshold 0.01 --top 5
    duplicates --threshold 0.01 --top 2 --why
    contrast --a narrator=first --b narrator=third --by frequency --top 8
    contrast --a folder=court --b folder!=court --min-count 8 --top 5
    contrast watch --a folder=court --b folder!=court --top 2 --why
    density E(king,10) E(queen,10) --by folder -o density.npz
""".strip()
LINES = [line.strip() for line in LOOK_UPS.splitlines()]


def parameter_facts(param):
    default = param.default if isinstance(param.default, str | int | float) else None
    return {
        "spellings": sorted(param.opts),
        "argument": isinstance(param, click.Argument),
        "required": param.required,
        "many": param.multiple or param.nargs == -1,
        "flag": getattr(param, "is_flag", False),
        "default": default or None,
        "choices": list(getattr(param.type, "choices", [])),
    }


def commands():
    """Each command's parameters, by config key."""
    return {
        name: {
            max(param.opts, key=len).lstrip("-").replace("_", "-"): parameter_facts(param)
            for param in load_command(name).params
        }
        for name in COMMANDS
    }


def signatures():
    """The name, the kind and the default of each parameter of each public name."""
    found = {}
    for name in termtool.__all__:
        value = getattr(termtool, name)
        is_error = isinstance(value, type) and issubclass(value, Exception)
        parameters = [] if is_error else inspect.signature(value).parameters.values()
        found[name] = [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in parameters
        ]
        if dataclasses.is_dataclass(value) and name.endswith("Options"):
            found[name].sort()  # all are keywords
    return found


def record(folder):
    def run(*arguments):
        command = [sys.executable, "-m", "termtool", *map(str, arguments), "-d", "."]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout

    for stage in STAGES:
        run(*stage)
    rows = {
        line: list(map(json.loads, run(*shlex.split(line), "--format", "jsonl").splitlines()))
        for line in LINES
    }
    (folder / "density.npz").unlink()
    for name, value in ("commands", commands()), ("signatures", signatures()), ("rows", rows):
        entries = (f"{json.dumps(key)}: {json.dumps(each)}" for key, each in value.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
