"""Patterns: phrases with wildcards, alternatives, gaps and tests on layers."""
