from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from termtool.base.conditions import flag
from termtool.base.errors import DataError, UsageError, quoted
from termtool.base.messages import warn
from termtool.cli.command import Command, command
from termtool.cli.config import Config, Section, read_config
from termtool.cli.group import KINDS, STAGES, load_command
from termtool.cli.params import PATH, choice, runtime_options, scheduler_option
from termtool.cli.session import Session

_PASSED_ON = ("dir", "quiet", "format", "no_header", "jobs", "memory", "scheduler", "force")
_BY_HAND = (ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT)


@command("termtool run texts/", "termtool run configs/word-vectors.yaml --source texts/")
@click.argument("target", metavar="[CONFIG_OR_FOLDER]", required=False, type=PATH)
@click.option(
    "--source",
    multiple=True,
    type=PATH,
    help="Index this, not the config's sources. Repeatable.",
)
@click.option("--force", is_flag=True, help="Rebuild stages that are up to date too.")
@click.option(
    "--format", type=choice("table", "tsv", "csv", "jsonl"), help="The format of the look-ups."
)
@click.option("--no-header", is_flag=True, help="Leave out the column names.")
@runtime_options
@scheduler_option
def run(session: Session, target: Path | None, source: tuple[Path, ...], force: bool) -> None:
    """Build what the config asks for, or index a folder.

    The config is termtool.yaml unless you name one. Stages that are up to date are skipped.
    A folder gets the default index, tfidf and ppmi.
    """
    config = _config(session, target)
    if source:
        sections = config.sections.get("index", [{}])
        config.sections["index"] = [{**s, "sources": source, "files_from": None} for s in sections]
    context = click.get_current_context()
    flags = {
        name: context.params[name]
        for name in _PASSED_ON
        if context.get_parameter_source(name) in _BY_HAND
    }
    shared = replace(session, config=config, reuse=not force)
    order = [*STAGES, *(name for name in config.steps or config.sections if name not in STAGES)]
    steps = [
        (step, {"dir": config.dir or session.dir, **section, **flags})
        for name in order
        if config.steps is None or name in config.steps
        for section in config.sections.get(name, [{}] if config.steps else [])
        if _is_complete(step := load_command(name), section) or config.steps
    ]
    if not steps:
        raise UsageError(f"{config.path} has nothing to run; add a section such as `index:`")
    _warn_of_unused_sections(config)
    _warn_of_shared_outputs(config, steps)
    failures = []
    for step, values in steps:
        # --dir goes as a flag, so that it wins over TERMTOOL_DIR here as it did above.
        arguments = ["--dir", str(values["dir"])]
        built = Path(values["dir"], f"{step.name}.npz")
        earlier = {} if config.path else _recorded_options(built)
        try:
            with step.make_context(
                step.name, arguments, context.parent, default_map=values, obj=shared
            ) as inner:
                step.invoke(inner)
        except DataError as error:
            if step.name in STAGES:
                raise
            failures.append(error)  # no later step depends on a look-up
        if earlier:
            _warn_of_dropped_options(step, built, earlier)
    if failures:
        raise DataError("\nerror: ".join(dict.fromkeys(map(str, failures))))


def _warn_of_unused_sections(config: Config) -> None:
    """A section may just hold defaults, but one with a question or an output was meant to run."""
    for name, sections in config.sections.items():
        step = load_command(name)
        assert isinstance(step, Command)
        is_left_out = config.steps is not None and name not in config.steps
        if is_left_out and any(s.get(key) for s in sections for key in ("output", *step.needs)):
            steps = ", ".join([*(config.steps or ()), name])
            warn(f"{config.path}: `run` passes over {name}; to run it too, write `run: [{steps}]`")
        elif not config.steps and any(
            "output" in s and not _is_complete(step, s) for s in sections
        ):
            key = step.needs[0].replace("_", "-")
            warn(f"{config.path}: `run` passes over {name}, which asks nothing; give it `{key}:`")


def _warn_of_shared_outputs(config: Config, steps: list[tuple[click.Command, Section]]) -> None:
    outputs = Counter(
        values.get("output") or (step.name in KINDS and Path(values["dir"], f"{step.name}.npz"))
        for step, values in steps
    )
    for path, count in outputs.items():
        if path and count > 1:
            warn(
                f"{config.path}: {count} steps write {path}, which keeps only the last; "
                "give each an `output` of its own"
            )


def _config(session: Session, target: Path | None) -> Config:
    if target is None:
        if session.config.path is None:
            raise UsageError("give a config or a folder of texts, as in: termtool run texts/")
        return session.config
    if target.suffix.lower() in (".yaml", ".yml"):
        return read_config(target)
    if not target.exists():
        raise DataError(f"{target} does not exist; give a folder of texts or a .yaml config")
    if session.config.sections:
        warn(
            f"a folder gets the default options, not those of {session.config.path}; "
            f"for those, use `termtool run {quoted(session.config.path, '--source', target)}`"
        )
    return Config(sections={"index": [{"sources": [target]}], "tfidf": [{}], "ppmi": [{}]})


def _is_complete(step: click.Command, section: Section) -> bool:
    """A section without its arguments only holds defaults for the command line."""
    assert isinstance(step, Command)
    return not step.needs or any(section.get(name) for name in step.needs)


def _recorded_options(path: Path) -> Section:
    from termtool.store.archive import Archive

    try:
        return dict(Archive(path).meta["options"])
    except DataError:
        return {}


def _warn_of_dropped_options(step: click.Command, path: Path, earlier: Section) -> None:
    """A folder gets the default options, whatever the files that it replaces were made with."""
    current = _recorded_options(path)
    dropped = []
    for name in (str(param.name) for param in step.params if isinstance(param, click.Option)):
        if (value := earlier.get(name)) not in (current.get(name), None, []):
            # A file records that there was a table, or its fingerprint, but never its path.
            as_typed = type(value) in (str, int, float) and name != "counts"
            dropped.append(quoted(flag(name), value) if as_typed else flag(name))
    if dropped:
        warn(
            f"{path} was made with {', '.join(dropped)}, which `run FOLDER` has dropped; give "
            f"`termtool {step.name}` the options again, or keep them in a config (`termtool init`)"
        )
