"""What holds between erasers in every possible document."""
