"""What the tests of `init` share."""

import re
from pathlib import Path

import yaml
from conftest import write_files

PROSE = "The old king and his fool went to the sea, and they were not seen again.\n"
SAID = [f"we saw {thing} by the sea" for thing in "ships gulls rocks nets sails crabs".split()]


def config():
    return yaml.safe_load(Path("termtool.yaml").read_text("utf-8"))


def config_for(tt, texts, *options, stock=True):
    """With every rule accepted. A text that repeats itself can spare its `stock` lines."""
    write_files("texts", texts)
    tt("init", "texts", "--accept", *options)
    if not stock:
        path = Path("termtool.yaml")
        path.write_text(re.sub(r"(?m)^ +- '\^ \*\(\?:.*", "", path.read_text("utf-8")), "utf-8")
    written = config()
    tt("index")
    assert written["index"].pop("sources") == ["texts"]
    return written


def accept(key):
    """Take the # out of the offers of this key, as a user would."""
    path = Path("termtool.yaml")
    text, count = re.subn(rf"(?m)^( +)# (?={key}:)", r"\1", path.read_text("utf-8"))
    assert count
    path.write_text(text, "utf-8")
