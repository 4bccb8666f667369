"""The plain cases that a heading settles, for all that stands under it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date

from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import Heading, heading_of, subject_of
from lsp_server.handoff.model.item import LONGEST_LEAD
from lsp_server.handoff.model.labels import stated_state
from lsp_server.handoff.model.options import Options, OwnCues, own_cue_in
from lsp_server.handoff.model.outline import own_ages, title_index
from lsp_server.handoff.model.state import CLOSED
from lsp_server.handoff.model.topics import (
    DEPENDENT_TOPICS,
    Topic,
    clear,
)
from lsp_server.handoff.placement.categories import CATEGORY_OF, Category
from lsp_server.handoff.placement.plain_cases import (
    TITLE_WIDTH,
    UNCOMMITTED,
    PlainCase,
    is_uncommitted,
    settled_by,
)
from lsp_server.language.dates import Precision
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import SectionBody

_OUTLIVE_THEIR_ENTRY = (Category.LESSON, Category.RULE, Category.BACKLOG)
_OPEN_ENTRY = PlainCase(Category.BACKLOG, "part of an open entry", is_final=True)


@cached_on
def section_cases(document: Document, role: Role, options: Options) -> Sequence[PlainCase | None]:
    """For each section, what its heading or one above it settles."""
    ages, title = own_ages(document, options.today), title_index(document)
    is_plan = title is not None and Topic.NEXT in heading_of(document.sections[title].body).clear_topics
    restated = _restated(document, ages)
    cases: list[PlainCase | None] = []
    for section in document.sections:
        outer = cases[section.parent.index] if section.parent else None
        age = ages.get(section.index)
        if is_plan and not heading_of(section.body).date:
            age = None  # its numbered sessions are those to come
        is_restated = section.index in restated
        case = _section_case(section.body, role, options.cues, outer, age, is_restated)
        cases.append(None if section.index == title else case)
    return cases


@cached_on
def _section_case(
    body: SectionBody, role: Role, cues: OwnCues, outer: PlainCase | None, age: Age | None, is_restated: bool
) -> PlainCase | None:
    heading = heading_of(body)
    why = f'under "{shortened(heading.text, TITLE_WIDTH)}"'
    if cue := own_cue_in(heading.text, cues):
        return PlainCase(CATEGORY_OF[cue[0]], why, is_final=True)
    if role is Role.BACKLOG:
        if (stated_state(body) or (heading.state if heading.id else None)) in CLOSED:
            return PlainCase(Category.HISTORY, "its status is done", is_final=True)
        if heading.id and not outer:
            return _OPEN_ENTRY
    elif age is Age.OLDER and (is_restated or _is_log_entry(heading)):
        order = "numbered" if heading.serial and not heading.date else "dated"
        return PlainCase(Category.HISTORY, f"under a heading {order} before the newest", is_final=True)
    elif age is Age.NEWEST and role is Role.SESSION:
        outer = None if outer and outer.is_final else outer
    category = settled_by(heading.text, heading.topics, role)
    if (
        outer
        and outer.is_final
        and not (outer.category is Category.HISTORY and category in _OUTLIVE_THEIR_ENTRY)
    ):
        return outer
    if role is Role.SESSION and is_uncommitted(heading.text):
        return UNCOMMITTED._replace(is_final=True)
    if category:
        return PlainCase(category, why, is_final=Topic.PAST in heading.topics)
    # Under "Done", "Next steps" is something else again. Under "Current mission", anything may be.
    is_new_subject = clear(heading.topics) - DEPENDENT_TOPICS or (
        outer and outer.category is Category.CURRENT
    )
    return None if is_new_subject else outer


def _restated(document: Document, entries: Iterable[int]) -> set[int]:
    """The entries such as "State (3 May)" that have a sibling with the same words and a later date."""
    by_words = defaultdict[Hashable, dict[int, date]](dict)
    for section in (document.sections[index] for index in entries):
        heading = heading_of(section.body)
        if (written := heading.date) and written.precision is Precision.FULL:
            wording = (section.parent, heading.text[: written.start], heading.text[written.end :])
            by_words[wording][section.index] = written.day
    latest = {wording: max(days.values()) for wording, days in by_words.items()}
    return {
        index for wording, days in by_words.items() for index, day in days.items() if day < latest[wording]
    }


def _is_log_entry(heading: Heading) -> bool:
    """In "Cache design (3 May)" the date is a remark, and what stands under it may well still hold."""
    written = heading.date
    if not written or heading.names_entry or subject_of(heading):
        return True
    return written.start <= LONGEST_LEAD and "(" not in heading.text[: written.start]
