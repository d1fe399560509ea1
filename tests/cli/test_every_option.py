"""No option does nothing in silence: each is tried on every kind of question of its command."""

import shlex
import shutil
from pathlib import Path

import click
import numpy as np
import pytest
from command_lines import answer, inside, listed, make_project

from termtool.cli.group import COMMANDS, load_command

# By design these change where and how fast the work is done, and never its result.
MACHINERY = {"dir", "config", "no-config", "quiet", "jobs", "memory", "scheduler"}


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return make_project(tmp_path_factory.mktemp("project"))


def contents(path):
    """A stage file records its options, which is not what makes an option count."""
    if path.suffix != ".npz":
        return path.read_bytes()
    with np.load(path) as file:
        return {name: file[name].tobytes() for name in file.files if name != "meta"}


def outcome(arguments):
    """The exit code, all that was printed or written, and what was said on stderr."""
    shutil.rmtree("out", ignore_errors=True)
    code, out, err = answer(*arguments)
    assert "has a bug" not in err, (arguments, err)
    return code, (out, {p: contents(p) for p in Path("out").glob("[!.]*.*")}), err


def trials(param, values):
    """The ways in which to type an option, each with a value that is not its default."""
    spelt = max(param.opts, key=len)
    if param.is_flag:
        return [[each] for each in param.secondary_opts if param.default is True] or [[spelt]]
    if (given := values.get(spelt[2:])) is not None:
        return [[spelt, value] for value in ([given] if isinstance(given, str) else given)]
    if choices := getattr(param.type, "choices", None):
        return [[spelt, value] for value in choices if value != param.default]
    assert isinstance(param.default, int | float), f"give {spelt} a value in cli/questions/"
    other = param.default + 2 if type(param.default) is int else param.default / 2 or 2
    return [[spelt, str(other)]]


@pytest.mark.parametrize("name", sorted({*COMMANDS} - {"serve"}))  # tests/serve has its options
def test_each_option_changes_the_answer_or_is_named_in_a_message(project, name):
    own = listed(name)
    values = listed("shared")["values"] | own.get("values", {})
    params = {max(p.opts, key=len)[2:]: p for p in load_command(name).params}
    options = {k: p for k, p in params.items() if isinstance(p, click.Option)}
    silent, used = [], {*MACHINERY, *own.get("unproven", ())}
    excused = {*used, *own.get("redundant", ())}  # the latter may repeat what a question implies
    with inside(project):
        for question in own["questions"]:
            line = [name, *shlex.split(question)]
            code, usual, said = outcome(line)
            assert code == 0, (line, said)
            for key, param in options.items():
                if key in MACHINERY or set(param.opts) & set(line):
                    used.add(key)
                    continue
                is_heard = False
                for words in trials(param, values):
                    code, result, err = outcome([*line, *words])
                    news = set(err.splitlines()) - set(said.splitlines())
                    is_heard |= code != 0 or any(words[0] in message for message in news)
                    if code == 0 and result != usual:
                        used.add(key)
                        break
                else:
                    if not is_heard and key not in excused:
                        silent.append(shlex.join([*line, *words]))
    assert not silent, "these change nothing and say nothing:\n" + "\n".join(silent)
    unused = sorted(options.keys() - used)
    assert not unused, "no question shows these at work"
