"""What a heading says by itself about the home of the text below it. The placement rules are asked."""

from dataclasses import dataclass, field

from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.dates import date_in
from lsp_server.handoff.document import Document, parse
from lsp_server.handoff.moving.phrases import general_headings, in_any_language, plain
from lsp_server.handoff.placement.blocks import misplaced_blocks, proposed_blocks

_MOST_WORDS_IF_GENERIC = 3


@dataclass
class Leanings:
    settings: Settings
    _known: dict[tuple[str, Role], Role | None] = field(default_factory=dict)

    def home(self, title: str) -> Role | None:
        if (title, Role.SESSION) not in self._known:
            block = proposed_blocks(_sample(title), Role.SESSION, self.settings)[-1]
            self._known[title, Role.SESSION] = block.home
        return self._known[title, Role.SESSION]

    def is_generic(self, title: str) -> bool:
        """`Next steps` or `Done` names a kind of text. `Billing` or a date names its subject."""
        if len(title.split()) > _MOST_WORDS_IF_GENERIC or date_in(title):
            return False
        listed = (*map(plain, in_any_language("log-headings")), *general_headings(Role.BACKLOG))
        return not title or plain(title) in listed or self.home(title) is not None

    def misleads(self, title: str, role: Role) -> bool:
        """Whether this heading would make text in that home look as if it belonged elsewhere."""
        if role is Role.RUNS or not title:
            return False
        if role not in LINTED_ROLES:
            return role is Role.RULES and self.home(title) in (Role.SESSION, Role.RUNS, Role.BACKLOG)
        return bool(date_in(title) or misplaced_blocks(_sample(title), role, self.settings))


def _sample(title: str) -> Document:
    return parse(f"# File\n\n## {title}\n\n- Lorem ipsum dolor sit amet\n")
