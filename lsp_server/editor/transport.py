"""Standard input and output, and the ways in which a server's life ends."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCRequest

_log = logging.getLogger(__name__)

_ALWAYS_TAKEN = (types.INITIALIZE, types.EXIT)


class Protocol(LanguageServerProtocol):
    """Answers a request that comes before `initialize` or after `shutdown` with the error that LSP names."""

    heard_at = 0.0
    """When the last message came, by `time.monotonic`."""

    def handle_message(self, message: RPCMessage) -> None:
        self.heard_at = time.monotonic()
        is_early = self._workspace is None and getattr(message, "method", None) not in _ALWAYS_TAKEN
        if (is_early or self._shutdown) and isinstance(message, RPCRequest):
            error = JsonRpcInvalidRequest() if self._shutdown else JsonRpcServerNotInitialized()
            self._send_response(message.id, error=error.to_response_error())
        elif not is_early:
            super().handle_message(message)

    def _handle_cancel_notification(self, msg_id: int | str) -> None:
        """Ignore it, as LSP allows. pygls would answer "cancelled" while the command went on to write."""


async def serve_stdio(server: LanguageServer) -> None:
    """Serve until the client says `exit` or closes the pipe.

    pygls's own reader returns to the event loop for every line. This one hands over all that has arrived,
    so that a burst of edits is taken in before any of them is analysed.
    """
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader()

    def pump() -> None:
        try:
            while data := os.read(sys.stdin.fileno(), 1 << 20):
                loop.call_soon_threadsafe(reader.feed_data, data)
        except OSError:
            _log.info("Standard input was closed")
        loop.call_soon_threadsafe(reader.feed_eof)

    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    threading.Thread(target=pump, name="stdin", daemon=True).start()
    await run_async(threading.Event(), reader, server.protocol, _log)


def watch_process(pid: int | None) -> Callable[[], bool]:
    """A test of whether the editor has died, for when a child of its keeps our pipe open."""

    def is_gone() -> bool:
        assert pid
        try:
            os.kill(pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
        return False

    # On Windows that call would kill it. From inside a container the editor is never visible.
    return (lambda: False) if not pid or pid < 0 or os.name == "nt" or is_gone() else is_gone
