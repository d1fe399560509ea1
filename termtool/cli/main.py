"""The entry point, and the one place where errors become messages and exit codes."""

import gc
import os
import sys
from collections.abc import Sequence


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # arguments and file names are UTF-8 all the same
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # BLAS threads take longer to start than a look-up takes to run, and change how sums round.
    for name in "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS":
        os.environ[name] = "1"
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed, as by <&-
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in sys.stdout, sys.stderr:
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # imports and records make many objects, and no cycles to speak of
    try:
        code = execute(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    try:
        sys.stdout.flush()
    except OSError:  # already reported, or a closed pipe; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(code)


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    import click

    from termtool.cli.group import explained, termtool
    from termtool.cli.render import console

    try:
        with console.showing_warnings():
            termtool.main(list(arguments) or ["--help"], "termtool", standalone_mode=False)
    except click.Abort:
        return 130
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "termtool"
        console.tell(f"error: {explained(error)}\nSee `{command} --help`.")
        return 2
    except Exception as error:
        if os.environ.get("TERMTOOL_DEBUG"):
            raise
        message, code = _diagnose(error)
        console.tell(f"error: {message}")
        return code
    return 0


def _diagnose(error: Exception) -> tuple[str, int]:
    from termtool.errors import DataError, TermtoolError, UsageError
    from termtool.store.archive import verify_open_archives

    if isinstance(error, TermtoolError):
        return str(error), 2 if isinstance(error, UsageError) else 1
    if isinstance(error, OSError):
        return f"{error.filename or 'input or output failed'}: {error.strerror or error}", 1
    try:
        verify_open_archives()
    except DataError as damage:
        return str(damage), 1
    if isinstance(error, MemoryError):
        return "out of memory; lower --memory or --jobs, or work on part of the corpus", 1
    return f"termtool has a bug ({error!r}); TERMTOOL_DEBUG=1 shows where", 1
