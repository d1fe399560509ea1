"""A bound pattern as an automaton over slots, and the walk that finds its matches."""
