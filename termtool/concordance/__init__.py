"""What an eraser keeps, shown as passages, aligned lines or counts."""
