import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import click

from termtool.base.errors import DataError, UsageError, listing, quoted
from termtool.base.messages import warn
from termtool.cli.command import command
from termtool.cli.config import Config, read_config
from termtool.cli.main import Incomplete, diagnose
from termtool.cli.params import PATH, choice, no_header_option, runtime_options, scheduler_option
from termtool.cli.session import Session
from termtool.cli.steps import USUAL_DIR, Outcome, Runner, Step, has_question, steps_of, typed_flags


@command(
    "termtool run texts/",
    "termtool run configs/word-vectors.yaml --source texts/",
    "termtool run --dry-run",
)
@click.argument("target", metavar="[CONFIG_OR_FOLDER]", required=False, type=PATH)
@click.option(
    "--source",
    multiple=True,
    type=PATH,
    help="Index this, not the config's sources. Repeatable.",
)
@click.option("--force", is_flag=True, help="Rebuild stages that are up to date too.")
@click.option("--dry-run", is_flag=True, help="Say what would be built and why, and build nothing.")
@click.option("--skip-unreadable", is_flag=True, help="Accept unreadable files, as `index` does.")
@click.option(
    "--format",
    type=choice("table", "tsv", "csv", "jsonl"),
    help="The format of stdout; jsonl ends with an object that says what was done.",
)
@no_header_option
@runtime_options
@scheduler_option
def run(
    session: Session,
    target: Path | None,
    source: tuple[Path, ...],
    force: bool,
    dry_run: bool,
    skip_unreadable: bool,
) -> None:
    """Index a folder of texts, or build what a config asks for.

    The config is termtool.yaml unless you name one. Stages that are up to date are skipped.
    A folder that has no config gets the default index, tfidf and ppmi.
    """
    from termtool.questions.question import Answer

    outcomes: list[Outcome] = []
    with _reporting(session, outcomes, dry_run):
        config = _config(session, target)
        if source:
            sections = config.sections.get("index", [{}])
            config.sections["index"] = [
                s | {"sources": source, "files_from": None} for s in sections
            ]
        steps = steps_of(config)
        _warn_of_dropped(_made_by_hand(session, steps, target))
        Runner(replace(session, config=config, reuse=not force), outcomes, dry_run).run(steps)
        if dry_run and session.format != "jsonl":
            session.show(Answer(Outcome, outcomes))


def build_stages(session: Session, target: Path | None) -> tuple[Path, Config]:
    """Run only the stages for a folder or a config, and return the --dir and the config.

    Files that were made by hand, with more than a folder's default options, are left as they are.
    """
    from termtool.store.ledger import Ledger

    is_built = (session.dir / "index.npz").exists()
    if is_built and target is None and "index" not in session.config.sections:
        return session.dir, session.config
    config = _config(session, target)
    steps = [step for step in steps_of(config) if step.built and step.name != "density"]
    folder = steps[0].values["dir"] if steps else typed_flags().get("dir", config.dir or USUAL_DIR)
    if target and (made_by_hand := _made_by_hand(session, steps, target)):
        if Ledger(folder).paths(folder / "index.npz", "sources") == [target.resolve()]:
            steps = [step for step in steps if step.built and not step.built.exists()]
        else:
            _warn_of_dropped(made_by_hand)
    try:
        Runner(replace(session, config=config, reuse=True), []).run(steps)
    except Incomplete as error:
        warn(str(error))
    return folder, config


@contextmanager
def _reporting(session: Session, outcomes: list[Outcome], dry_run: bool) -> Iterator[None]:
    """With --format jsonl, the last line says what was done, unless a signal stops the run."""

    def report(message: str | None, code: int) -> None:
        if session.format == "jsonl":
            steps = list(map(asdict, outcomes))
            print(json.dumps({"run": steps, "dry_run": dry_run, "exit": code, "error": message}))

    try:
        yield
    except Exception as error:
        report(*diagnose(error, "run"))
        raise
    report(None, 0)


def _is_config(target: Path) -> bool:
    return target.suffix.lower() in (".yaml", ".yml")


def _config(session: Session, target: Path | None) -> Config:
    if target is None:
        if session.config.path is None:
            raise UsageError("give a config or a folder of texts, as in: termtool run texts/")
        return session.config
    if _is_config(target):
        return read_config(target)
    if not target.exists():
        raise DataError(f"{target} does not exist; give a folder of texts or a .yaml config")
    return _for_folder(session, target)


def _is_elsewhere(session: Session) -> bool:
    """Whether -d names another place than the config's."""
    own = session.config.dir or USUAL_DIR
    return "dir" in session.typed and session.dir.resolve() != own.resolve()


def _uses_config(session: Session) -> bool:
    return "config" in session.typed or not _is_elsewhere(session)


def _for_folder(session: Session, folder: Path) -> Config:
    """The config in hand if it builds this folder, or else the three usual stages.

    These start from their sections, unless -d takes the build away from the config's.
    """
    config = session.config if _uses_config(session) else Config()
    named = [each for each in config.sections.get("index", ()) if has_question("index", each)]
    sources = [path for each in named for path in each.get("sources", ())]
    if {path.resolve() for path in sources} == {folder.resolve()}:
        return config
    if named and not _is_elsewhere(session):
        names = listing(list(map(str, sources))) or "a list of files"
        raise UsageError(
            f"{config.path} builds {session.dir} from {names}; "
            f"give {folder} a place of its own, with `termtool run {quoted(folder)} -d OTHER`, or "
            f"replace that build, with `termtool run {quoted(config.path, '--source', folder)}`"
        )
    sections = {name: config.sections.get(name, [{}]) for name in ("index", "tfidf", "ppmi")}
    sections["index"] = [s | {"sources": (folder,), "files_from": None} for s in sections["index"]]
    return replace(config, sections=sections, steps=None)


def _made_by_hand(session: Session, steps: list[Step], target: Path | None) -> list[str]:
    """The files that a folder's default options would replace, each with its own options."""
    from termtool.index.info import chosen_flags
    from termtool.indexing.options import IndexOptions

    if target is None or _is_config(target):
        return []
    configured = session.config.sections if _uses_config(session) else {}
    earlier = filter(None, (step.earlier() for step in steps if step.name not in configured))
    defaults = {k: v for k, v in IndexOptions().record().items() if k not in session.typed}
    made = {each.path: chosen_flags(each, defaults) for each in earlier}
    return [f"{path} was made with {', '.join(flags)}" for path, flags in made.items() if flags]


def _warn_of_dropped(made_by_hand: list[str]) -> None:
    for made in made_by_hand:
        warn(f"{made}; a folder gets the default options, so put others in a config")
