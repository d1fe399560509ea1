"""What `similar` needs of options. They stand apart, so that a look-up loads no stage's."""

from dataclasses import dataclass

from termtool.base.options import Options, option


@dataclass(frozen=True, kw_only=True)
class DeltaOptions(Options):
    """The options of `termtool similar --method delta`, under the same names."""

    by: str | None = option(None, "With delta, compare with the mean of each group.", "FIELD")
    features: int = option(100, "With delta, how many of the commonest terms count.", least=1)
