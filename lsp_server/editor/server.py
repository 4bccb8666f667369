"""Put the language server together, and run it."""

import asyncio
import contextlib
import gc
import logging
import sys

from lsp_server.editor import (
    background,
    backlog_ids,
    code_actions,
    commands,
    diagnostics,
    history,
    lenses,
    navigation,
    overview,
    routines,
    sync,
)
from lsp_server.editor.session import Session
from lsp_server.editor.transport import serve_stdio

# Each has `register(server)`.
FEATURES = (
    sync,
    diagnostics,
    background,
    code_actions,
    commands,
    navigation,
    routines,
    backlog_ids,
    history,
    lenses,
    overview,
)


def serve() -> None:
    logging.basicConfig(
        stream=sys.stderr, level=logging.WARNING, format="%(levelname)s %(message)s", force=True
    )
    server = Session()
    for feature in FEATURES:
        feature.register(server)
    gc.freeze()  # the modules stay for good, and need no scanning
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError, asyncio.IncompleteReadError):
        asyncio.run(serve_stdio(server))
