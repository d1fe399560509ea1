"""Corpus text, made fit to stand on a page."""

import re

from termtool.base.characters import CONTROLS, cell_width

_CONTROLS = re.compile(f"[{CONTROLS}]")


def visible(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def shortened(text: str, width: int) -> str:
    """No wider than so many letters. It loses its middle, since ids tend to differ at one end."""
    if cell_width(text) > width:
        most = width * len(text) // cell_width(text)
        text = f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"
    return visible(text)
