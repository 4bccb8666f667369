"""Give each item a home, a confidence and a reason."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.document import Document
from lsp_server.handoff.items import Body


class Verdict(NamedTuple):
    home: Role | None
    """SESSION for current state; None when unknown."""
    confidence: float
    reason: str
    is_reference: bool = False
    """Reference material, which a split sends to the inbox."""


_HEADINGS = {
    Role.RUNS: "done|completed|history|log|완료|이력",
    Role.BACKLOG: "backlog|todo|later|할 일|백로그",
    Role.INBOX: "lesson|gotcha|교훈",
    Role.RULES: "rules|규칙",
    Role.SESSION: "current|next|현재|다음",
}


@kept_with_owner
def classify(document: Document, role: Role, settings: Settings) -> Sequence[tuple[Verdict, ...]]:
    """One tuple per section, parallel to `section.body.items`."""
    return [_verdicts(section.body, section.titles) for section in document.sections]


@kept_with_owner
def _verdicts(body: Body, titles: tuple[str, ...]) -> tuple[Verdict, ...]:
    for title in reversed(titles):
        for home, words in _HEADINGS.items():
            if re.search(words, title.lower()):
                return (Verdict(home, 0.9, f'under "{title}"'),) * len(body.items)
    return (Verdict(None, 0.0, "nothing points to a home"),) * len(body.items)
