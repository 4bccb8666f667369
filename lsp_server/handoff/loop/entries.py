"""Find the backlog entry that a user names, take it out, and put one in."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.plan import Refusal
from lsp_server.core.text import quoted
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.listed_entries import ListedEntry, listed_entries
from lsp_server.handoff.brief.open_work import backlog_entries
from lsp_server.handoff.loop.draft import Draft
from lsp_server.handoff.loop.entry_style import EntryStyle, as_entry, empty_table, with_condition, with_id
from lsp_server.handoff.loop.new_ids import free_ids
from lsp_server.handoff.loop.task import Task, task_on
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.handoff.model.topics import Topic
from lsp_server.handoff.move.context.heading_meaning import general_titles, is_generic
from lsp_server.handoff.move.context.heading_path import path_to, title_key
from lsp_server.handoff.pointers.backlog_ids import definition_of
from lsp_server.language.ids import own_id, plain_id
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.editing import Gap, InsertedLines, edit_lines
from lsp_server.markdown.items import Kind
from lsp_server.markdown.ranges import block_at
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape

_PLAIN_WORK = {Topic.TODO, Topic.NEXT, Topic.REMAINING}
_MOST_NAMED = 3


class FileBlock(NamedTuple):
    """A block, by its file and its first and last line."""

    path: Path
    first: int
    last: int


def entry_named(draft: Draft, name: str) -> FileBlock:
    """Find a backlog entry by its ID, or else by words that only one open entry has."""
    workspace, entries = draft.workspace, list(backlog_entries(draft.workspace, draft.homes))
    if wanted := as_id(name):
        found = [each for each in entries if plain_id(each.entry.id or "") == wanted]
        found = [each for each in found if each.entry.progress not in CLOSED] or found
        if not found:
            return _defined_elsewhere(draft, name, wanted)
    else:
        words = _comparable(name).strip('“”"… ')
        open_entries = (each for each in entries if each.entry.progress not in CLOSED)
        found = [each for each in open_entries if words and words in _comparable(each.name)]
        found = [each for each in found if _comparable(each.name) == words] or found
        if not found:
            raise Refusal(f"No open backlog entry has the words {quoted(name)}.")
    if len(found) > 1:
        places = ", ".join(f"{workspace.name_of(each.path)}:{each.first + 1}" for each in found[:_MOST_NAMED])
        advice = "Give one of them another ID." if wanted else "Give more of its words."
        raise Refusal(f"{quoted(name)} fits {len(found)} entries, as at {places}. {advice}")
    return FileBlock(found[0].path, found[0].first, found[0].last)


def as_id(name: str) -> str | None:
    """The name as `plain_id` spells it, if it is an ID and nothing else. Case does not count."""
    spellings = (name.strip(), name.strip().upper())
    return next((plain_id(each) for each in spellings if own_id(each) == each), None)


def entry_at(draft: Draft, block: FileBlock) -> ListedEntry | None:
    """The entry that begins where the block does."""
    entries = listed_entries(block.path, document_of(draft.file(block.path)), draft.options)
    return next((each for each in entries if each.first == block.first), None)


def task_in(draft: Draft, block: FileBlock) -> Task:
    """The block's task, with a note of the headings that say what it is about."""
    file = draft.file(block.path)
    section = document_of(file).section_at(block.first)
    above = section.parent if section and section.first == block.first and section.body.title else section
    subjects = [title for title in _titles(document_of(file), above) if not is_generic(title)]
    return task_on(file, block.first, block.last).noting(draft.writes(Role.BACKLOG)["from"], subjects)


def new_entry(draft: Draft, task: Task, condition: str | None = None) -> str:
    """Put the task into the backlog under the next free ID, and return that."""
    style = backlog_style(draft)
    backlog_id = next(free_ids(draft, _showing_series(draft, style)))
    put_back(draft, with_condition(with_id(task, backlog_id, style), condition, style), style)
    if all(each.entry.id != backlog_id for each in backlog_style(draft).entries):
        raise Refusal(f"{quoted(task.name)} would not read as a backlog entry. Word it otherwise.")
    return backlog_id


def put_back(draft: Draft, task: Task, style: EntryStyle) -> None:
    """Put a task that has its ID into the backlog, under the headings that it came from if they are there."""
    backlog = draft.home(Role.BACKLOG)
    document = document_of(backlog)
    bare, subjects = task.without_note()
    paths = (_titles(document, section) for section in document.sections if subjects)
    under = next(
        (path for path in paths if [each for each in path if not is_generic(each)] == subjects), None
    )
    lines = as_entry(bare if under else task, style)
    first, head = empty_table(backlog)
    if head and lines[:-1] == head:
        row = InsertedLines(
            [LinkRewriter(task.origin, backlog).rewritten(lines[-1])], [Shape(Kind.ROW)], Gap.NONE
        )
        draft.put(edit_lines(backlog, inserted={first + len(head): [row]}).file)
    else:
        draft.add_to_backlog(lines, task.origin, under or _usual_headings(style))


def backlog_style(draft: Draft) -> EntryStyle:
    file = draft.home(Role.BACKLOG)
    entries = list(listed_entries(file.path, document_of(file), draft.options))
    return EntryStyle(file, entries, draft.writes(Role.BACKLOG))


def _showing_series(draft: Draft, style: EntryStyle) -> Sequence[ListedEntry]:
    """The entries that show the series of IDs: the backlog's own, or else those of the other backlogs."""
    has_ids = any(each.entry.id for each in style.entries)
    return style.entries if has_ids else list(backlog_entries(draft.workspace, draft.homes))


def _usual_headings(style: EntryStyle) -> list[str]:
    """The headings above the last section for plain open work: not `Blocked`, `Later` or `Billing`."""
    document, model = document_of(style.file), style.model
    holders = list(dict.fromkeys(map(_holder, style.entries)))
    for section in reversed(document.sections):
        is_title = section is title_of(document)
        is_for_entries = section in holders or not section.items
        if not is_title and is_for_entries and _holds_plain_work(section, is_only=holders == [section]):
            return _titles(document, section)
    is_nested = model and _titles(document, _holder(model))
    return [style.writes["headings"][Role.BACKLOG][0]] if is_nested else []


def _holder(listed: ListedEntry) -> Section | None:
    return listed.section.parent if listed.is_heading else listed.section


def _holds_plain_work(section: Section, is_only: bool) -> bool:
    heading = heading_of(section.body)
    if not section.body.title or heading.id or heading.state not in (None, State.OPEN):
        return False
    if section.parent and heading_of(section.parent.body).id:
        return False
    is_general = title_key(section.body.title) in general_titles(Role.BACKLOG)
    names_no_subject = not heading.value and is_generic(heading.label.partition("(")[0])
    return is_only or is_general or (names_no_subject and not _PLAIN_WORK.isdisjoint(heading.clear_topics))


def _titles(document: Document, section: Section | None) -> list[str]:
    return [each.title for each in path_to(section, title_of(document)) if each.title] if section else []


def _defined_elsewhere(draft: Draft, name: str, backlog_id: str) -> FileBlock:
    """A nested entry, one with its ID at the end, or one that stands in the session file."""
    place = definition_of(draft.workspace, draft.homes, backlog_id)
    if place is None:
        raise Refusal(
            f"There is no entry {name.strip()} in {draft.workspace.name_of(draft.path_of(Role.BACKLOG))}."
        )
    path, line = place.file.path, place.span.start.line
    block = block_at(document_of(place.file), line)
    if not block or draft.homes.members[path] not in (Role.BACKLOG, Role.SESSION):
        raise Refusal(
            f"{name.strip()} has left the backlog: it is at {draft.workspace.name_of(path)}:{line + 1}."
        )
    return FileBlock(path, *block)


def _comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
