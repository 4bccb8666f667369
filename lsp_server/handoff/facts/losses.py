"""Open items and lessons that a set once held and now holds nowhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.handoff.facts.cutting import statements_in
from lsp_server.handoff.facts.similarity import directions_differ, names_differ, slight_words, words_differ
from lsp_server.handoff.facts.statement import Statement
from lsp_server.handoff.facts.statement_text import Content, Syntax
from lsp_server.handoff.facts.task_ids import IdKind
from lsp_server.handoff.facts.wording import Wording, wording_of
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.state import STILL_TO_DO, Evidence, State
from lsp_server.handoff.model.topics import Topic, clear
from lsp_server.handoff.placement.classify import classify
from lsp_server.language.tokens import sentences_of
from lsp_server.markdown.document import Section, document_of

Member = tuple[File, Role]

_LIGHTLY_REWORDED = 0.65
"""The share of an item's words that must still stand together."""
_MOST_CANDIDATES = 200
_MORE_LIKELY_THAN_NOT = 0.5
# A text of many words may hold a few of another's by chance.
_FEW_WORDS, _MANY_WORDS = 3, 12
_SHORTEST_PREFIX = 4
"""A word of so many letters that begins another is taken for the same word."""


class ItemToKeep(NamedTuple):
    """An open item or a lesson."""

    path: Path
    line: int
    is_lesson: bool
    content: Content


def worth_keeping(members: Iterable[Member], options: Options) -> Iterator[ItemToKeep]:
    for file, role in members:
        document = document_of(file)
        verdicts = classify(document, role, options) if role in LINTED_ROLES else ()
        for section, item, (statement, first, _) in statements_in(document, role, options.today):
            verdict = verdicts[section.index][item] if verdicts and item >= 0 else None
            is_sure = verdict and verdict.confidence >= _MORE_LIKELY_THAN_NOT and not verdict.is_reference
            home = verdict.home if verdict and is_sure else None
            if item >= 0 and role not in LINTED_ROLES and (role is Role.INBOX or _is_knowledge(section)):
                home = Role.INBOX
            if _is_open(statement, home) or (home is Role.INBOX and _is_prose(statement.content)):
                is_lesson = home is Role.INBOX and not _is_unticked(statement.content)
                yield ItemToKeep(file.path, first, is_lesson, statement.content)


def lost(noted: Iterable[ItemToKeep], then: Sequence[Member], now: Sequence[Member]) -> list[ItemToKeep]:
    """Those that were neither moved, nor ticked, nor lightly reworded. Several copies count once."""
    later = _LaterVersion(list(_contents(now)), old={content.wording.spelling for content in _contents(then)})
    missing: dict[str, ItemToKeep] = {}
    for each in noted:
        if not later.holds(each.content):
            missing.setdefault(each.content.wording.spelling, each)
    return list(missing.values())


def _is_knowledge(section: Section | None) -> bool:
    """Whether it stands under lessons or decisions, as it may in a log or a rules file."""
    if not section:
        return False
    topics = clear(heading_of(section.body).topics)
    return Topic.LESSON in topics or Topic.DECISION in topics or _is_knowledge(section.parent)


def _is_open(statement: Statement, home: Role | None) -> bool:
    content = statement.content
    if _is_unticked(content):
        return bool(content.wording.spelling)
    if statement.context.role not in LINTED_ROLES or statement.state is State.DONE:
        return False
    if content.syntax is Syntax.HEADING:
        return statement.state is State.OPEN and bool(content.task_ids)
    is_task = home is Role.BACKLOG or (statement.state is State.OPEN and home is not Role.RUNS)
    return is_task and _is_prose(content)


def _is_unticked(content: Content) -> bool:
    """By a checkbox or a symbol. A word such as "pending" may be about anything."""
    mark = content.reading.mark
    return mark is not None and mark[0] in STILL_TO_DO and mark[1] is not Evidence.TAG


def _is_prose(content: Content) -> bool:
    return content.says_something and content.syntax in (Syntax.PROSE, Syntax.ROW)


def _contents(members: Iterable[Member]) -> Iterator[Content]:
    """These are the same on any day."""
    for file, role in members:
        yield from (
            placed.statement.content for _, _, placed in statements_in(document_of(file), role, date.max)
        )


class _LaterVersion:
    """What a set says now, to look up what it once said. `old` holds the spellings that it had then."""

    def __init__(self, contents: Sequence[Content], old: set[str]) -> None:
        self._old = old
        self._spellings = {content.wording.spelling for content in contents}
        # An ID that only an old pointer still names has not been kept.
        self._ids = {
            task_id
            for content in contents
            for task_id in content.task_ids
            if task_id.kind is IdKind.BACKLOG
            and content.wording.spelling not in old
            and not content.refers_to
        }
        self._by_word: dict[str, list[Wording]] = defaultdict(list)
        for content in sorted(contents, key=lambda content: content.wording.spelling in old):
            for word in content.wording.words:
                self._by_word[word].append(content.wording)

    def holds(self, content: Content) -> bool:
        if content.wording.spelling in self._spellings or not self._ids.isdisjoint(content.task_ids):
            return True
        if self._says(content.wording) or (
            content.syntax is Syntax.ROW and self._says(wording_of(content.title))
        ):
            return True
        # Its sentences may have gone to different homes.
        sentences = sentences_of(content.text)
        return len(sentences) > 1 and all(
            self._says(each) for each in map(wording_of, sentences) if each.words
        )

    def _says(self, wanted: Wording) -> bool:
        words = wanted.words - slight_words() or wanted.words
        # What has most of the words has one of the rarest.
        rarest = sorted(words, key=lambda word: (len(self._by_word[word]), word))[: len(words) // 2 + 1]
        candidates = (each for word in rarest for each in self._by_word[word][:_MOST_CANDIDATES])
        return any(self._is_successor(wanted, words, candidate) for candidate in candidates)

    def _is_successor(self, wanted: Wording, words: frozenset[str], candidate: Wording) -> bool:
        kept = 1 - sum(not _is_spelt_out(word, candidate) for word in words - candidate.words) / len(words)
        if (
            kept < _LIGHTLY_REWORDED
            or names_differ(wanted, candidate)
            or directions_differ(wanted, candidate)
        ):
            return False
        if len(words) < _FEW_WORDS and len(candidate.words) > _MANY_WORDS:
            return False
        # A line that was there all along is a sibling, unless it says just the same.
        if candidate.spelling in self._old:
            return kept == 1 and len(words) > 1 and not words_differ(wanted, candidate)
        return True


def _is_spelt_out(word: str, candidate: Wording) -> bool:
    """`admin` for `administrator`, or the reverse."""
    pairs = (sorted((word, other), key=len) for other in candidate.terms)
    return any(
        len(short) >= _SHORTEST_PREFIX and short.isalpha() and long.startswith(short) for short, long in pairs
    )
