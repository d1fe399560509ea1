"""The questions in a browser: a question's rows, a row's lines, and the text round a line."""
