from dataclasses import replace

import click

from termtool.cli.command import command
from termtool.cli.params import index_options, options_of, rows_options
from termtool.cli.session import Session
from termtool.erasers.density.options import DensityOptions


@command(
    "termtool density 'E(king,10)' 'E(lord,10)'",
    "termtool density 'E(love,10)' 'E(death,10)' --by folder -o genres.npz",
    needs=("expressions",),
)
@click.argument("expressions", metavar="ERASER...", nargs=-1)
@options_of(DensityOptions)
@index_options
@rows_options(npz_takes_rows=False)
def density(session: Session, expressions: tuple[str, ...], options: DensityOptions) -> None:
    """Fit density operators to what erasers keep.

    The operators go to density.npz, or to an -o that ends in .npz. Any other -o takes the rows.
    """
    from termtool.erasers.density.operators import Fit, build_density

    index, plain = session.index(), replace(session, output=None)
    is_stage_file = session.output and session.output.suffix.lower() == ".npz"
    operators, rows = (session, plain) if is_stage_file else (plain, session)
    _ = rows.row_format  # refuses an unknown extension before anything is written
    with operators.stage("density") as output:
        fitted = build_density(
            index,
            expressions,
            output,
            options,
            names=session.config.erasers,
            runtime=session.runtime,
        )
    rows.emit(Fit, fitted.fits())
    if rows.on_screen:
        from termtool.cli.render.density_verdict import verdict

        session.say(verdict(fitted.fits()))
