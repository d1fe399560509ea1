"""What every package uses: errors, notes, limits, the declaration of options, and small idioms."""
