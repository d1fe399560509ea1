"""Files that are made for reading and printing: PDF, DOCX, ODT and EPUB."""
