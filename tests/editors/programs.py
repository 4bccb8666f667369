import os
import shutil

import pytest


def needs(*programs):
    """Skip what needs a missing program. In CI, which installs them all, let it fail instead."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("ONEHOME_REQUIRE_EDITORS"),
        reason=f"not installed: {', '.join(missing)}. .ci/run installs the real editors.",
    )
