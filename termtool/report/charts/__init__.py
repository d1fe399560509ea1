"""Answers as pictures. These modules need matplotlib."""
