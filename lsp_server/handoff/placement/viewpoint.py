"""All that a verdict depends on, besides the text and the role of its file."""

from datetime import date
from typing import NamedTuple

from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.placement.lexicon import OwnCues


class Viewpoint(NamedTuple):
    today: date
    cues: OwnCues = ()


def viewpoint_of(workspace: Workspace, homes: HomeSet) -> Viewpoint:
    return Viewpoint(workspace.now.date(), homes.settings.cues)
