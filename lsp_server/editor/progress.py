"""A progress indicator for commands that turn out to be long."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator

from lsprotocol import types

from lsp_server.editor.session import Session

_SECONDS_UNNOTICED = 0.4


@contextlib.asynccontextmanager
async def progress(server: Session, title: str) -> AsyncIterator[None]:
    finished = asyncio.Event()

    async def show() -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(finished.wait(), _SECONDS_UNNOTICED)
            return
        token = str(uuid.uuid4())
        await server.work_done_progress.create_async(token)
        server.work_done_progress.begin(token, types.WorkDoneProgressBegin(f"onehome: {title}"))
        await finished.wait()
        server.work_done_progress.end(token, types.WorkDoneProgressEnd())

    if server.supports("window.work_done_progress"):
        server.spawn(show())
    try:
        yield
    finally:
        finished.set()
