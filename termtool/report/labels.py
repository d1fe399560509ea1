"""Corpus text, made fit to stand on a page."""

import re

from termtool.base.characters import CONTROLS

_CONTROLS = re.compile(f"[{CONTROLS}]")


def visible(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def shortened(text: str, most: int) -> str:
    """Without its middle, since ids tend to differ at one end or the other."""
    head = most // 3
    return visible(text if len(text) <= most else f"{text[:head]}…{text[head + 1 - most :]}")
