from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from termtool.cli.command import command
from termtool.cli.params import index_options, rows_options
from termtool.cli.session import Session


@command(
    "termtool density 'E(king,10)' 'E(lord,10)'",
    "termtool density 'E(love,10)' 'E(death,10)' --by folder -o genres.npz",
    needs=("expressions",),
)
@click.argument("expressions", metavar="ERASER...", nargs=-1)
@click.option("--by", metavar="FIELD", help="One operator for each value of this field.")
@click.option("--total", is_flag=True, help="One operator for the whole collection.")
@index_options
@rows_options()
def density(session: Session, expressions: tuple[str, ...], **options: Any) -> None:
    """Fit projectors and density operators to what erasers keep, and say how well they fit.

    The operators go to density.npz, or to an -o that ends in .npz. Any other -o takes the rows.
    """
    from termtool.erasers.density.operators import DensityOptions, Fit, build_density

    source_of = click.get_current_context().get_parameter_source
    if typed := [name for name in options if source_of(name) is ParameterSource.COMMANDLINE]:
        options = {name: options[name] for name in typed}  # either wins over the config's other
    index, plain = session.index(), replace(session, output=None)
    is_stage_file = session.output and session.output.suffix.lower() == ".npz"
    operators, rows = (session, plain) if is_stage_file else (plain, session)
    _ = rows.row_format  # refuses an unknown extension before anything is written
    with operators.stage("density") as output:
        fitted = build_density(
            index,
            expressions,
            output,
            DensityOptions(**options),
            names=session.config.erasers,
            runtime=session.runtime,
        )
    rows.emit(Fit, fitted.fits())
