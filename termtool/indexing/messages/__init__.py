"""What `index` tells of its work: the account of the text, changed files, and advice."""
