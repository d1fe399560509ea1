"""How an index is made: building, tagging, and the survey behind `init`."""
