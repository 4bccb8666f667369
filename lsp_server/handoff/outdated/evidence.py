"""What a search for evidence starts from, and what it finds."""

from pathlib import Path
from typing import NamedTuple

from lsp_server.core.history import Commit
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.outdated.checkable import Claim
from lsp_server.handoff.outdated.timeline import Origin
from lsp_server.markdown.document import Section


class DatedClaim(NamedTuple):
    """A claim, with where it stands and when its line was written."""

    workspace: Workspace
    path: Path
    section: Section
    claim: Claim
    origin: Origin


class CommitEvidence(NamedTuple):
    """The commit that disproves a claim, and the sentence that says how."""

    commit: Commit
    message: str
    replacement: str | None = None
    """What to write in place of the claim's words."""
