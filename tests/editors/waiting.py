import os
import time

PATIENCE = int(os.environ.get("ONEHOME_PATIENCE", 60))
"""In seconds. It is spent only by a test that fails, or on a very busy machine."""


def eventually(condition, what="the condition"):
    """The first true answer of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return answer
