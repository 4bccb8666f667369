"""What a heading says by itself about the home of the text below it. The placement rules are asked."""

import re
from dataclasses import dataclass, field

from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.move.phrases import general_headings, in_any_language, plain
from lsp_server.handoff.placement.blocks import misplaced_blocks, proposed_blocks
from lsp_server.handoff.placement.signs import Sign
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import phrases
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, parse

_MOST_WORDS_IF_GENERIC = 3


@dataclass
class HeadingMeanings:
    options: Options
    _known: dict[tuple[str, Role], Role | None] = field(default_factory=dict)

    def home(self, title: str) -> Role | None:
        if (title, Role.SESSION) not in self._known:
            block = proposed_blocks(_sample(title), Role.SESSION, self.options)[-1]
            self._known[title, Role.SESSION] = block.home
        return self._known[title, Role.SESSION]

    def is_generic(self, title: str) -> bool:
        """`Next steps` or `Done` names a kind of text. `Billing bugs` or a date names its subject."""
        if len(title.split()) > _MOST_WORDS_IF_GENERIC or date_in(title):
            return False
        listed = (*map(plain, in_any_language("log-headings")), *general_headings(Role.BACKLOG))
        return not _words(title) or plain(title) in listed or _is_all_cues(title)

    def closes(self, title: str, role: Role) -> bool:
        """Whether what stands under these words is given up or, in a backlog, finished."""
        return is_dropped(title) or (role is Role.BACKLOG and bool(title) and self.home(title) is Role.RUNS)

    def misleads(self, title: str, role: Role) -> bool:
        """Whether this heading would make text in that home look as if it belonged elsewhere."""
        if role is Role.RUNS or not title:
            return False
        if role not in LINTED_ROLES:
            return role is Role.RULES and self.home(title) in (Role.SESSION, Role.RUNS, Role.BACKLOG)
        return bool(date_in(title) or misplaced_blocks(_sample(title), role, self.options))


def is_dropped(text: str) -> bool:
    words = f" {_words(text)} "
    # A Korean word takes endings.
    cues = (f" {cue} " if cue.isascii() else f" {cue}" for cue in in_any_language("dropped"))
    return text.startswith("~~") or any(cue in words for cue in cues)


def _is_all_cues(title: str) -> bool:
    """Words such as `API` or `Database` are cues too, but name a subject."""
    text = fold(title.lstrip("0123456789.) "))
    cues = (match for match in phrases("titles").within(text) if match.cue.key != Sign.REFERENCE)
    cued = {index for match in cues for index in range(match.start, match.end)}
    return bool(cued) and all(index in cued for index, letter in enumerate(text) if letter.isalnum())


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold())))


def _sample(title: str) -> Document:
    return parse(f"# File\n\n## {title}\n\n- Lorem ipsum dolor sit amet\n")
