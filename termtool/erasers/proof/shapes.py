"""Rules that prove a claim from the shapes of two erasers, whatever their widths.

For example, a join includes each of its operands, and E(lord,6) includes E("my lord",5). The rules
can only prove: where none applies, the claim may still be true.
"""

import operator
from contextlib import suppress

from termtool.erasers.algebra import (
    Complement,
    Eraser,
    Join,
    Meet,
    PatternWindow,
    Then,
    Window,
    is_idempotent,
    is_monotone,
)
from termtool.erasers.proof.atoms import atoms, implies
from termtool.erasers.proof.budget import Budget, OutOfBudget


def absorbs(a: Eraser, b: Eraser, budget: Budget) -> bool:
    """Whether A and B commute because A, or the eraser whose complement it is, includes B.

    E(king,5) includes E(king,2), so in either order they keep just what E(king,2) does. With
    ~E(king,5) in its place, both orders keep nothing.
    """
    whole = a.operand if isinstance(a, Complement) and is_monotone(a.operand) else a
    return is_monotone(b) and is_idempotent(b) and evidently_includes(whole, b, budget)


def evidently_includes(a: Eraser, b: Eraser, budget: Budget) -> bool:
    """Whether A >= B follows from their shapes, at any width. False says nothing."""

    def covers(a: Eraser, b: Eraser) -> bool:
        if isinstance(a, Window) and isinstance(b, Window):
            budget.spend(len(a.terms) * len(b.terms))
            return _window_covers(a, b)
        budget.spend(1 + (a.size + b.size) // 16)
        if isinstance(a, PatternWindow) and isinstance(b, PatternWindow):
            return a.pattern == b.pattern and all(map(operator.ge, a.widths, b.widths))
        if a == b:
            return True
        # Long lists tend to be written in the same order, which saves trying every pair.
        if (
            isinstance(a, Meet | Join)
            and isinstance(b, type(a))
            and len(a.operands) == len(b.operands)
            and all(map(covers, a.operands, b.operands))
        ):
            return True
        if isinstance(b, Join):
            return all(covers(a, operand) for operand in b.operands)
        if isinstance(a, Meet):
            return all(covers(operand, b) for operand in a.operands)
        if isinstance(a, Complement) and isinstance(b, Complement):
            return covers(b.operand, a.operand)
        if isinstance(a, Join) and any(covers(operand, b) for operand in a.operands):
            return True
        if isinstance(b, Meet):
            return any(covers(a, operand) for operand in b.operands)
        if isinstance(b, Then):
            return covers_steps(a.operands if isinstance(a, Then) else (a,), b.operands)
        # What B keeps, and would keep again, survives a sequence whose every step includes B.
        return isinstance(a, Then) and is_idempotent(b) and all(covers(s, b) for s in a.operands)

    def covers_steps(a: tuple[Eraser, ...], b: tuple[Eraser, ...]) -> bool:
        """Whether A's steps, in their order, each include one of B's steps.

        B's other steps only erase more. Once the two have been given different tokens, a pair of
        steps can be compared only if one is monotone, and so cannot gain by having fewer.
        """
        done, same_input = 0, True
        for step in b:
            budget.spend(1 + (a[done].size + step.size) // 16)
            comparable = same_input or is_monotone(a[done]) or is_monotone(step)
            same_input = same_input and a[done] == step
            done += comparable and covers(a[done], step)
            if done == len(a):
                return True
        return False

    with suppress(OutOfBudget):
        return covers(a, b)
    return False


def _window_covers(a: Window, b: Window) -> bool:
    """Whether A's terms lie within B's, with the widths to reach past both ends of B's window."""
    inner, outer, slack = atoms(a), atoms(b), len(b.terms) - len(a.terms)
    return a.boundary == b.boundary and any(
        a.widths[0] >= b.widths[0] + offset
        and a.widths[1] >= b.widths[1] + slack - offset
        and all(map(implies, outer[offset:], inner))
        for offset in range(slack + 1)
    )
