"""Finding the pipeline that --tag names, and what identifies it. spaCy is not imported for that."""

import hashlib
import json
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from termtool.base.errors import UsageError, missing_extra, quoted
from termtool.sources.cache import versions
from termtool.sources.files import fingerprint
from termtool.tokens.lemmas import lemmatizer_version

_SUBJECTS = {"nsubj", "sb"}  # every set of labels that a word sketch reads has one of these
_CLASSIFIERS = "tagger|morphologizer|attribute_ruler"  # the components that give word classes


@dataclass(frozen=True)
class Pipeline:
    source: str  # what spacy.load takes: the name of a package, or the path of a folder
    language: str
    name: str
    version: str
    spacy_version: str
    digest: str  # of its files, because a pipeline that is trained again may keep its version
    size: int  # of its files, in bytes
    gives_lemmas: bool
    gives_sketch: bool  # it has word classes, and relations whose labels a sketch reads

    def record(self) -> dict[str, Any]:
        """What an index records of it. A folder goes by its pipeline's name, and not its path."""
        return {
            "tag": self.name,
            "tagger_version": self.version,
            "tagger_digest": self.digest,
            "spacy_version": self.spacy_version,
            "lemmatizer_version": lemmatizer_version(),  # it mends some lemmas
        }


def find_pipeline(given: str) -> Pipeline:
    """An installed package of this name or, failing that, a folder; spaCy looks in that order."""
    if not (find_spec("spacy") and find_spec("simplemma")):
        raise missing_extra("tag", "--tag")
    package = find_spec(given) if given.isidentifier() else None
    installed = package and package.origin and _with_weights(Path(package.origin).parent)
    folder = installed or _with_weights(Path(given).expanduser().resolve())
    if not folder:
        raise _not_found(given)
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        language, name, release = (str(meta[key]) for key in ("lang", "name", "version"))
        components = " ".join(meta.get("pipeline", ()))
        labels = {label for own in meta.get("labels", {}).values() for label in own}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise UsageError(
            f"{folder / 'meta.json'} does not describe a spaCy pipeline; install or save it again"
        ) from None
    files = [path for path in folder.rglob("*") if path.is_file()]
    marks = sorted((path.relative_to(folder).as_posix(), fingerprint(path)) for path in files)
    return Pipeline(
        source=given if installed else str(folder),
        language=language,
        name=f"{language}_{name}",
        version=release,
        spacy_version=str(versions("spacy")[0]),
        digest=hashlib.sha256(json.dumps(marks).encode()).hexdigest()[:16],
        size=sum(path.stat().st_size for path in files),
        gives_lemmas="lemmatizer" in components,
        gives_sketch=bool(labels & _SUBJECTS and re.search(_CLASSIFIERS, components)),
    )


def _with_weights(folder: Path) -> Path | None:
    """The folder that holds a pipeline's config. A package has it one level down."""
    configs = [*folder.glob("config.cfg")] or [*folder.glob("*-*/config.cfg")]
    return configs[0].parent if len(configs) == 1 else None


def _not_found(given: str) -> UsageError:
    if Path(given).exists() or not given.isidentifier():
        return UsageError(
            f"{given} is not the folder of a spaCy pipeline, which has a config.cfg; give such a "
            "folder, or the name of an installed pipeline, as in --tag en_core_web_sm"
        )
    if given.count("_") < 2:  # spaCy's names have a language, a kind, a genre and a size
        return UsageError(
            f"there is no spaCy pipeline {given}; --tag takes a full name, such as en_core_web_sm, "
            f"which this fetches: {quoted('python', '-m', 'spacy', 'download', 'en_core_web_sm')}"
        )
    return UsageError(
        f"the spaCy pipeline {given} is not installed, and termtool downloads nothing; "
        f"run: {quoted('python', '-m', 'spacy', 'download', given)}"
    )
