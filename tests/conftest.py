import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=20_000, deadline=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test may touch the user's journal or APX home."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("ONEHOME_STATE_DIR", str(folder / "state"))
    monkeypatch.setenv("APX_HOME", str(folder / "apx"))
    return folder


@pytest.fixture
def onehome(tmp_path):
    """Run the real command in `tmp_path`."""

    def run(*arguments, cwd=tmp_path, input="", **options):
        command = [sys.executable, "-m", "lsp_server", *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, input=input, capture_output=True, encoding="utf-8", **options)

    return run
