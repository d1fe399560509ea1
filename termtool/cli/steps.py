"""The steps of `run`: which they are, and doing them or saying what they would do."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from termtool.base.errors import DataError, UsageError
from termtool.cli.command import Command
from termtool.cli.config import Config, Section
from termtool.cli.group import KINDS, STAGES, load_command
from termtool.cli.main import Incomplete, diagnose
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.store.archive import Archive

_PASSED_ON = (
    "dir",
    "quiet",
    "format",
    "no_header",
    "jobs",
    "memory",
    "scheduler",
    "force",
    "skip_unreadable",
)
_BY_HAND = (ParameterSource.COMMANDLINE, ParameterSource.ENVIRONMENT)
USUAL_DIR = Path("termtool-out")


@dataclass(frozen=True)
class Step:
    """One command of a run, with the values of its section and of the flags."""

    name: str
    values: Section

    @property
    def built(self) -> Path | None:
        """The file that a stage makes. A look-up has none."""
        output: Path | None = self.values.get("output")
        if self.name in STAGES and output and output.suffix.lower() == ".npz":
            return output
        return Path(self.values["dir"], f"{self.name}.npz") if self.name in KINDS else None

    def earlier(self) -> "Archive | None":
        """That file as it is now, if it opens."""
        from termtool.store.archive import Archive

        with suppress(DataError):
            return Archive(self.built, stale_ok=True) if self.built else None
        return None


@dataclass(frozen=True)
class Outcome:
    step: str
    file: str | None
    status: str  # built, current, answered or failed; in a dry run, to build or to answer too
    reason: str | None = None


def typed_flags() -> Section:
    """What was typed after `run`, and holds for every step that can use it."""
    context = click.get_current_context()
    by_hand = (name for name in context.params if context.get_parameter_source(name) in _BY_HAND)
    return {name: context.params[name] for name in by_hand if name in _PASSED_ON}


def _command(name: str) -> Command:
    loaded = load_command(name)
    assert isinstance(loaded, Command)
    return loaded


def has_question(name: str, section: Section) -> bool:
    """Whether a section has the arguments that its command cannot do without."""
    needs = _command(name).needs
    return not needs or any(map(section.get, needs))


def _values(config: Config, section: Section) -> Section:
    """Flags win, but --format does not put JSON into a file that is to be a .csv."""
    flags, output = typed_flags(), section.get("output")
    if output and ("format" in section or output.suffix.lower() in (".csv", ".tsv", ".jsonl")):
        flags.pop("format", None)
    return {"dir": config.dir or USUAL_DIR, **section, **flags}


def steps_of(config: Config) -> list[Step]:
    """The stages in their order, and then the look-ups as they are written."""
    finite = [name for name in config.sections if name != "serve"]  # that one would never end
    wanted = finite if config.steps is None else config.steps
    for name in config.faults:
        if config.steps is None or name in config.steps:
            raise config.faults[name]
    steps = []
    for name in [*(n for n in STAGES if n in wanted), *(n for n in wanted if n not in STAGES)]:
        for section in config.sections.get(name, [{}]):
            if config.steps or has_question(name, section):
                steps.append(Step(name, _values(config, section)))
            elif "output" in section:
                key = _command(name).needs[0].replace("_", "-")
                raise UsageError(f"{config.path}: {name} has an output, but no `{key}:`; add that")
    if not steps:
        raise UsageError(f"{config.path} has nothing to run; add a section such as `index:`")
    writers: dict[Path, Step] = {}
    for step in steps:
        for path in filter(None, [step.built, step.values.get("output")]):
            if (first := writers.setdefault(path.resolve(), step)) is not step:
                raise UsageError(
                    f"{config.path}: two steps write {path}, {first.name} and {step.name}, so one "
                    "result would be lost; give each an `output` of its own"
                )
    return steps


class _Planned(Exception):
    """It ends a stage of a dry run, once the stage knows whether its file is up to date."""


@dataclass
class Runner:
    session: Session  # that of `run`, with the config whose steps these are
    outcomes: list[Outcome]
    dry_run: bool = False

    def run(self, steps: list[Step]) -> None:
        """A stage that fails ends the run. No later step depends on a look-up, so that does not."""
        import tempfile

        from termtool.store.scratch import clear_abandoned

        clear_abandoned(Path(tempfile.gettempdir()))
        faults: list[Exception] = []
        for step in steps:
            file = step.built or step.values.get("output")
            try:
                status, reason = self._build(step, faults) if step.built else self._answer(step)
            except Exception as error:
                status, reason = "failed", diagnose(error, step.name)[0]
                if step.built or not isinstance(error, DataError):
                    self.outcomes.append(Outcome(step.name, file and str(file), status, reason))
                    raise
                faults.append(error)
            self.outcomes.append(Outcome(step.name, file and str(file), status, reason))
        if faults:
            kind = Incomplete if all(isinstance(each, Incomplete) for each in faults) else DataError
            raise kind("\nerror: ".join(dict.fromkeys(map(str, faults))))

    def _answer(self, step: Step) -> tuple[str, None]:
        if self.dry_run:
            return "to answer", None
        self._invoke(step)
        return "answered", None

    def _build(self, step: Step, faults: list[Exception]) -> tuple[str, str | None]:
        from termtool.store.writer import on_verdict

        reason = self._foregone(step)
        if self.dry_run and reason:
            return "to build", reason

        def hear(verdict: str | None) -> None:
            nonlocal reason
            reason = reason or verdict
            if self.dry_run:
                raise _Planned

        token = on_verdict.set(hear)
        try:
            self._invoke(step)
        except _Planned:
            return "to build" if reason else "current", reason
        except Incomplete as error:
            faults.append(error)
        finally:
            on_verdict.reset(token)
        return "built" if reason else "current", reason

    def _foregone(self, step: Step) -> str | None:
        """Why a file must be built, if that is clear before its stage has looked."""
        if not (step.built and step.built.exists()):
            return "it does not exist"
        if not self.session.reuse or step.values.get("force"):
            return "--force"
        earlier = step.earlier()
        inputs = filter(None, [step.values.get("input"), earlier.input_path if earlier else None])
        planned = {Path(str(o.file)).resolve() for o in self.outcomes if o.status == "to build"}
        return "its input will change" if planned & {path.resolve() for path in inputs} else None

    def _invoke(self, step: Step) -> None:
        # --dir goes as a flag, so that it wins over TERMTOOL_DIR here as it did for `run`.
        arguments, parent = ["--dir", str(step.values["dir"])], click.get_current_context().parent
        loaded = load_command(step.name)
        with loaded.make_context(
            step.name, arguments, parent, default_map=step.values, obj=self.session
        ) as context:
            loaded.invoke(context)
