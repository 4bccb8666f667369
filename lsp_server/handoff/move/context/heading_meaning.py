"""What a heading, a lead-in or a parent means for the text that a move would put below it."""

from dataclasses import dataclass
from functools import lru_cache

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.heading import read_heading, without_numbering
from lsp_server.handoff.model.options import Options, own_cue_in
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.handoff.model.topics import CURRENT_TOPICS, OPEN_TOPICS, Topic
from lsp_server.handoff.move.context.heading_path import title_key
from lsp_server.handoff.move.context.language import in_every_language
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.phrases import fold

_HOME_OF_TOPIC = {
    **dict.fromkeys((*CURRENT_TOPICS, Topic.GOAL, Topic.STATE, Topic.STAMP), Role.SESSION),
    **dict.fromkeys(OPEN_TOPICS, Role.BACKLOG),
    **dict.fromkeys((Topic.DONE, Topic.LOG, Topic.PAST, Topic.RESULT), Role.RUNS),
    **dict.fromkeys((Topic.LESSON, Topic.DECISION, Topic.REFERENCE), Role.INBOX),
    Topic.RULE: Role.RULES,
    Topic.STATUS: Role.STATUS,
}
_PAST = {Topic.LOG, Topic.PAST}
_KNOWLEDGE = {Topic.LESSON, Topic.RULE}
# The topics under which text would look misplaced in each home. Any heading will do in runs/ and inbox/.
_FOREIGN_TOPICS = {
    Role.SESSION: _PAST | _KNOWLEDGE | {Topic.DONE, Topic.LATER},
    Role.BACKLOG: _PAST | _KNOWLEDGE | {Topic.DONE, Topic.MISSION, Topic.GATE},
    Role.STATUS: _PAST | _KNOWLEDGE | {Topic.MISSION, Topic.WORK, Topic.GATE, Topic.TODO, Topic.LATER},
    Role.RULES: _PAST | CURRENT_TOPICS | OPEN_TOPICS | {Topic.DONE},
}
_MOST_WORDS_IF_GENERIC = 3

# A move asks about each heading once for every item below it.
_read = lru_cache(maxsize=1024)(read_heading)


@dataclass(frozen=True)
class HeadingMeanings:
    options: Options

    def home(self, title: str) -> Role | None:
        """The home that the title suggests by itself."""
        if own := own_cue_in(title, self.options.cues):
            return own[0]
        heading = _read(title)
        if heading.topic:
            return _HOME_OF_TOPIC[heading.topic]
        return Role.RUNS if heading.is_entry and (heading.date or heading.names_entry) else None

    def closes(self, title: str, role: Role) -> bool:
        """Whether what stands under these words is given up or, in a backlog, finished."""
        is_finished = _read(title).state in CLOSED or self.home(title) is Role.RUNS
        return is_given_up(title) or (role is Role.BACKLOG and is_finished)

    def misleads(self, title: str, role: Role) -> bool:
        """Whether this heading would make text in that home look as if it belonged elsewhere."""
        if role not in _FOREIGN_TOPICS:
            return False
        if own := own_cue_in(title, self.options.cues):
            return own[0] is not role
        is_foreign = not _read(title).clear_topics.isdisjoint(_FOREIGN_TOPICS[role])
        is_finished = Topic.DONE in _FOREIGN_TOPICS[role] and _read(title).state is State.DONE
        return is_foreign or is_finished or bool(date_in(title))


def is_generic(title: str) -> bool:
    """`Next steps` or `Done` names a kind of text. `Billing bugs`, `API` or a date names its subject."""
    if len(title.split()) > _MOST_WORDS_IF_GENERIC or _read(title).date:
        return False
    text = fold(without_numbering(title))
    cues = (match for match in phrases("titles").within(text) if match.cue.key != Topic.REFERENCE)
    cued = {index for match in cues for index in range(match.start, match.end)}
    is_all_cues = all(index in cued for index, letter in enumerate(text) if letter.isalnum())
    return is_all_cues or is_log_title(title) or title_key(title) in general_titles(Role.BACKLOG)


def is_log_title(title: str) -> bool:
    """Whether the heading only holds the entries of a log."""
    return bool(words("log-heading").key_of(fold(without_numbering(title))))


def is_given_up(text: str) -> bool:
    return text.startswith("~~") or any(words("given-up").within(fold(text)))


def general_titles(role: Role) -> list[str]:
    """The keys of the headings for text that has none of its own, best first."""
    return [title_key(title) for headings in in_every_language("headings") for title in headings[role]]
