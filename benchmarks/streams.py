"""Whether mail, compressed JSON Lines and Parquet keep to --memory, however large they are.

    python benchmarks/streams.py TEXTS [--megabytes 1000] [--memory 200] [--jobs 2]

TEXTS is a folder of .txt files, whose paragraphs are repeated to fill each file.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import pyarrow.parquet
import zstandard
from processes import peak_heap, termtool_command

RECORD = 2_000  # characters
ROW_GROUP = 20_000
MAIL = """\
From {by}@example.org Tue Oct  1 10:11:00 2019
From: =?utf-8?q?Zo=C3=AB?= <{by}@example.org>
Date: Tue, 1 Oct {year} 10:11:00 +0200
Message-ID: <{id}@example.org>
Content-Type: text/plain; charset=utf-8

{text}

"""


def records(texts: Path, megabytes: int) -> Iterator[dict[str, str]]:
    whole = (path.read_text("utf-8") for path in cycle(sorted(texts.rglob("*.txt"))))
    parts = (text[at : at + RECORD] for text in whole for at in range(0, len(text), RECORD))
    room = megabytes * 10**6
    for n, text in zip(count(), parts):
        yield {"id": f"r{n}", "by": f"w{n % 500}", "year": str(1990 + n % 30), "text": text}
        if (room := room - len(text)) <= 0:
            return


def write(path: Path, rows: Iterator[dict[str, str]]) -> None:
    if path.suffix == ".mbox":
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(MAIL.format(**row) for row in rows)
    elif path.suffix == ".zst":
        with zstandard.open(path, "w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    else:
        schema = pyarrow.schema([(name, pyarrow.string()) for name in ("id", "by", "year", "text")])
        with pyarrow.parquet.ParquetWriter(path, schema) as writer:
            while group := list(islice(rows, ROW_GROUP)):
                writer.write_table(pyarrow.Table.from_pylist(group, schema))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--memory", type=int, default=200, help="in MiB")
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    print("file\tMB of text\tseconds\tpeak MiB\t--memory")
    for name in "a.mbox", "a.jsonl.zst", "a.parquet":
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, name), records(given.texts, given.megabytes))
            limits = "--memory", f"{given.memory}M", "--jobs", given.jobs
            command = termtool_command("index", path, "-d", folder, *limits)
            start = time.perf_counter()
            peak = peak_heap(command)
            took = time.perf_counter() - start
            print(f"{name}\t{given.megabytes}\t{took:.1f}\t{peak:.0f}\t{given.memory}", flush=True)


if __name__ == "__main__":
    main()
