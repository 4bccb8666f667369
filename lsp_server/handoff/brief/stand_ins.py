"""The lines that could stand in for a mission, each with the clues that speak for or against it.

`data/mission.toml` has a weight for each clue. After a change here, run `make fit`.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.fields import (
    MOST_ITEMS,
    Field,
    Name,
    fields_of,
    is_earlier,
    is_finished,
    is_stamp,
    is_under_way,
)
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, is_placeholder, read_text, readings_of
from lsp_server.handoff.model.labels import lead_ins_of, one_line
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of, title_index
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.model.topics import Topic, clear, topics_of_title
from lsp_server.handoff.placement.classify import classify
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.mood import Mood
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section
from lsp_server.markdown.items import Item, Kind, SectionBody

Clues = dict[str, float]

_WORK = (Topic.MISSION, Topic.WORK, Topic.NEXT, Topic.TODO, Topic.REMAINING)
_STATEMENTS = (Kind.LIST_ITEM, Kind.PARAGRAPH, Kind.QUOTE, Kind.ROW)
_TELLS_OF_WORK = {
    *("is a field", "is under way", "is numbered", "opens a list of work"),
    *(f"{where} says {cue}" for where in ("text", "heading", "outer heading") for cue in ("next", "open")),
}
_LEAST_CHANCE = 0.05
_EVEN = 0.5
_OPENING = 100
_SHORTEST_TASK = 13
_SAYS_ENOUGH = 40
_MOST_STATEMENTS = 3
_COLONS = (":", "：")
_SENTENCE_GAP = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n(?=\W*[^\s:]+(?: \S+)?:)")
_PART_GAP = re.compile(r"\n\s*(?:[-*+] |\d+[.)] |```|\n)")
_ORDINAL = re.compile(r"\W*(?:[^\W\d]+[ -]?)?(\d{1,3})\b")
_DOCUMENT = re.compile(r"\.md|§")


class StandIn(NamedTuple):
    field: Field
    clues: Clues
    current_chance: float = 0
    """That it is the current state, by placement."""


def stand_ins(document: Document, options: Options) -> Iterator[StandIn]:
    """In file order. None is finished, empty, or a part of an earlier hand-off."""
    verdicts, outline = classify(document, Role.SESSION, options), outline_of(document, options.today)
    named, title = _named_by_section(document, options), title_index(document)
    tasks_above = 0.0
    for section, around in zip(document.sections, _section_clues(document), strict=True):
        inherited, items = outline[section.index], section.body.items
        if is_earlier(inherited):
            continue
        around |= {f"under {inherited.topic or 'nothing'}": 1, "tasks above": log(1 + tasks_above)}
        is_announced = inherited.topic or not _TELLS_OF_WORK.isdisjoint(_held(around))
        for field, clues, _ in _under(section, named[section.index], title):
            # What tells of no task, under no telling heading or label, is mostly a note on the file.
            if not is_announced and field.name is Name.REMAINING and _TELLS_OF_WORK.isdisjoint(_held(clues)):
                continue
            index = bisect_right(items, field.line - section.first, key=lambda item: item.first)
            chance = verdicts[section.index][max(index - 1, 0)].current_chance if items else _EVEN
            tasks_above += chance * clues["is under way"]
            yield StandIn(field, around | clues | {"looks current": log(chance + _LEAST_CHANCE)}, chance)


def _under(section: Section, named: Sequence[StandIn], title: int | None) -> Iterator[StandIn]:
    yield from named
    yield from _heading_as_task(section, title)
    taken = {each.field.line for each in named}
    if not section.body.title or section.first not in taken:
        for each in _in_section(section.body):
            if (line := section.first + each.field.line) not in taken:
                yield each._replace(field=each.field._replace(line=line))


def _named_by_section(document: Document, options: Options) -> dict[int, list[StandIn]]:
    """Fields with a telling label. Of those that a heading names, only a goal is more than its first step."""
    found: dict[int, list[StandIn]] = defaultdict(list)
    seen: set[Name] = set()
    for field in fields_of(document, options, frozenset(Name) - {Name.MISSION}):
        section = document.section_at(field.line) or document.sections[0]
        is_steps = field.line == section.first and section.body.title and field.name is not Name.GOAL
        if not (is_steps or _says_none(field.value) or is_finished(field)):
            name = f"named {field.name.name.lower()}"
            clues = {"is a field": 1, name: 1, "name repeats": field.name in seen}
            found[section.index].append(StandIn(field, _wording(read_text(field.value)) | clues))
            seen.add(field.name)
    return found


def _section_clues(document: Document) -> Iterator[Clues]:
    title = title_index(document)
    parents: set[Section] = set()
    for section in document.sections:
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
    if heading.value and "next" in _cues_in(heading.label):
        if heading.value.count(" ") > 1 and not heading.date and not clear(topics_of_title(heading.value)):
            field = Field(Name.NEXT, heading.label, heading.value, section.first)
            yield StandIn(field, {"follows a heading's label": 1} | _wording(read_text(heading.value)))
    elif parent and parent.index != title and _lists_work(parent.body) and _names_task(section.body):
        field = Field(Name.REMAINING, heading_of(parent.body).text, heading.text, section.first)
        yield StandIn(field, {"is a heading": 1} | _wording(read_text(heading.text)))


@cached_on
def _in_section(body: SectionBody) -> Sequence[StandIn]:
    """Its first statements, its first step, and any sentence that opens with "next". Lines count from it."""
    found, label = [], heading_of(body).text
    statements, steps, is_over = 0, 0, _is_passed_over(body)
    for item, reading, lead_in in zip(
        body.items[:MOST_ITEMS], readings_of(body), lead_ins_of(body), strict=False
    ):
        if item.kind not in _STATEMENTS or is_stamp(reading):
            continue
        is_open = (
            _could_be_next(item, reading) and not is_over and not _sends_to_read(reading, lead_in or label)
        )
        is_step = is_open and (item.kind is Kind.LIST_ITEM or is_under_way(reading))
        if not is_step and (sentence := _next_sentence(reading.text)):
            field = Field(Name.NEXT, label, sentence, item.first)
            found.append(StandIn(field, {"is a sentence": 1} | _wording(read_text(sentence))))
        if is_open and (statements < _MOST_STATEMENTS or (is_step and not steps)):
            clues = {
                f"kind {item.kind.name.lower()}": 1,
                "is numbered": item.text[:1].isdigit(),
                "has a lead-in": bool(lead_in),
                "statements above": log(1 + statements),
                "first step": is_step and not steps,
            }
            field = Field(Name.REMAINING, lead_in or label, _gist(reading.text), item.first)
            found.append(StandIn(field, clues | _wording(reading)))
        statements += is_open
        steps += is_step
    return found


def _could_be_next(item: Item, reading: Reading) -> bool:
    is_done = reading.marked in CLOSED or (reading.state in CLOSED and not is_under_way(reading))
    says_nothing = _says_none(reading.value) or reading.is_pointer
    leads_in = item.introduces or reading.text.endswith(_COLONS)
    return not (is_done or says_nothing or leads_in)


def _says_none(text: str) -> bool:
    return is_placeholder(text) or bool(words("nothing-to-do").opening(fold(text[:_OPENING])))


def _sends_to_read(reading: Reading, label: str) -> bool:
    """Many a list of steps opens with "Read NOTES.md", which says nothing of the work."""
    text = _gist(reading.text)
    return bool(_DOCUMENT.search(text)) and "reading" in _cues_in(text) | _cues_in(label)


def _next_sentence(text: str) -> str | None:
    """The "Next, the importer." that closes an account of what was done."""
    for sentence in _SENTENCE_GAP.split(text)[1:]:
        is_whole = len(sentence) >= _SHORTEST_TASK and not sentence.rstrip().endswith(_COLONS)
        if is_whole and words("next-opening").opening(fold(sentence[:_OPENING])):
            return one_line(sentence.lstrip("> "))
    return None


def _gist(text: str) -> str:
    """An item without its details. One that only names a subject keeps the first of them."""
    own, *details = _PART_GAP.split(text, maxsplit=2)
    needs_more = len(own) < _SAYS_ENOUGH or own.rstrip().endswith(_COLONS)
    return one_line("\n- ".join([own, *details[:needs_more]]))


@cached_on
def _is_passed_over(body: SectionBody) -> bool:
    """Whether the heading marks its work as finished, or as something that may be left."""
    text = heading_of(body).text
    return read_text(text).marked in CLOSED or _cues_in(text) & {"optional", "first"} == {"optional"}


def _names_task(body: SectionBody) -> bool:
    heading = heading_of(body)
    is_other = heading.clear_topics or heading.state in CLOSED or "reading" in _cues_in(heading.text)
    return len(heading.text) >= _SHORTEST_TASK and not is_other and not _is_passed_over(body)


def _lists_work(body: SectionBody) -> bool:
    return heading_of(body).topic in _WORK or "heading says next" in _heading_words(body, "heading")


def _wording(reading: Reading) -> Clues:
    return {
        "is under way": is_under_way(reading),
        "is an order": min(reading.moods.get(Mood.TASK, 0), 1),
        "is tiny": len(reading.text) < _SHORTEST_TASK,
        **{f"text says {cue}": 1 for cue in _cues_in(reading.text)},
    }


@cached_on
def _heading_words(body: SectionBody, where: str) -> Clues:
    return {f"{where} says {cue}": 1 for cue in _cues_in(heading_of(body).text)}


def _held(clues: Clues) -> Iterator[str]:
    return (clue for clue, strength in clues.items() if strength)


def _cues_in(text: str) -> set[str]:
    return {match.cue.key for match in phrases("steps").within(fold(text[:_OPENING]))}
