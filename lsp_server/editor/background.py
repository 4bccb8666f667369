"""Check the files that a keystroke does not wait for, while the editor asks for nothing."""

import asyncio
import threading
import time
from concurrent.futures import Future

from lsp_server.editor.analysis import Findings, Step
from lsp_server.editor.progress import progress
from lsp_server.editor.session import Session

_SECONDS_OF_QUIET = 0.1
_SECONDS_BETWEEN_REPORTS = 0.5


def register(server: Session) -> None:
    server.background.append(_keep_checking)


async def all_checked(server: Session) -> None:
    while server.current_analysis().next_step():
        await asyncio.sleep(_SECONDS_OF_QUIET)


async def _keep_checking(server: Session) -> None:
    while await server.steps_wanted.wait():
        async with progress(server, "Checking"):
            await _take_steps(server)
        server.steps_wanted.clear()


async def _take_steps(server: Session) -> None:
    reported = time.monotonic()
    while step := server.current_analysis().next_step():
        if step.is_long:
            server.analysis.finish(step, await _in_thread(step))
        elif (wait := server.protocol.heard_at + _SECONDS_OF_QUIET - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        else:
            server.analysis.finish(step, step.run())
            await asyncio.sleep(0.001)  # long enough for a message to be read
        if time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            server.analyse_soon()
    server.analyse_soon()


async def _in_thread(step: Step) -> Findings:
    """Unlike `asyncio.to_thread`, this does not hold up the server's exit."""
    result: Future[Findings] = Future()
    threading.Thread(target=lambda: result.set_result(step.run()), daemon=True).start()
    return await asyncio.shield(asyncio.wrap_future(result))
