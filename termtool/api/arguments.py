"""The API's guard against one of its objects, or a path, given where another belongs."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import Any, get_args

from termtool.api.results import ResultRows
from termtool.base.errors import UsageError

_MAKERS = {"Index": "Index(path)", "Model": "open_model(path)", "Eraser": "E(term, width)"}


@cache
def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, testing each argument that is annotated with a class of termtool's.

    Rows that it yields come back as an iterator that can be printed.
    """
    signature = inspect.signature(function)
    wanted = {}
    for name, parameter in signature.parameters.items():
        classes = get_args(parameter.annotation) or (parameter.annotation,)
        plain = all(type(each) is type for each in classes)
        if plain and classes[0].__module__.startswith("termtool."):
            wanted[name] = classes

    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            if name in wanted and not isinstance(value, wanted[name]):
                kind = wanted[name][0].__name__
                raise UsageError(
                    f"the {name} of {function.__name__} must be of type {kind}, not "
                    f"{type(value).__name__}; pass termtool.{_MAKERS.get(kind, f'{kind}(...)')}"
                )
        result = function(*args, **kwargs)
        return ResultRows(result, function.__name__) if isinstance(result, Iterator) else result

    guarded.__module__ = "termtool"  # where pickle finds it
    return guarded
