"""A cluster that counts, weights, transposes and adjusts gives the bytes of a local run."""

import os
from pathlib import Path

import pytest
from conftest import zipf_texts
from distributed import LocalCluster

from termtool.linalg import spooled


@pytest.mark.skipif(os.name == "nt", reason="Dask's client hangs under wine")
def test_the_recipe_with_contexts_and_with_smoothing(tt, monkeypatch):
    monkeypatch.setattr(spooled, "_SPANS_A_TASK", 2)
    tt.index(zipf_texts(6, 3_000), "--lemma", "english")
    here = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, worker_dashboard_address="127.0.0.1:0", **here) as cluster:
        for options in "--contexts lemma", "--add-k 0.01 --compact":
            line = "ppmi", *options.split()
            tt(*line, "-o", "local.npz")
            tt(*line, "-o", "dask.npz", "--memory", "1M", "--scheduler", cluster.scheduler_address)
            assert Path("dask.npz").read_bytes() == Path("local.npz").read_bytes()
