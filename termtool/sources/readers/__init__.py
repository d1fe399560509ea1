"""A reader turns one file of one format into documents."""
