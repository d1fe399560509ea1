"""Option types, and the options that several commands share."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import MISSING, Field
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, TypeVar

import click

from termtool.base.common_options import (
    layer_field,
    where_field,
)
from termtool.base.conditions import Condition, flag, only
from termtool.base.errors import UsageError
from termtool.base.options import Declaration, Options, item_types, types_of
from termtool.cli.render.rows import is_chart

F = TypeVar("F", bound=Callable[..., Any])
_NUMBERS: dict[type, tuple[Any, str]] = {int: (click.INT, "N"), float: (click.FLOAT, "X")}


class Decorator(Protocol):
    def __call__(self, function: F, /) -> F: ...


class _Path(click.Path):
    """pathlib takes an empty path, as from an unset shell variable, for the working folder."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the path is empty; the working folder is '.'", param, ctx)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path, readable=False)  # the library says what else is wrong with a path


class Flag(click.Option):
    """An option that knows whether the help lists it among the rare ones."""

    def __init__(self, *names: Any, rare: bool, **settings: Any) -> None:
        super().__init__(*names, **settings)
        self.rare = rare


class InvalidOption(click.BadParameter):
    """Its message names the option already."""

    def format_message(self) -> str:
        return self.message


def applies(*conditions: Sequence[Condition]) -> Callable[[F], F]:
    """Say when a command's options apply; see base/conditions.py."""

    def decorate(function: Any) -> Any:
        function.conditions = [*chain(*conditions), *conditions_of(function)]
        return function

    return decorate


def conditions_of(function: Callable[..., Any]) -> list[Condition]:
    return getattr(function, "conditions", [])


def options_of(kind: type[Options], into: str = "options") -> Callable[[F], F]:
    """Give a command a flag for each field of an Options class, and pass it the instance.

    A command with no docstring takes its help from the class, as that of a question does.
    """

    def decorate(function: Any) -> Any:
        if function.__doc__ is None:
            function.__doc__ = kind.__doc__

        @wraps(function)
        def gathered(*arguments: Any, **values: Any) -> None:
            own = {field.name: values.pop(field.name) for field, _ in kind.declared()}
            function(*arguments, **{into: kind(**own)}, **values)

        gathered.own = [*getattr(function, "own", ()), *kind.__dataclass_fields__]  # type: ignore[attr-defined]
        # A class's own options come before those that it inherits.
        names = [name for base in kind.__mro__ for name in inspect.get_annotations(base)]
        declared = sorted(kind.declared(), key=lambda pair: names.index(pair[0].name))
        flags = (flag_for(each.name, each) for each, _ in declared)
        return stacked(*flags, applies(kind.all_conditions()))(gathered)

    return decorate


def flag_for(key: str, field: Field[Any], annotation: Any = None) -> Decorator:
    """The option or argument for a field. One that is in no class has its default's type."""
    declaration: Declaration = field.metadata["option"]
    default, name = field.default, declaration.spelling or flag(key)
    types = types_of(field.type or annotation or type(default))
    shown: dict[str, Any] = {"cls": Flag, "rare": declaration.rare, "help": declaration.help}
    if bool in types:
        name = f"{name}/--no-{name[2:]}" if declaration.negatable else name
        return click.option(name, key, is_flag=True, default=default, show_default=False, **shown)
    plain, metavar = _NUMBERS.get(types[0], (click.STRING, None))
    is_path = Path in (*types, *item_types(types))
    if metavar is None and not declaration.choices and not is_path:
        metavar = "TEXT"

    def checked(text: Any) -> Any:  # here, so that a config's error can name its line
        try:
            return declaration.checked(key, plain(text))
        except UsageError as error:
            raise InvalidOption(str(error)) from None

    value_type = choice(*declaration.choices) if declaration.choices else checked
    if declaration.commas:
        value_type, metavar = (
            str,
            f"[{'|'.join(declaration.choices)}]" if declaration.choices else metavar,
        )
    value_type, is_list = PATH if is_path else value_type, bool(item_types(types))
    if declaration.positional:
        return click.argument(
            key,
            type=value_type,
            nargs=-1 if is_list else 1,
            required=default is MISSING,
            metavar=declaration.metavar,
        )
    return click.option(
        name,
        key,
        type=value_type,
        multiple=is_list,
        default=default,
        metavar=declaration.metavar or metavar,
        **shown,
    )


def choice(*names: str) -> Any:
    return click.Choice(names, case_sensitive=False)


def _size(value: str | int) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([kmgt]?)(?:i?b)?", str(value).strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if size < 1 << 20:
        raise click.BadParameter(f"{value} is not a size of 1M or more, such as 512M or 2G.")
    return size


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def writes_npz(o: Any) -> bool:
    return bool(o.output and o.output.suffix.lower() == ".npz")


def _has_header(o: Any) -> bool:
    format = o.format or (o.output.suffix.lower()[1:] if o.output else "")
    return format not in ("jsonl", "trec", "dot")


def rows_options(*more_formats: str, npz_takes_rows: bool = True) -> Callable[[F], F]:
    return stacked(
        click.option(
            "--format",
            type=choice("table", "tsv", "csv", "jsonl", *more_formats),
            help="A table on a terminal, and TSV in a pipe, unless you choose.",
        ),
        no_header_option,
        click.option(
            "-o",
            "--output",
            type=PATH,
            help="Write to a .tsv, .csv, .jsonl or .npz file. A ranked list is drawn in .svg, "
            ".png or .pdf.",
        ),
        applies(
            only(
                "format no_header",
                lambda o: not (npz_takes_rows and writes_npz(o)),
                "does nothing, since an .npz file holds arrays; for text, end -o in .tsv or .csv",
            ),
            only(
                "format no_header", lambda o: not is_chart(o.output), "is not for a chart; drop it"
            ),
            only("no_header", _has_header, "does nothing, as this format has none; drop it"),
        ),
    )


def _replaces_index(name: str) -> Callable[[F], F]:
    return applies(
        only(
            "input where layer",
            lambda o: getattr(o, name) is None,
            f"does not go with {flag(name)}, which replaces the index; keep one",
        )
    )


no_header_option = click.option(
    "--no-header", cls=Flag, rare=True, is_flag=True, help="Leave out the column names."
)
input_option = click.option(
    "-i", "--input", type=PATH, help="Read this file, not the one in --dir."
)
output_option = click.option(
    "-o", "--output", type=PATH, help="Write this file, not the one in --dir."
)
layer_option = flag_for("layer", layer_field(), str)
index_options = stacked(input_option, flag_for("where", where_field(), Sequence[str]))
runtime_options = stacked(
    click.option(
        "--jobs",
        cls=Flag,
        rare=True,
        type=click.IntRange(1),
        metavar="N",
        help="Workers.  [default: the cores that this process may use]",
    ),
    click.option(
        "--memory",
        cls=Flag,
        rare=True,
        type=_size,
        default="1G",
        metavar="SIZE",
        help="The budget of all workers.",
    ),
)
scheduler_option = click.option(
    "--scheduler",
    cls=Flag,
    rare=True,
    metavar="ADDRESS",
    help="Run on the Dask cluster with this scheduler.",
)
counts_option = stacked(
    click.option("--counts", type=PATH, help="Weight this table of counts, not an index."),
    _replaces_index("counts"),
)
text_option = stacked(
    click.option(
        "--text",
        metavar="STRING",
        help="Use this text, with the default tokenizer, and no index; - is stdin.",
    ),
    _replaces_index("text"),
)
