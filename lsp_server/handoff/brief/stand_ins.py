"""The lines that could stand in for a mission, each with the clues that speak for or against it.

`data/mission.toml` has a weight for each clue. After a change here, run `make fit`.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.fields import (
    Field,
    Name,
    fields_of,
    is_earlier,
    is_finished,
)
from lsp_server.handoff.brief.steps import (
    SHORTEST_TASK,
    Clues,
    StandIn,
    cues_in,
    is_optional,
    says_none,
    steps_in,
    wording_clues,
)
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import read_text
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import enclosing, outline_of, title_index
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.model.topics import Topic, clear, topics_of_title
from lsp_server.handoff.placement.classify import classify
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import SectionBody

_WORK = (Topic.MISSION, Topic.WORK, Topic.NEXT, Topic.TODO, Topic.REMAINING)
_ANNOUNCES_TASK = {"is a field", "is a sentence", "is an order", "follows a heading's label"}
_TELLS_OF_WORK = {
    *_ANNOUNCES_TASK,
    *("is under way", "is numbered", "opens a list of work"),
    *(f"{where} says {cue}" for where in ("text", "heading", "outer heading") for cue in ("next", "open")),
}
_LEAST_CHANCE = 0.05
# The next step is not in the middle of a very long file, and a bound keeps a keystroke cheap.
_SECTIONS_AT_AN_END = 30
_EVEN = 0.5
_ORDINAL = re.compile(r"\W*(?:[^\W\d]+[ -]?)?(\d{1,3})\b")


def stand_ins(document: Document, options: Options) -> Iterator[StandIn]:
    """In file order. None is finished, empty, or a part of an earlier hand-off."""
    verdicts, outline = classify(document, Role.SESSION, options), outline_of(document, options.today)
    named, title = _named_by_section(document, options), title_index(document)
    sections = [each for each in document.sections if not is_earlier(outline[each.index])]
    del sections[_SECTIONS_AT_AN_END:-_SECTIONS_AT_AN_END]
    tasks_above = 0.0
    for section, around in zip(sections, _section_clues(document, sections), strict=True):
        inherited, items = outline[section.index], section.body.items
        around |= {f"under {inherited.topic or 'nothing'}": 1, "tasks above": log(1 + tasks_above)}
        for field, clues, _ in _under(section, named[section.index], title):
            index = bisect_right(items, field.line - section.first, key=lambda item: item.first)
            chance = verdicts[section.index][max(index - 1, 0)].current_chance if items else _EVEN
            clues = around | clues | {"looks current": log(chance + _LEAST_CHANCE)}
            if chance >= _LEAST_CHANCE and not _is_remark(clues, len(document.sections) > 2):
                tasks_above += chance * clues["is under way"]
                yield StandIn(field, clues, chance)


def _is_remark(clues: Clues, has_parts: bool) -> bool:
    """Under no telling heading, or above all sections, what tells of no task is a note on the file."""
    held = {clue for clue, strength in clues.items() if strength}
    if has_parts and "at the top" in held:
        return held.isdisjoint(_ANNOUNCES_TASK)
    return "under nothing" in held and held.isdisjoint(_TELLS_OF_WORK)


def _under(section: Section, named: Sequence[StandIn], title: int | None) -> Iterator[StandIn]:
    yield from named
    if any(_is_passed_over(each.body) for each in enclosing(section) if each.index != title):
        return
    yield from _heading_as_task(section, title)
    taken = {each.field.line for each in named}
    if not section.body.title or section.first not in taken:
        for (name, label, value, offset), clues, _ in steps_in(section.body):
            if section.first + offset not in taken:
                yield StandIn(Field(name, label, value, section.first + offset), clues)


def _named_by_section(document: Document, options: Options) -> dict[int, list[StandIn]]:
    """Fields with a telling label. Of those that a heading names, only a goal is more than its first step."""
    found: dict[int, list[StandIn]] = defaultdict(list)
    seen: set[Name] = set()
    for field in fields_of(document, options, frozenset(Name) - {Name.MISSION}):
        section = document.section_at(field.line) or document.sections[0]
        is_steps = field.line == section.first and section.body.title and field.name is not Name.GOAL
        if not (is_steps or says_none(field.value) or is_finished(field)):
            name = f"named {field.name.name.lower()}"
            clues = {"is a field": 1, name: 1, "name repeats": field.name in seen}
            found[section.index].append(StandIn(field, wording_clues(read_text(field.value)) | clues))
            seen.add(field.name)
    return found


def _section_clues(document: Document, sections: Sequence[Section]) -> Iterator[Clues]:
    title = title_index(document)
    parents: set[Section] = set()
    for section in sections:
        clues = {"any line": 1.0, "far down": section.index / len(document.sections)}
        if section.index == title or not section.body.level:
            yield clues | {"at the top": 1}
            continue
        heading, parent = heading_of(section.body), section.parent
        clues |= _heading_words(section.body, "heading")
        if parent and parent.index != title:
            ordinal = _ORDINAL.match(heading.text)
            clues |= _heading_words(parent.body, "outer heading")
            clues["later subsection"] = parent in parents
            clues["heading counts on"] = bool(ordinal and int(ordinal[1]) > 1)
            clues["opens a list of work"] = parent not in parents and _lists_work(parent.body)
            if not _is_passed_over(section.body):
                parents.add(parent)
        else:
            clues["opens a list of work"] = _lists_work(section.body)
        yield clues


def _heading_as_task(section: Section, title: int | None) -> Iterator[StandIn]:
    """`# Next session: port the parser`, or `### Port the parser` under `## Next steps`."""
    heading, parent = heading_of(section.body), section.parent
    if heading.value and "next" in cues_in(heading.label):
        if heading.value.count(" ") > 1 and not heading.date and not clear(topics_of_title(heading.value)):
            field = Field(Name.NEXT, heading.label, heading.value, section.first)
            yield StandIn(field, {"follows a heading's label": 1} | wording_clues(read_text(heading.value)))
    elif parent and parent.index != title and _lists_work(parent.body) and _names_task(section.body):
        field = Field(Name.REMAINING, heading_of(parent.body).text, heading.text, section.first)
        yield StandIn(field, {"is a heading": 1} | wording_clues(read_text(heading.text)))


@cached_on
def _is_passed_over(body: SectionBody) -> bool:
    """Whether the heading marks its work as finished, or as something that may be left."""
    text = heading_of(body).text
    return read_text(text).marked in CLOSED or is_optional(text)


def _names_task(body: SectionBody) -> bool:
    heading = heading_of(body)
    is_other = heading.clear_topics or heading.state in CLOSED or "reading" in cues_in(heading.text)
    return len(heading.text) >= SHORTEST_TASK and not is_other


def _lists_work(body: SectionBody) -> bool:
    return heading_of(body).topic in _WORK or "heading says next" in _heading_words(body, "heading")


@cached_on
def _heading_words(body: SectionBody, where: str) -> Clues:
    return {f"{where} says {cue}": 1 for cue in cues_in(heading_of(body).text)}
