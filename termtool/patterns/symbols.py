"""Search still takes this from here."""

from termtool.patterns.syntax import is_symbol

__all__ = ["is_symbol"]
