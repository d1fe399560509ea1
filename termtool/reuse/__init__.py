"""Finding documents that share wording."""
