"""How much work a proof may take."""


class OutOfBudget(Exception):
    """The work allowed is used up."""


class Budget:
    """A count of work rather than a clock, so that verdicts are the same on every machine."""

    def __init__(self, units: int) -> None:
        self.units = units

    def spend(self, units: int) -> None:
        self.units -= units
        if self.units < 0:
            raise OutOfBudget
