"""The first screen of `termtool serve`, beside the command line, and eight clients for a minute.

    python benchmarks/serve.py DIR [--word king] [--seconds 60]

DIR holds index.npz and ppmi.npz. Times are taken at the client, and every request goes to the
server that this script starts on 127.0.0.1.
"""

import argparse
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import psutil
from processes import seconds, termtool_command

CLIENTS = 8


def first_screens(fetch, folder: str, word: str, runs: int) -> None:
    asked = [(name, word) for name in ("kwic", "freq", "collocates", "similar")] + [("kwic", "the")]
    numpy = [sys.executable, "-c", "import numpy"]
    print("| question | page, ms | × import numpy | command line, ms |\n|---|---|---|---|")
    for name, each in asked:
        few = ["--sample", 50] if each == "the" else []  # a million lines are no first screen
        command = termtool_command(name, each, *few, "-d", folder)
        rounds = []
        for _ in range(runs):
            start = time.perf_counter()
            fetch(f"/{name}?q={each}")
            rounds.append((time.perf_counter() - start, seconds(numpy), seconds(command)))
        page, peer, line = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"| `{name} {each}` | {page:.0f} | {page / peer:.2f} | {line:.0f} |")


def under_load(fetch, server: psutil.Process, word: str, duration: float) -> None:
    names = "kwic", "freq", "collocates", "similar", "search"
    paths = [f"/{name}{ending}?q={word}" for name in names for ending in ("", ".jsonl")]
    expected, deadline = {path: fetch(path) for path in paths}, time.monotonic() + duration

    def client(number: int) -> list[bool]:
        right = []
        while time.monotonic() < deadline:
            path = paths[(number + len(right)) % len(paths)]
            right.append(fetch(path) == expected[path])
        return right

    heaps = []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, number) for number in range(CLIENTS)]
        for _ in range(4):
            time.sleep(duration / 4)
            size = server.memory_info()
            heaps.append(f"{(size.rss - getattr(size, 'shared', 0)) / 2**20:.0f}")
    right = [each for own in clients for each in own.result()]
    print(f"\n{CLIENTS} clients: {len(right):,} answers, {right.count(False)} wrong")
    print(f"Heap after each quarter of the time: {', '.join(heaps)} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir")
    parser.add_argument("--word", default="king")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    command = termtool_command("serve", "-d", options.dir, "--port", "0", "--no-browser")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        origin, _, token = process.stdout.readline().strip().partition("/?")
        opener = build_opener(ProxyHandler({}))

        def fetch(path: str) -> bytes:
            with opener.open(f"{origin}{path}&{token}") as response:
                return response.read()

        try:
            first_screens(fetch, options.dir, options.word, options.runs)
            under_load(fetch, psutil.Process(process.pid), options.word, options.seconds)
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
