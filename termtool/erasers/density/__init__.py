"""Projectors and density operators that reproduce what erasers keep."""
