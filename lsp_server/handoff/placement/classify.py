"""Give each item a home, a confidence and a reason."""

from collections.abc import Sequence
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of
from lsp_server.handoff.model.topics import Topic
from lsp_server.handoff.placement.categories import HOME_OF, WORDS_FOR, Category
from lsp_server.handoff.placement.choice import Choice, choices_in
from lsp_server.handoff.placement.estimate import first_look, second_look, surroundings_of
from lsp_server.handoff.placement.plain_cases import JUDGED_ROLES, Case, item_cases, section_cases
from lsp_server.handoff.placement.reasons import why
from lsp_server.handoff.placement.situation import Situation, situations_of
from lsp_server.handoff.placement.weights import Vector
from lsp_server.handoff.placement.wholes import wholes_of
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import SectionBody, interned_items


class Verdict(NamedTuple):
    home: Role | None
    """SESSION for current state; None when in doubt."""
    confidence: float
    """The chance that the likeliest home is right."""
    reason: str
    is_reference: bool = False
    """Reference material, which a split sends to the inbox."""
    current_chance: float = 0.0
    """That it is the current state."""

    @property
    def is_shown(self) -> bool:
        """As a finding. Reference material is not: too often it is what the next step needs."""
        may_be_current = self.home is not Role.SESSION and self.current_chance > MOST_CURRENT_SHOWN
        return self.confidence >= CONFIDENT and not may_be_current and not self.is_reference


# A finding asks for more than a split does. `choice.py` says how such thresholds are set.
CONFIDENT = 0.7
MOST_CURRENT_SHOWN = 0.15

_PLACEHOLDER = Verdict(None, 1.0, "a placeholder")
_POINTER = Verdict(None, 1.0, "a pointer")
_AT_HOME = "already in its home"
_PLAIN = 0.95
_CATEGORIES = tuple(Category)


@cached_on
def classify(document: Document, role: Role, options: Options) -> Sequence[tuple[Verdict, ...]]:
    """One tuple per section, parallel to `section.body.items`."""
    sections = document.sections
    if role not in JUDGED_ROLES:
        return [(Verdict(role, CONFIDENT, _AT_HOME),) * len(section.body.items) for section in sections]
    cases = section_cases(document, role, options)
    if role is not Role.SESSION:
        outline = outline_of(document, options.today)
        return [
            _by_cases(each.body, role, options, cases[each.index], outline[each.index].topic)
            for each in sections
        ]
    situations = situations_of(document, options.today)
    looks = [first_look(each.body, situations[each.index], options.today) for each in sections]
    rows = zip(sections, cases, situations, surroundings_of(sections, looks), strict=True)
    return [
        _by_estimate(section.body, options, case, situation, around)
        for section, case, situation, around in rows
    ]


@cached_on
def _by_cases(
    body: SectionBody, role: Role, options: Options, case: Case | None, topic: Topic | None
) -> tuple[Verdict, ...]:
    at_home = Verdict(role, CONFIDENT, _AT_HOME)
    return tuple(verdict or at_home for verdict in _settled(body, role, options, case, topic))


@cached_on
def _by_estimate(
    body: SectionBody, options: Options, case: Case | None, situation: Situation, surroundings: Vector
) -> tuple[Verdict, ...]:
    verdicts = _settled(body, Role.SESSION, options, case, situation.topic)
    if not all(verdicts):
        chances = second_look(first_look(body, situation, options.today), surroundings)
        for members, choice in choices_in(body, situation, chances, [not each for each in verdicts]):
            column = _CATEGORIES.index(choice.category)
            typical = interned_items(body)[max(members, key=lambda index: chances[index][column])]
            verdict = _verdict(choice, why(choice.category, typical, body, situation))
            for index in members:
                verdicts[index] = verdict
    return tuple(filter(None, verdicts))


def _settled(
    body: SectionBody, role: Role, options: Options, case: Case | None, topic: Topic | None
) -> list[Verdict | None]:
    """The verdicts that need no estimate."""
    cases, readings = item_cases(body, role, options, case, topic), readings_of(body)
    of_case = {each: _plain_verdict(each) for each in set(cases) if each}
    verdicts = [of_case[each] if each else None for each in cases]
    for whole in wholes_of(body):
        own, reading = cases[whole.start], readings[whole.start]
        # In an earlier entry, even "Blockers: none" is a record of that time.
        if len(whole) == 1 and not (own and own.is_final) and (reading.is_placeholder or reading.is_pointer):
            verdicts[whole.start] = _PLACEHOLDER if reading.is_placeholder else _POINTER
    return verdicts


def _plain_verdict(case: Case) -> Verdict:
    return _verdict(Choice(case.category, _PLAIN, False, float(case.category is Category.CURRENT)), case.why)


def _verdict(choice: Choice, because: str) -> Verdict:
    category, confidence, is_doubtful, current_chance = choice
    home = None if is_doubtful else HOME_OF[category]
    reason = f"{'perhaps ' * is_doubtful}{WORDS_FOR[category]}: {because}"
    return Verdict(home, confidence, reason, category is Category.REFERENCE, current_chance)
