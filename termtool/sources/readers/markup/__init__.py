"""HTML, XML and the vocabularies of XML."""
