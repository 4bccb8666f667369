"""`onehome audit --since REV`."""

from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Workspace


def audit_since(workspace: Workspace, revision: str) -> int:
    """Print what was lost since the revision, and return the exit status."""
    raise Refusal(f"{revision} cannot be compared with {workspace.root} yet.")
