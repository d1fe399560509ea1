"""From files to tokens: sources, decoding, markup, tables and the tokenizer."""
