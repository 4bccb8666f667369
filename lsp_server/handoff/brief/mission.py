"""The line of a session file that best says what to do next, and the gate that follows it."""

from collections.abc import Iterator
from itertools import chain

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.brief.fields import GATE_NAMES, Field, Name, fields_of, is_under_way
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, is_placeholder, read_text, readings_of
from lsp_server.handoff.model.labels import one_line
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of, title_of
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.model.topics import Topic, clear, topics_of_label, topics_of_title
from lsp_server.handoff.placement.classify import classify
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import Kind

# The best kind of stand-in first, and how likely placement must find it to be the current state. A "Goal"
# may be that of the whole project, and "Remaining" may be the backlog.
_LEAST_CHANCE = {
    Name.MISSION: 0.0,
    Name.GOAL: 0.5,
    Name.POSITION: 0.5,
    Name.NEXT: 0.4,
    Name.WAITING: 0.7,
    Name.GATE: 0.7,
    Name.REMAINING: 0.5,
}
_LEAST_CHANCE_UNNAMED = 0.5
# A line that only says where things stand must be that much likelier, and comes after any task.
_WANT_OF_A_TASK = 0.15
_STATEMENTS = (Kind.LIST_ITEM, Kind.PARAGRAPH)
_ANNOUNCE_TASKS = (Topic.MISSION, Topic.WORK, Topic.NEXT, Topic.TODO)


@cached_on
def mission_of(document: Document, options: Options) -> Field | None:
    """The stated mission or, as most files state none, the best that stands in. Never finished work."""
    named = [
        field
        for field in fields_of(document, options, frozenset(_LEAST_CHANCE))
        if not is_placeholder(field.value) and not _is_finished(field)
    ]
    named.sort(key=lambda field: field.name)
    likely = [each for each in named if _chance(document, options, each) >= _LEAST_CHANCE[each.name]]
    # An account of where things stand says what to do only if it tells of work under way.
    tasks = (each for each in likely if each.name is not Name.POSITION or is_under_way(read_text(each.value)))
    steps = (each for each in named if each.name in (Name.GOAL, Name.NEXT, Name.GATE, Name.REMAINING))
    return next(chain(tasks, _titled(document), _unnamed(document, options), likely, steps), None)


def gate_of(document: Document, options: Options) -> Field | None:
    """The best besides the mission. If there is none, "Next gate: none" is an answer."""
    mission = mission_of(document, options)
    others = [field for field in fields_of(document, options, GATE_NAMES) if field != mission]
    stated = (field for field in others if not is_placeholder(field.value))
    none = (field for field in others if field.name in (Name.GATE, Name.WAITING))
    return min(stated, key=lambda field: field.name, default=None) or next(none, None)


def _is_finished(field: Field) -> bool:
    reading = read_text(field.value)
    if field.name in (Name.MISSION, Name.NEXT, Name.GATE, Name.WAITING):
        return reading.marked in CLOSED
    return reading.state in CLOSED


def _chance(document: Document, options: Options, field: Field) -> float:
    """That the field, or for a heading the best of the first items under it, is the current state."""
    verdicts, start = classify(document, Role.SESSION, options), document.section_at(field.line)
    for section in document.subtree(start) if start else ():
        rows = zip(section.items, verdicts[section.index], strict=True)
        if chances := [verdict.current_chance for item, verdict in rows if item.last >= field.line]:
            return max(chances) if field.line <= section.first else chances[0]
    return 1.0


def _is_past(reading: Reading) -> bool:
    """Finished work, or a stamp that says when the file was written."""
    return reading.state in CLOSED or (bool(reading.label) and Topic.STAMP in topics_of_label(reading.label))


def _titled(document: Document) -> Iterator[Field]:
    """A file that is one long brief may name its task in its title: `# Next session: port the parser`."""
    if title := title_of(document):
        heading = heading_of(title.body)
        is_next = Topic.NEXT in clear(topics_of_title(heading.label)) and " " in heading.label
        if is_next and " " in heading.value and not heading.date:
            yield Field(Name.NEXT, heading.label, heading.value, title.first)


def _unnamed(document: Document, options: Options) -> Iterator[Field]:
    """Items that placement takes for current state, tasks first, and of those the likeliest."""
    found, outline = [], outline_of(document, options.today)
    for section, verdicts in zip(document.sections, classify(document, Role.SESSION, options), strict=True):
        heading, topic = heading_of(section.body), outline[section.index].topic
        for item, reading, verdict in zip(section.items, readings_of(section.body), verdicts, strict=True):
            is_task = topic in _ANNOUNCE_TASKS
            is_open = is_task or is_under_way(reading)
            is_said = item.kind in _STATEMENTS and not (
                reading.is_placeholder or reading.is_pointer or item.introduces
            )
            chance = verdict.current_chance - (0 if is_open else _WANT_OF_A_TASK)
            # What tells of no task, under no telling heading or label, is mostly a note on the file.
            if (
                is_said
                and (is_open or topic or reading.label)
                and not _is_past(reading)
                and chance >= _LEAST_CHANCE_UNNAMED
            ):
                field = Field(Name.REMAINING, heading.text, one_line(reading.text), item.first)
                found.append((chance + is_open, field))
    yield from (field for _, field in sorted(found, key=lambda pair: -pair[0]))
