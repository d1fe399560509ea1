"""The ids and fields of the documents, from their files and from tables."""
