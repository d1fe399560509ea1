"""What `init` does: look at a sample of the texts, and write the config that suits them."""
