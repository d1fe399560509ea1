"""The cells of the heat map. It is a table, so its values and labels can be read and searched."""

from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib.colors import to_hex

from termtool.base.arrays import Array

_MEDIAN_SHADE = 0.3
_DARK = 0.55  # a shade on which the figures are white


@dataclass(frozen=True)
class HeatCell:
    cosine: float
    colour: str
    is_dark: bool
    is_nearest: bool  # the highest of its row, but for the row's own cell


def heat_cells(cosines: Array) -> list[list[HeatCell | None]]:
    """None stands where there is no pair: a document is not compared with itself."""
    depths, colours = shades(cosines), matplotlib.colormaps["YlGnBu"]
    others = np.where(np.eye(len(cosines), dtype=bool), 0, cosines)
    is_nearest = (others == others.max(axis=1, keepdims=True)) & (others > 0)
    return [
        [
            None
            if np.isnan(cosine)
            else HeatCell(cosine, to_hex(colours(shade)), shade > _DARK, best)
            for cosine, shade, best in zip(*row, strict=True)
        ]
        for row in zip(cosines.tolist(), depths.tolist(), is_nearest.tolist(), strict=True)
    ]


def shades(cosines: Array) -> Array:
    """From 0 for the lowest cell to 1 for the highest, with none clipped.

    A pair of near-copies would bleach all the rest, so the scale is bent by the power that gives
    the median cell a light shade.
    """
    low, high = np.nanmin(cosines), np.nanmax(cosines)
    linear: Array = (cosines - low) / (high - low or 1)
    middle = np.nanmedian(linear)
    power = np.log(_MEDIAN_SHADE) / np.log(middle) if 0 < middle < _MEDIAN_SHADE else 1
    return np.asarray(linear ** max(power, 0.25))
