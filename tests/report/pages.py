"""Writes a report, and reads it back."""

from pathlib import Path

from bs4 import BeautifulSoup


def report(tt, *options):
    tt("report", "-o", "page.html", *options)
    return BeautifulSoup(Path("page.html").read_text("utf-8"), "html.parser")


def table(page, selector):
    """Its rows, each a dict by heading."""
    headings = [cell.text for cell in page.select(f"{selector} thead th")]
    rows = page.select(f"{selector} tbody tr")
    return [dict(zip(headings, (cell.text for cell in row("td")), strict=True)) for row in rows]


def listed(page):
    rows = table(page, ".documents")
    return {row["document"]: row["distinctive words"].split(", ") for row in rows}
