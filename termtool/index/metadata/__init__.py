"""The documents' fields: what their values mean, and filters, groups and rates by them."""
