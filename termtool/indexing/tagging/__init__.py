"""`index --tag`: a spaCy pipeline gives any text the annotation that a treebank has."""
