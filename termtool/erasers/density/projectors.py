"""Projectors for k erasers, and the mixture of states that reproduces a document's fractions.

Diagonal projectors commute, so they cannot tell A >> B from B >> A. The space therefore has one
classical dimension for each 0/1 setting of the erasers, and then planes in which two of them
project on lines at an angle while the others stay 0 or 1.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from termtool.base.arrays import Array

ANGLES = np.radians([20, 45, 70])
_ROUNDING = 1e-12  # a residual below this is 0, whatever the machine's last digits are


@dataclass(frozen=True, eq=False)
class ProjectorSpace:
    projectors: Array  # erasers × d × d
    states: Array  # candidate unit vectors × d; the classical ones are first, "none kept" leading

    @classmethod
    def of(cls, k: int) -> "ProjectorSpace":
        settings = np.array(list(product((0.0, 1.0), repeat=k)))
        planes = [
            (i, j, angle, setting)
            for (i, j), angle in product(combinations(range(k), 2), ANGLES)
            for setting in settings[(settings[:, i] == 1) & (settings[:, j] == 1)]
        ]
        classical = np.arange(len(settings))
        size = len(settings) + 2 * len(planes)
        projectors, states = np.zeros((k, size, size)), np.zeros((size + 2 * len(planes), size))
        projectors[:, classical, classical] = settings.T
        states[classical, classical] = 1
        for number, (i, j, angle, setting) in enumerate(planes):
            cos, sin = np.cos(angle), np.sin(angle)
            lines = np.array([[1, 0], [0, 1], [cos, sin], [-sin, cos]])  # 0°, 90°, θ and θ + 90°
            first, row = len(settings) + 2 * number, len(settings) + 4 * number
            block = projectors[:, first : first + 2, first : first + 2]
            block[:] = setting[:, None, None] * np.eye(2)
            block[i], block[j] = np.outer(lines[0], lines[0]), np.outer(lines[2], lines[2])
            states[row : row + 4, first : first + 2] = lines
        return cls(projectors, states)

    @cached_property
    def _outcomes(self) -> Array:
        """(k × k) × states: |P_j P_i v|², which is Tr(P_j P_i ρ P_i) for the pure state v."""
        once = self.states @ self.projectors
        return np.concatenate([((after @ self.projectors) ** 2).sum(axis=2) for after in once])

    def fit(self, fractions: Array) -> tuple[Array, float, float]:
        """The states' weights for F(E_i >> E_j), the residual, and the commuting model's."""
        classical = self._outcomes[:, : 2 ** len(self.projectors)]
        weights, commuting = _nearest_mixture(classical, fractions.ravel())
        if not commuting:  # a diagonal ρ is the plainest of the many that fit
            return np.pad(weights, (0, len(self.states) - len(weights))), 0.0, 0.0
        weights, residual = _nearest_mixture(self._outcomes, fractions.ravel())
        return weights, min(residual, commuting), commuting


def _nearest_mixture(outcomes: Array, target: Array) -> tuple[Array, float]:
    """The weights that sum to 1 and bring the columns nearest the target; the relative distance."""
    from scipy.optimize import nnls  # slow to import, and reading a file does not need it

    scale = np.linalg.norm(target)
    if not scale:
        return np.eye(1, outcomes.shape[1])[0], 0.0
    # For weights t·w with Σw = 1 this system's error is t²|misses·w|² + (t − 1)², so its best
    # w is the best mixture. Columns of unit length keep the digits of very small fractions.
    misses = (outcomes - target[:, None]) / scale
    system = np.vstack([misses, np.ones(outcomes.shape[1])])
    lengths = np.linalg.norm(system, axis=0)
    wanted = np.append(np.zeros(len(target)), 1)
    weights = nnls(system / lengths, wanted, maxiter=100 * len(lengths))[0] / lengths
    weights /= weights.sum()
    residual = float(np.linalg.norm(misses @ weights))
    return weights, residual if residual >= _ROUNDING else 0.0


def mixed(weights: Array, states: Array) -> Array:
    """ρ = Σ w |v⟩⟨v|."""
    used = np.flatnonzero(weights)
    scaled = np.sqrt(weights[used, None]) * states[used]
    rho: Array = scaled.T @ scaled
    return rho


def is_feasible(kept: list[list[int]], total: int) -> bool:
    """Whether each pair of erasers has projectors and a ρ, in any space, that give its counts.

    With a and b the two fractions, x = F(A >> B) and y = F(B >> A), that is so if and only if
    max(a − √((a − x)(1 − b)), b − √((b − y)(1 − a))) ≤ min(√(xb), √(ya)).
    """
    for i, j in combinations(range(len(kept)), 2):
        a, b, x, y = kept[i][i], kept[j][j], kept[i][j], kept[j][i]
        floors = (a, (a - x) * (total - b)), (b, (b - y) * (total - a))
        ceiling = min(x * b, y * a)
        for whole, square in floors:
            # whole ≤ √square + √ceiling, in integers: nested erasers lie exactly on the bound.
            excess = whole**2 - square - ceiling
            if excess > 0 and excess**2 > 4 * square * ceiling:
                return False
    return True
