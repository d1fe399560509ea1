"""The API's guard against an object, a list or a path that is given where another kind belongs."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, wraps
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from termtool.api.results import ResultRows
from termtool.base.errors import UsageError

_MAKERS = {"Index": "Index(path)", "Model": "open_model(path)", "Eraser": "E(term, width)"}
_TEXTUAL = {str, Path, NoneType, Sequence[str], Iterable[str]}


@cache
def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, testing each argument that is annotated as text or a class of termtool's.

    Rows that it yields come back as an iterator that can be printed.
    """
    signature = inspect.signature(function)
    wanted = {}  # the classes of each argument, and the remedy for any other
    for name, parameter in signature.parameters.items():
        is_union = get_origin(parameter.annotation) in (Union, UnionType)
        classes = get_args(parameter.annotation) if is_union else (parameter.annotation,)
        plain = all(type(each) is type for each in classes)
        if plain and classes[0].__module__.startswith("termtool."):
            kind = classes[0].__name__
            wanted[name] = classes, f"pass termtool.{_MAKERS.get(kind, f'{kind}(...)')}"
        elif {str} <= {*classes} <= _TEXTUAL and parameter.kind is not parameter.VAR_POSITIONAL:
            others = classes if plain else (str, Iterable)  # any iterable will do for a sequence
            wanted[name] = (*others, PathLike, NoneType), f"see help(termtool.{function.__name__})"

    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            classes, remedy = wanted.get(name, ((object,), ""))
            if not isinstance(value, classes):
                raise UsageError(
                    f"the {name} of {function.__name__} must be of type {classes[0].__name__}, not "
                    f"{type(value).__name__}; {remedy}"
                )
        result = function(*args, **kwargs)
        return ResultRows(result, function.__name__) if isinstance(result, Iterator) else result

    guarded.__module__ = "termtool"  # where pickle finds it
    return guarded
