"""A lexicon: categories of patterns, from a table, a plain list or a .dic file."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from termtool.base.errors import DataError, listing
from termtool.base.messages import note, warn
from termtool.index.metadata.values import folded
from termtool.sources.delimited import Row
from termtool.sources.tables import Table, read_table, table_file

# What a header may call the two columns, the likeliest first.
_CATEGORY = "category categories class sentiment emotion topic theme label group key".split()
_PATTERN = "pattern patterns word words term terms entry phrase keyword query".split()
_COMMENT = re.compile(r"#+(\s|$)")  # but #hashtag is an entry
_CUT_REPEAT = re.compile(r"\{\s*\d*$")  # the comma in []{0,3} parts no cells
_DIC_CATEGORY = re.compile(r"([0-9]{1,9})\s+(\S.*?)(?: \(.*\))?")  # 31 posemo (Positive Emotions)
_DIC_ENTRY = re.compile(r"([^\t]+(?=\t)|[^\t]+?)((?:\s+[0-9]{1,9})+)")
_LAYOUT = "give it the header category,pattern and a row for each pattern, or make it a plain list"


def read_lexicons(paths: Iterable[str | Path]) -> dict[str, list[str]]:
    """Each category's patterns. A plain list is one category, which is named after its file."""
    categories: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        own = _read(Path(path))
        if repeated := [name for name in own if name in categories]:
            raise DataError(f"{path} has {listing(repeated)}, as another lexicon does; rename one")
        categories |= own
    return categories


def _read(path: Path) -> dict[str, list[str]]:
    content, name = table_file(path), str(path)
    if isinstance(content, Iterable):
        content = _without_semicolon_comments(list(content))  # it may be read twice
        if next(filter(None, map(str.strip, content)), "") == "%":
            return _dic(content, name)
    table, rows = _rows(read_table(content, name, lambda cells: bool(_named_columns(cells))))
    wide = sum(len(cells) > 1 and not _CUT_REPEAT.search(cells[0]) for _, cells in rows)
    if columns := _named_columns(table.header.cells):
        entries = _under_header(table, rows, columns)
    elif wide > len(rows) / 2:
        entries = _without_header(table, rows)
    else:
        entries = _listed(*_rows(read_table(content, name, separators="\t")), path.stem)
    names: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    for row in entries:
        category, pattern = row.cells
        if not category or not pattern:
            lacking = "pattern" if category else "category"
            raise table.error(row, f"there is no {lacking}; fill it in on every row")
        own = categories.setdefault(names.setdefault(folded(category), category), [])
        own += filter(None, map(str.strip, pattern.splitlines()))  # each line of a cell is an entry
    if not categories:
        raise DataError(f"{path} holds no pattern; {_LAYOUT}")
    return categories


def _without_semicolon_comments(lines: list[str]) -> list[str]:
    """A line that starts with ; is a comment, unless semicolons part the cells of the table."""
    kept = ["\n" if line.lstrip().startswith(";") else line for line in lines]
    rest = "".join(kept)
    return lines if ";" in rest or not rest.strip() else kept


def _dic(lines: list[str], name: str) -> dict[str, list[str]]:
    """LIWC's format. Between two lines of %, each category follows its number. After them, each
    entry is followed by the numbers of its categories.
    """
    names: dict[int, str] = {}
    categories: dict[str, list[str]] = {}
    percent_signs = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if line == "%":
            percent_signs += 1
        elif percent_signs == 1 and (match := _DIC_CATEGORY.fullmatch(line)):
            names[int(match[1])] = match[2]
            categories[match[2]] = []
        elif percent_signs > 1 and (match := _DIC_ENTRY.fullmatch(line)):
            for key in map(int, match[2].split()):
                if key not in names:
                    raise DataError(f"{name}, line {number}: no category has the number {key}")
                categories[names[key]].append(match[1])
        elif line:
            form = "a number and a category" if percent_signs == 1 else "an entry and its numbers"
            raise DataError(f"{name}, line {number}: {line[:60]} is not {form}; mend or delete it")
    if not any(categories.values()):
        raise DataError(f"{name} holds no entry after its second line of %")
    return categories


def _rows(table: Table) -> tuple[Table, list[Row]]:
    """The table without its margin, and all its rows but for comments."""
    table = table.without_margin()
    return table, [row for row in table.all_rows() if not _COMMENT.match(row.cells[0])]


def _named_columns(cells: list[str]) -> list[int]:
    """The places of the category and the pattern, if this row is a header."""
    names = [cell.lower().lstrip("# ") for cell in cells]
    found = [[names.index(n) for n in known if n in names] for known in (_CATEGORY, _PATTERN)]
    return [places[0] for places in found] if all(found) else []


def _under_header(table: Table, rows: list[Row], columns: list[int]) -> list[Row]:
    header = table.header
    below = iter([row for row in rows if row.line > header.line])
    records = list(Table(table.name, table.separator, [], header, below).records())
    for place, name in enumerate(header.cells):
        if place not in columns and {cells[place] for _, cells in records} == {"0", "1"}:
            raise DataError(
                f"{table.name} has 0 or 1 under {name}, and every row would count alike; delete "
                "the rows that should not count, or else that column"
            )
    return [Row(line, [cells[n] for n in columns]) for line, cells in records]


def _without_header(table: Table, rows: list[Row]) -> list[Row]:
    """A category and a pattern on each row. A layout that may mean something else is refused."""
    first = next(n for n, row in enumerate(rows) if len(row.cells) > 1)
    for line, cells in rows[:first]:
        warn(f"{table.name}, line {line} is skipped as a title: {cells[0][:60]}")
    rows = rows[first:]
    for row in rows:
        if len(row.cells) != 2:
            raise table.error(row, f"this is not a category and a pattern; {_LAYOUT}")
    left, right = (Counter(folded(row.cells[n]) for row in rows) for n in (0, 1))
    if len(right) < len(left):
        raise DataError(
            f"{table.name} seems to have its categories in the second column; "
            "if so, give it the header pattern,category, and otherwise category,pattern"
        )
    if left[folded(rows[0].cells[0])] == 1:
        warn(
            f"{table.name}, line {rows[0].line} is read as the category {rows[0].cells[0]} and its "
            f"pattern {rows[0].cells[1]}; if it is a header, {_LAYOUT}"
        )
    return rows


def _listed(table: Table, rows: list[Row], category: str) -> list[Row]:
    for row in rows:
        if len(row.cells) > 1:
            raise table.error(row, f"this row has several cells, and most have one; {_LAYOUT}")
    if rows and rows[0].cells[0].lower() in _PATTERN:
        line, (name,) = rows.pop(0)
        note(f"{table.name}, line {line} is read as a header; to count {name}, move it down")
    return [Row(line, [category, pattern]) for line, (pattern,) in rows]
