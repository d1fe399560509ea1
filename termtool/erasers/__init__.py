"""Selective erasers: operators that keep the tokens near a term and erase the rest."""
