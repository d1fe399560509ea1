"""The entry point, and the one place where errors become messages and exit codes."""

import atexit
import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
# How a thread or a library says that the system gave it no memory.
_NO_MEMORY = "can't start new thread", "failed to map segment", "Cannot allocate memory"


# The exit codes, beside 0 for success and 128 + N for the signal N. See docs/reference/formats.md.
BAD_DATA, BAD_USAGE, INCOMPLETE, BUG = 1, 2, 3, 70


_interrupts: list[int] = []  # each Ctrl-C so far


class Incomplete(Exception):
    """The work is done, but without some files that could not be read."""


class _Stopped(BaseException):
    """Like KeyboardInterrupt, it ends the workers and removes the scratch files on its way up."""


def _stop(number: int, frame: object) -> None:
    for each in _STOP_SIGNALS:  # `timeout` sends two, and the second must not cut that short
        signal.signal(each, signal.SIG_IGN)
    raise _Stopped(number)


def _interrupt(number: int, frame: object) -> None:
    _interrupts.append(number)
    raise KeyboardInterrupt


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
    if not sys.warnoptions:  # a library's warnings are for its programmers, and not for our users
        warnings.simplefilter("ignore")
    gc.set_threshold(100_000)  # imports and records make many objects, and no cycles to speak of
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup has it ignored
            signal.signal(number, _stop)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    codes: list[int] = []
    atexit.register(_exit_at_once, codes)  # the first to be registered is the last to run
    try:
        code = execute(sys.argv[1:])
    except _Stopped as stopped:
        os._exit(128 + stopped.args[0])  # flushing could wait for ever on a pipe that nobody reads
    except KeyboardInterrupt:
        code = 130
    try:
        sys.stdout.flush()
    except OSError:  # already reported, or a closed pipe; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    codes.append(code)
    sys.exit(code)


def _exit_at_once(codes: list[int]) -> None:
    """To take every module apart would cost a look-up a tenth of its time."""
    for code in codes:
        os._exit(code)


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    import click

    from termtool.cli.group import explained, termtool
    from termtool.cli.render import console

    try:
        termtool.main(list(arguments) or ["--help"], "termtool", standalone_mode=False)
    except click.Abort:
        return 130
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "termtool"
        console.tell(f"error: {explained(error)}\nSee `{command} --help`.")
        return BAD_USAGE
    except Exception as error:
        if _interrupts:  # it has killed the workers too, and that is no news
            return 130
        if _is_closed_pipe(error):
            return 0
        if os.environ.get("TERMTOOL_DEBUG") and not isinstance(error, Incomplete):
            raise
        message, code = diagnose(error, arguments[0])
        console.tell(f"error: {message}")
        return code
    return 0


def _is_closed_pipe(error: Exception) -> bool:
    """The reader has what it wanted. Windows says so with EINVAL, not with BrokenPipeError."""
    unnamed = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return unnamed and sys.platform == "win32"


def diagnose(error: Exception, command: str) -> tuple[str, int]:
    """The message and the exit code for an error that has ended a command."""
    from termtool.base.errors import TermtoolError, UsageError

    if isinstance(error, Incomplete):
        return str(error), INCOMPLETE
    if isinstance(error, TermtoolError):
        return str(error), BAD_USAGE if isinstance(error, UsageError) else BAD_DATA
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in _NO_MEMORY):
        return f"out of memory; {_memory_remedy(command)}", BAD_DATA
    if isinstance(error, OSError):
        return f"{error.filename or 'input or output failed'}: {error.strerror or error}", BAD_DATA
    return f"termtool has a bug ({error!r}); TERMTOOL_DEBUG=1 shows where", BUG


def _memory_remedy(command: str) -> str:
    from termtool.cli.group import COMMANDS, load_command

    names = {param.name for param in load_command(command).params} if command in COMMANDS else ()
    remedies = {"memory": "lower --memory or --jobs", "where": "take fewer documents with --where"}
    offered = [remedy for name, remedy in remedies.items() if name in names]
    return ", or ".join(offered) or "close other programs, or work on a smaller corpus"
