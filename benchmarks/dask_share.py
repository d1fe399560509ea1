"""How much of the work of `ppmi` with the recipe stays with the client, on a Dask cluster.

    python benchmarks/dask_share.py INDEX [--workers 2]

It starts a cluster on this machine. The share is the client's CPU seconds over those of the client
and the workers, and its inverse is the most that any cluster can gain. A first run is not counted,
because the workers import termtool in it. The file must have the same bytes as a local run's.
"""

import argparse
import filecmp
import os
import sys
import tempfile
from pathlib import Path

from distributed import Client, LocalCluster
from processes import Command, seconds, termtool_command

TARGET = 0.25


def cpu_seconds(command: Command) -> float:
    before = os.times()
    seconds(command)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])  # of the children that have ended


def workers_seconds(client: Client) -> float:
    return sum(times.user + times.system for times in client.run(os.times).values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("index", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    ppmi = termtool_command("ppmi", "--input", arguments.index)
    with tempfile.TemporaryDirectory() as scratch:
        here, there = Path(scratch, "local.npz"), Path(scratch, "dask.npz")
        local = cpu_seconds([*ppmi, "--output", here])
        cluster = LocalCluster(
            n_workers=arguments.workers,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_port=0,
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
        )
        with cluster, Client(cluster) as client:
            command = [*ppmi, "--output", there, "--scheduler", cluster.scheduler_address]
            seconds(command)
            there.unlink()
            before = workers_seconds(client)
            own = cpu_seconds(command)
            workers = workers_seconds(client) - before
        if not filecmp.cmp(here, there, shallow=False):
            sys.exit("the cluster's file differs from the local one")
    print(f"CPU seconds: local run {local:.2f}; on Dask, client {own:.2f}, workers {workers:.2f}")
    print(f"the client's share is {own / (own + workers):.1%} (target: under {TARGET:.0%})")


if __name__ == "__main__":
    main()
