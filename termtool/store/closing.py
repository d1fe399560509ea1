"""Letting go of a mapped file, which Windows will not replace or delete until then."""

from typing import TYPE_CHECKING, Any, TypeVar

from termtool.base.errors import UsageError

Opened = TypeVar("Opened", bound="Closable")


class Closable:
    """Gives `close` and `with` to an Archive, and to a class that reads its own `archive`.

    A map cannot be closed under the arrays that point into it, so closing drops every attribute
    instead. The map goes with its last array: at once, unless the caller has kept one.
    """

    def close(self) -> None:
        """Let go of the file. Selections made with `where` share it, and are closed too."""
        if archive := vars(self).get("archive"):
            archive.close()
        vars(self).clear()

    def __enter__(self: Opened) -> Opened:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    if not TYPE_CHECKING:  # mypy would take every misspelt attribute for one of these

        def __getattr__(self, name: str) -> Any:
            if not vars(self) and not name.startswith("__"):
                raise UsageError(f"this {type(self).__name__} is closed; open its file again")
            return object.__getattribute__(self, name)
