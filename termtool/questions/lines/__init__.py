"""The text itself: concordances, and what an eraser keeps."""
