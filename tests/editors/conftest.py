import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.editors.vscode import chromium

CLIENT = Path(__file__).parents[2] / "vscode-client"


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    """The package as `make vsix` builds it, or the one that ONEHOME_VSIX names."""
    if given := os.environ.get("ONEHOME_VSIX"):
        return Path(given).absolute()
    if not (CLIENT / "node_modules").exists():
        pytest.skip("Packaging needs the extension's dependencies, which `make test` installs.")
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, CLIENT / "packaging/build_vsix.py", "--out", folder], check=True)
    return next(folder.glob("*.vsix"))


# Not for the session: while Playwright runs, its event loop keeps any other test from starting one.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def pytest_terminal_summary(terminalreporter):
    """Say why tests were skipped, once a reason."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.items():
        terminalreporter.write_line(f"{reason} ({count} tests)", yellow=True)
