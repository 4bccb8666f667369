"""All that a verdict depends on, besides the text and the role of its file."""

from datetime import date
from typing import NamedTuple

from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.placement.lexicon import OwnCues


class Options(NamedTuple):
    today: date
    cues: OwnCues = ()


def options_of(workspace: Workspace, homes: HomeSet) -> Options:
    return Options(workspace.now.date(), homes.settings.cues)
