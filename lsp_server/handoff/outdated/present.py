"""Whether a claim speaks of the present, and not of history, an example or a plan."""

from collections.abc import Iterator

from lsp_server.core.file import File
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age, ages_of_items
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import Reading, read_item, readings_of
from lsp_server.handoff.model.labels import labelled_in
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import enclosing, outline_of, title_index
from lsp_server.handoff.model.state import CLOSED, STILL_TO_DO, State, named_state
from lsp_server.handoff.model.topics import LIKELY, Topic, topics_of_label
from lsp_server.handoff.outdated.checkable import Claim, Subject, sentence_around
from lsp_server.handoff.placement.choice import CONFIDENT
from lsp_server.handoff.placement.classify import classify
from lsp_server.language.lexicon import pattern, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.inline import prose

_HISTORY_TOPICS = frozenset({Topic.DONE, Topic.LOG, Topic.PAST, Topic.DECISION, Topic.LESSON})
_PLAN_TOPICS = frozenset({Topic.LATER, Topic.TODO})
# These only name a thing, which history and plans do as well. The others say themselves that they hold now.
_NAMES = frozenset({Subject.PATH, Subject.LINK, Subject.SCRIPT, Subject.TARGET})


def subjects_in_the_present(
    document: Document, section: Section, role: Role, options: Options
) -> set[Subject]:
    """Return the kinds of claim that may speak of the present under this section's headings."""
    inherited = outline_of(document, options.today)[section.index]
    if inherited.age is Age.OLDER:
        return set()
    topics = set(_topics_above(document, section))
    is_history = not topics.isdisjoint(_HISTORY_TOPICS)
    is_plan = role is Role.BACKLOG or not topics.isdisjoint(_PLAN_TOPICS)
    subjects = set() if is_history or is_plan or inherited.state in CLOSED else set(_NAMES)
    if role is not Role.RULES:
        subjects.add(Subject.TASK)
        # The newest entry of a log tells how things stand.
        if Topic.PAST not in topics and (inherited.age is Age.NEWEST or not is_history):
            subjects |= set(Subject) - _NAMES
    return subjects


def is_of_the_present(claim: Claim, section: Section, file: File, role: Role, options: Options) -> bool:
    """Tell from its item and its sentence, for a claim whose headings allow it."""
    document, line, items = document_of(file), section.first + claim.line, section.body.items
    readings = [read_item(item) for item in document.items_at(line)]
    index = next((at for at, item in enumerate(items) if item.first <= claim.line <= item.last), None)
    if any(reading.marked in CLOSED for reading in readings):
        return False
    if index is not None and ages_of_items(readings_of(section.body), options.today).get(index) is Age.OLDER:
        return False
    if _is_example(document, section, index, file.lines[line], claim):
        return False
    if claim.subject is Subject.TASK:
        return _is_open(section, readings, outline_of(document, options.today)[section.index].state, role)
    if claim.subject not in _NAMES:
        return True
    if any(reading.state in CLOSED for reading in readings):
        return False
    if pattern("need-not-exist").search(sentence_around(file.lines[line], claim.written)):
        return False
    verdict = None if index is None else classify(document, role, options)[section.index][index]
    return not (verdict and verdict.home in (Role.RUNS, Role.BACKLOG) and verdict.confidence >= CONFIDENT)


def _is_open(section: Section, readings: list[Reading], above: State | None, role: Role) -> bool:
    if readings:
        state = readings[-1].state
    else:
        fields = (
            each.value for each in labelled_in(section.body) if words("status-label").key_of(fold(each.label))
        )
        state = next(filter(None, map(named_state, fields)), None)
    state = state or above
    if state is None:
        label = readings[-1].label if readings else ""
        return role is Role.BACKLOG or Topic.MISSION in topics_of_label(label)
    return state in STILL_TO_DO


def _is_example(document: Document, section: Section, index: int | None, line: str, claim: Claim) -> bool:
    items = section.body.items
    before = (item for item in reversed(items[: index or 0]) if item.group != items[index or 0].group)
    lead_in = next(before, None)
    texts = [
        sentence_around(line, claim.written),
        *(prose(each.body.title).lower() for each in _headings_above(document, section)),
        prose(lead_in.text[-200:]).lower() if lead_in and lead_in.introduces else "",
    ]
    return any(map(pattern("example").search, texts))


def _topics_above(document: Document, section: Section) -> Iterator[Topic]:
    for each in _headings_above(document, section):
        yield from (topic for topic, strength in heading_of(each.body).topics.items() if strength >= LIKELY)


def _headings_above(document: Document, section: Section) -> Iterator[Section]:
    return (each for each in enclosing(section) if each.index != title_index(document))
