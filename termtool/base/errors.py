"""The one family of errors, and the wording of messages. Each names the cause and the remedy."""

import re
import shlex
import sys
from collections.abc import Iterable, Sequence


class TermtoolError(Exception):
    """Anything that termtool refuses to do."""


class DataError(TermtoolError):
    """A problem with the texts or the files. The command line exits with 1."""


class UsageError(TermtoolError):
    """A problem with an option, an expression or a config. The command line exits with 2."""


class TermtoolWarning(UserWarning):
    """Something that the user should know, though the work goes on."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A clause to append to a message: '; did you mean fool?', or '' if nothing is close."""
    import difflib

    close = difflib.get_close_matches(word, list(choices), n=3)
    return f"; did you mean {' or '.join(close)}?" if close else ""


def listing(items: Sequence[str], most: int = 8) -> str:
    """'a, b and 3 more'."""
    shown = ", ".join(items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def plural(count: int, noun: str) -> str:
    """'1 file', '1,200 files'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(*words: object) -> str:
    """Words of a command line, ready to paste into this system's shell.

    quoted("--where", "year<1900") is --where 'year<1900', and on Windows --where "year<1900".
    """
    quote = _for_cmd if sys.platform == "win32" else _for_sh
    return " ".join(quote(str(word)) for word in words)


def _for_sh(word: str) -> str:
    # "E(o'er,1)" reads better than shlex's 'E(o'"'"'er,1)'.
    return f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word)


def _for_cmd(word: str) -> str:
    """cmd.exe knows only double quotes. Inside them, a quote and any \\ before one are doubled."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def check_top(count: int, name: str = "top") -> None:
    if count < 0:
        raise UsageError(f"{name} cannot be negative; 0 is all")


def missing_extra(extra: str, purpose: str) -> UsageError:
    remedy = quoted("pip", "install", f".[{extra}]")
    return UsageError(f"{purpose} needs the {extra} extra; in termtool's checkout, run: {remedy}")
