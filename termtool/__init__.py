"""Corpus analysis: concordances, counts, nearest words and documents, and selective erasers.

The names in `__all__` are the public API; the modules behind them are not. They load on first
use, so that the command line can start without numpy.
"""

from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING

from termtool.base.version import __version__ as __version__

if TYPE_CHECKING:
    from termtool.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            api = import_module("termtool.api")
            if name == "__all__" or name in api.__all__:
                value = getattr(api, name)
                checked = import_module("termtool.api.arguments").checked
                return checked(value) if isinstance(value, FunctionType) else value
        raise AttributeError(f"module 'termtool' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return import_module("termtool.api").__all__
