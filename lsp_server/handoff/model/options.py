"""All that the reading of a file depends on, besides its text: the day, and the user's own cues."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace

OwnCues = tuple[tuple[Role, str], ...]


class Options(NamedTuple):
    today: date
    cues: OwnCues = ()


def options_of(workspace: Workspace, homes: HomeSet) -> Options:
    return Options(workspace.now.date(), homes.settings.cues)


def own_cue_in(text: str, cues: OwnCues) -> tuple[Role, str] | None:
    """The longest of the user's cues in the text. Unlike ours, they may be symbols: `@later`, `🧊`."""
    text = text.lower()
    held = [
        (role, cue) for role, cue in cues if _holds(text, unicodedata.normalize("NFC", cue).strip().lower())
    ]
    return max(held, key=lambda pair: len(pair[1]), default=None)


def _holds(text: str, cue: str) -> bool:
    if cue not in text:
        return False
    before, after = (end.isascii() and end.isalnum() for end in (cue[0], cue[-1]))
    return bool(re.search("(?<![a-z0-9])" * before + re.escape(cue) + "s?(?![a-z0-9])" * after, text))
