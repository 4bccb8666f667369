"""The entries of a backlog with their start conditions, and which of them can start now."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Settings
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.dates import dates_in
from lsp_server.handoff.document import Document
from lsp_server.handoff.facts.ids import mentions_in, own_id, plain_id
from lsp_server.handoff.items import Body, Item, Kind
from lsp_server.handoff.placement.classify import CONFIDENT, verdicts_of
from lsp_server.handoff.placement.item_clues import progress_of
from lsp_server.handoff.placement.lexicon import OwnCues, fold, phrases, words
from lsp_server.handoff.placement.outline import contexts_of
from lsp_server.handoff.placement.signs import Sign
from lsp_server.handoff.placement.titles import PLAIN_CASE, Clues, signs_in
from lsp_server.handoff.placement.wording import (
    Wording,
    cells_of,
    is_placeholder,
    line_wording,
    plain,
    state_of,
    wordings_of,
)


class Entry(NamedTuple):
    first: int
    last: int
    id: str | None
    progress: str | None
    """`done`, `open`, `parked`, `active` or `waiting`."""
    condition: str | None
    """None if it states none."""


_CLAUSE_BREAK = re.compile(r"[—–()\[\]|;,·]| [-/] |\.(?:\s|$)")
_COLON = re.compile(r"[:：]")
_SUBJECT_LABEL_WORDS = 3


@kept_with_owner
def entries_by_section(document: Document, settings: Settings) -> Sequence[tuple[Entry, ...]]:
    """One tuple per section, with lines counted from its heading."""
    found: list[tuple[Entry, ...]] = []
    owner: dict[int, int] = {}
    """For each section within an entry, the section whose heading that entry is."""
    for section, context in zip(
        document.sections, contexts_of(document, Role.BACKLOG, settings.cues), strict=True
    ):
        entries, is_entry = _entries(section.body, settings.cues, context)
        above = owner.get(section.parent.index) if section.parent else None
        if above is not None and not any(entry.id for entry in entries):
            owner[section.index] = above
            if found[above][0].condition is None and (condition := _condition_section(section.body)):
                found[above] = (found[above][0]._replace(condition=condition),)
            entries = ()
        elif is_entry:
            owner[section.index] = section.index
        found.append(entries)
    return found


def can_start(entry: Entry, finished: Collection[str], today: date) -> bool:
    """`finished` holds IDs as `plain_id` spells them. A condition that cannot be checked is not met."""
    if entry.progress in ("done", "waiting"):
        return False
    if entry.condition is None:
        return entry.progress != "parked"
    text = entry.condition
    if words("condition-met").key_of(fold(_CLAUSE_BREAK.split(text)[0])) or not any(map(str.isalnum, text)):
        return True
    needs = [(m.start, m.end, plain_id(m.id) in finished) for m in mentions_in(text)]
    needs += [(written.start, written.end, written.day <= today) for written in dates_in(text)]
    if not needs:
        return state_of(text.rpartition("(")[2]) == "done" and "(" in text
    for start, end, _ in sorted(needs, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return all(met for _, _, met in needs) and _is_filler(fold(text))


def _is_filler(text: str) -> bool:
    while found := words("condition-filler").opening(text):
        text = text[found.end :].lstrip()
    return not text


@kept_with_owner
def _entries(body: Body, own: OwnCues, context: Clues) -> tuple[tuple[Entry, ...], bool]:
    """And whether the heading itself is the one entry."""
    wordings = wordings_of(body)
    signs = {clue.sign for clue in context if clue.strength >= PLAIN_CASE}
    by_heading = "done" if signs & {Sign.DONE, Sign.PAST, Sign.LOG} else None
    if _is_entry_heading(body, wordings):
        title = line_wording(body.title)
        stated = (state_of(each.value) for each in wordings if words("status-label").key_of(fold(each.label)))
        progress = progress_of(title) or next(filter(None, stated), by_heading)
        conditions = (_condition(each, in_prose=not each.label) for each in (title, *wordings))
        condition = next((each for each in conditions if each is not None), None)
        return (Entry(0, 0, own_id(body.title), progress, condition),), True
    shared, parked = _of_heading(body.title)
    entries: list[Entry] = []
    for item, wording, verdict in zip(
        body.items, wordings, verdicts_of(body, Role.BACKLOG, own, context), strict=True
    ):
        if entries and _is_detail(wording):
            entries[-1] = _with_detail(entries[-1], item, wording)
            continue
        entry_id = own_id(item.text) or next(filter(None, map(own_id, wording.cells[:2])), None)
        is_elsewhere = verdict.home not in (None, Role.BACKLOG, Role.RUNS) and verdict.confidence >= CONFIDENT
        is_task = item.kind in (Kind.LIST_ITEM, Kind.ROW) and not is_placeholder(wording.text)
        if entry_id or (is_task and not is_elsewhere and not signs & {Sign.REFERENCE, Sign.STATUS}):
            condition = _row_condition(item, wording) if wording.cells else _condition(wording)
            is_done = verdict.home is Role.RUNS and verdict.confidence >= CONFIDENT
            progress = "done" if is_done else progress_of(wording) or by_heading
            if progress in (None, "open") and parked:
                progress = parked
            entries.append(
                Entry(item.first, item.last, entry_id, progress, shared if condition is None else condition)
            )
    return tuple(entries), False


def _is_entry_heading(body: Body, wordings: Sequence[Wording]) -> bool:
    """It has an ID, or fields that belong to no item under it."""
    if not body.title or any(own_id(item.text) for item in body.items if item.kind is Kind.LIST_ITEM):
        return False
    if own_id(body.title):
        return True
    tasks = [
        w
        for item, w in zip(body.items, wordings, strict=True)
        if item.kind is Kind.LIST_ITEM and not _is_detail(w)
    ]
    details = [wording for wording in wordings if _is_detail(wording)]
    return bool(details) and body.level > 1 and (not tasks or _is_detail(wordings[0]))


def _is_detail(wording: Wording) -> bool:
    """A field that qualifies the entry above it, like the second line of `- Task: …` / `- Start condition: …`."""
    label = fold(wording.label)
    lists = ("condition-label", "status-label", "estimate-label", "detail-label")
    return bool(label) and not wording.box and any(words(name).key_of(label) for name in lists)


def _with_detail(entry: Entry, item: Item, wording: Wording) -> Entry:
    is_status = words("status-label").key_of(fold(wording.label))
    condition = _condition(wording, in_prose=False)
    return entry._replace(
        last=item.last,
        progress=(is_status and state_of(wording.value)) or entry.progress,
        condition=entry.condition if condition is None else condition,
    )


def _of_heading(title: str) -> tuple[str | None, str | None]:
    """The condition and the progress that a heading such as "Now", "After launch" or "Blocked" gives its items."""
    text = plain(title[:200])
    folded = fold(text)
    if (
        words("condition-met").key_of(folded)
        or words("condition-link").opening(folded)
        or words("condition-link").ending(folded)
    ):
        return text, None
    signs = {sign for sign, strength in signs_in(text).items() if strength >= PLAIN_CASE}
    if signs & {Sign.BLOCKER, Sign.GATE}:
        return None, "waiting"
    return None, "parked" if any(
        found.cue.key == "parked" for found in phrases("states").within(folded)
    ) and not words("backlog-name").key_of(folded) and Sign.LATER in signs and not any(
        words("backlog-name").within(folded)
    ) else None


def _condition_section(body: Body) -> str | None:
    """Of a subsection of an entry: its text if it is titled as a condition, else any such field."""
    wordings = wordings_of(body)
    if words("condition-label").key_of(fold(body.title)):
        return ", ".join(wording.text for wording in wordings) or None
    return next(filter(None, (_condition(wording, in_prose=False) for wording in wordings)), None)


def _row_condition(item: Item, wording: Wording) -> str | None:
    for header, cell in zip(cells_of(item.header), wording.cells, strict=False):
        if words("condition-label").key_of(fold(header)):
            return cell or None
    return _condition(wording)


def _condition(wording: Wording, *, in_prose: bool = True) -> str | None:
    found = [condition for line in wording.text.split("\n") for condition in _conditions(line, in_prose)]
    return ", ".join(found) if found else None


def _conditions(line: str, in_prose: bool) -> Iterator[str]:
    line = line.lstrip(" \t-*+>")
    for colon in _COLON.finditer(line):
        label = fold(_CLAUSE_BREAK.split(_COLON.split(line[: colon.start()])[-1])[-1])
        ending = words("condition-lead").ending(label) or words("condition-label").ending(label)
        if words("condition-label").key_of(label) or (ending and " " in label[ending.start :]):
            value = line[colon.end() :].strip()
            # The bracket that held the field, or a bar, ends it.
            value = re.split(r" \| |; " if "(" in value else r"[)\]]| \| |; ", value, maxsplit=1)[0]
            if value := value.strip("_* "):
                yield value
            return
    clauses = _CLAUSE_BREAK.split(line) if in_prose else []
    for index, clause in enumerate(clauses):
        text = fold(clause)
        link = next(words("condition-link").within(text), None)
        at_edge = link and index and (link.start == 0 or link.end == len(text)) and own_id(clause) is None
        needed = [found for found in mentions_in(clause) if index or found.id != own_id(line)]
        if at_edge or (link and needed) or any(words("condition-lead").within(text)):
            yield _from_need(
                clause if index else clause.replace(own_id(line) or "\0", "", 1), line, bool(needed)
            )
            return


def _from_need(clause: str, line: str, names_ids: bool) -> str:
    """The part of a clause that is the condition: "after B-1" of "Ship it after B-1"."""
    for start in (match.start() for match in re.finditer(r"\S+", clause)):
        rest = fold(clause[start:])
        opens = words("condition-link").opening(rest) or words("condition-lead").opening(rest)
        if opens and rest.isascii():
            later_ids = re.match(
                r"(?:,? (?:and )?[A-Z][A-Z0-9-]+\d)*",
                line[line.rfind(clause[start:]) + len(clause[start:]) :],
            )
            return clause[start:].strip() + (later_ids.group() if later_ids else "")
    return clause.strip()
