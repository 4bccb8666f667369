import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[2] / "vscode-client"


@pytest.fixture(scope="session")
def require():
    """Skip what needs a missing program. In CI, which installs them all, fail instead."""

    def require(*programs):
        if missing := [str(program) for program in programs if not shutil.which(program)]:
            stop = pytest.fail if os.environ.get("ONEHOME_REQUIRE_EDITORS") else pytest.skip
            stop(f"The tests in real editors need {' and '.join(missing)}. .ci/run installs what they need.")

    return require


@pytest.fixture(scope="session")
def vsix(require, tmp_path_factory):
    """The package as `make vsix` builds it, or the one that ONEHOME_VSIX names."""
    if given := os.environ.get("ONEHOME_VSIX"):
        return Path(given).absolute()
    require("node", CLIENT / "node_modules/.bin/vsce")
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, CLIENT / "packaging/build_vsix.py", "--out", folder], check=True)
    return next(folder.glob("*.vsix"))


# Not for the session: while Playwright runs, its event loop keeps any other test from starting one.
@pytest.fixture(scope="module")
def browser(require):
    require("code-server", "chromium")
    from tests.editors.vscode import chromium

    with chromium() as browser:
        yield browser
