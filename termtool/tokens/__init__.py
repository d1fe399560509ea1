"""From text to terms: the token rule, its fast scanner, and sentence breaks."""
