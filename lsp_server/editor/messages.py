"""Messages to the user."""

import logging

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_server.core.plan import Refusal
from lsp_server.core.text import escape_controls
from lsp_server.editor.session import Session

_log = logging.getLogger(__name__)


def tell(server: Session, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
    server.window_show_message(types.ShowMessageParams(kind, _as_text(message)))


def tell_refusal(server: Session, refusal: Exception) -> None:
    """Editors without our extension run the `onehome` on PATH, so there a command can be advised."""
    if isinstance(refusal, Refusal) and not server.options.get("views"):
        tell(server, refusal.with_commands, types.MessageType.Warning)
    else:
        tell(server, str(refusal), types.MessageType.Warning)


async def ask(
    server: Session, message: str, *buttons: str, kind: types.MessageType = types.MessageType.Info
) -> str | None:
    """The button that the user chose, if any. A client that shows no buttons still shows the message."""
    if not server.supports("window.show_message"):
        tell(server, message, kind)
        return None
    actions = [types.MessageActionItem(title) for title in buttons]
    try:
        chosen = await server.window_show_message_request_async(
            types.ShowMessageRequestParams(kind, _as_text(message), actions)
        )
    except JsonRpcException as error:
        _log.info("The client showed no question: %s", error)
        tell(server, message, kind)
        return None
    return chosen.title if chosen else None


def _as_text(message: str) -> str:
    # VS Code makes a link of `[label](command:…)` in a message, and a file name may look like that.
    return escape_controls(message).replace("](", "] (")
