"""The page's figures, as inline SVG whose labels stay text."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from termtool.arrays import Array
from termtool.characters import cell_width
from termtool.report.labels import shortened
from termtool.report.topics import Company, Spread

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # the browser draws the text, so every script has its font
    "svg.hashsalt": "termtool",  # the same page every time
    "text.parse_math": False,
    "font.size": 9,
    "text.color": "#1f2933",
    "axes.edgecolor": "#cbd2d9",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_ACCENT = "#b3401a"
_MAP = np.array([5.4, 4.6])  # inches
_CELL = np.array([0.08, 0.19])  # inches that a character of a map takes


@contextmanager
def drawing() -> Iterator[None]:
    """The settings that the figures need, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def heat_map(cosines: Array, labels: list[str]) -> Markup:
    count = len(labels)
    side = max(0.18 * count, 2.5)
    axes = _axes(side, side)
    # A few near-copies must not bleach the rest.
    floor, ceiling = np.nanquantile(cosines, [0, 0.98])
    floor, ceiling = (floor, ceiling) if floor < ceiling else (0, np.nanmax(cosines) or 1)
    colours = matplotlib.colormaps["YlGnBu"].with_extremes(bad="#e4e7eb")
    image = axes.imshow(cosines, colours, vmin=floor, vmax=ceiling, interpolation="none")
    axes.set_yticks(range(count), [f"{shortened(x, 48)} · {n}" for n, x in enumerate(labels, 1)])
    axes.set_xticks(range(count), list(map(str, range(1, count + 1))), fontsize=7)
    axes.xaxis.tick_top()
    bar = axes.inset_axes((1 + 0.15 / side, 1 - 2.5 / side, 0.15 / side, 2.5 / side))
    axes.figure.colorbar(image, cax=bar, extend="max", label="cosine")
    return _svg(axes, "Heat map of the similarity of documents")


def strips(spread: Spread) -> Markup:
    count = len(spread.labels)
    axes = _axes(3.0, 0.18 * count)
    shades = np.where(spread.strips > 0, 0.45 + 0.55 * spread.strips / spread.strips.max(), 0)
    box = (0, 1, count - 0.5, -0.5)
    axes.imshow(shades, "Blues", vmin=0, vmax=1, aspect="auto", interpolation="none", extent=box)
    axes.hlines(np.arange(count - 1) + 0.5, 0, 1, "white", linewidth=3)
    axes.set_yticks(range(count), [shortened(label, 34) for label in spread.labels])
    axes.secondary_yaxis("right").set_yticks(range(count), [f"{n:,}" for n in spread.counts])
    axes.set_xticks([0, 1], ["start", "end"])
    return _svg(axes, "Dispersion strips")


def word_map(company: Company, *, centred: bool) -> Markup:
    """If `centred`, the first word is the one that the others are neighbours of."""
    labels = [shortened(term, 24) for term in company.terms]
    sizes = np.array([[cell_width(label) + 1, 1] for label in labels]) * _CELL
    axes = _axes(*_MAP)
    axes.set(xlim=(0, _MAP[0]), ylim=(0, _MAP[1]), xticks=[], yticks=[])
    for n, (x, y) in enumerate(_apart(_scaled(company.cosines), sizes)):
        look: dict[str, Any] = {"color": _ACCENT, "weight": "bold"} if centred and not n else {}
        axes.text(x, y, labels[n], ha="center", va="center", size=10, **look)
    return _svg(axes, "Map of words")


def _scaled(cosines: Array) -> Array:
    """Classical scaling: words × 2 coordinates, from 0 to 1."""
    centring = np.eye(len(cosines)) - 1 / len(cosines)
    points = np.zeros((len(cosines), 2))
    points[:, : len(cosines)] = np.linalg.eigh(centring @ cosines @ centring)[1][:, ::-1][:, :2]
    points *= np.where(points[0] < 0, -1, 1)  # an eigenvector's sign is arbitrary
    points -= points.min(axis=0)
    points /= np.maximum(points.max(axis=0), 1e-9)
    return points


def _apart(points: Array, sizes: Array) -> list[Array]:
    """In inches, the free spot nearest to each point for a label of that size."""
    spots = np.stack(np.meshgrid(*map(np.arange, (0, 0), _MAP, (0.05, 0.05))), -1).reshape(-1, 2)
    placed: list[Array] = []
    for point, size in zip(points, sizes, strict=True):
        margin = size / 2 + 0.1
        clashes = ((spots < margin) | (spots > _MAP - margin)).any(axis=1).astype(int)
        for other, other_size in zip(placed, sizes, strict=False):
            clashes += (np.abs(spots - other) < (size + other_size) / 2).all(axis=1)
        distances = np.linalg.norm(spots - (margin + point * (_MAP - 2 * margin)), axis=1)
        placed.append(spots[np.lexsort((distances, clashes))[0]])
    return placed


def _axes(width: float, height: float) -> Axes:
    """Axes of just this size. The picture grows round them to hold the labels."""
    return Figure((width, height)).add_axes((0, 0, 1, 1))


def _svg(axes: Axes, description: str) -> Markup:
    figure, text = axes.figure, io.StringIO()
    assert isinstance(figure, Figure)
    unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(text, format="svg", bbox_inches="tight", metadata=unsigned)
    attributes, _, body = text.getvalue().partition("<svg")[2].partition(">")
    attributes = re.sub(r' xmlns\S*="[^"]*"', "", attributes)  # HTML needs no namespaces
    return Markup(f'<svg role="img" aria-label="{description}"{attributes}>{body}')
