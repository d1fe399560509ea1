"""The formulas of weights and statistics, each once, on plain arrays."""
