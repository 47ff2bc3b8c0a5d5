import gc
import os
from uuid import uuid4

import pytest
from hypothesis import settings

from pencilml import _api
from pencilml._cli import _terminal

# Small matrices gain nothing from BLAS threads, which fight with parallel test workers.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["HF_HUB_OFFLINE"] = "1"  # No test downloads the scanning model.

# Thousands of drawn problems are kept for reuse, and each full collection would walk them all.
gc.set_threshold(50_000, 20, 100)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def forget_added_families(monkeypatch):
    monkeypatch.setattr(_api, "_catalogue", _api._catalogue)


@pytest.fixture(autouse=True)
def own_practice_history(tmp_path_factory, monkeypatch):
    """No test may touch the history of whoever runs it."""
    path = tmp_path_factory.getbasetemp() / "histories" / f"{uuid4()}.sqlite"
    monkeypatch.setenv("PENCILML_HISTORY", str(path))


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """What a command prints must not depend on how busy the machine is."""
    monkeypatch.setattr(_terminal, "QUIET_SECONDS", float("inf"))
