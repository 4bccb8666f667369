"""Give each item a home, a confidence and a reason."""

from collections.abc import Sequence

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of
from lsp_server.handoff.model.topics import Topic
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.choice import (
    CONFIDENT,
    Verdict,
    estimated_verdict,
    likeliest,
    plain_verdict,
)
from lsp_server.handoff.placement.estimate import first_look, second_look, surroundings_of
from lsp_server.handoff.placement.plain_cases import JUDGED_ROLES, PlainCase, item_cases, section_cases
from lsp_server.handoff.placement.reasons import why
from lsp_server.handoff.placement.situation import Situation, situations_of
from lsp_server.handoff.placement.weights import Vector, mean_of
from lsp_server.handoff.placement.wholes import is_medley, wholes_of
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import Kind, SectionBody, interned_items

_PLACEHOLDER = Verdict(None, 1.0, "a placeholder")
_POINTER = Verdict(None, 1.0, "a pointer")
_FOOTER = Verdict(None, 1.0, "a footer")
_LONGEST_FOOTER = 3
_AT_HOME = "already in its home"
_CATEGORIES = tuple(Category)


@cached_on
def classify(document: Document, role: Role, options: Options) -> Sequence[tuple[Verdict, ...]]:
    """Give each item a verdict: one tuple per section, parallel to `section.body.items`."""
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
    body: SectionBody, role: Role, options: Options, case: PlainCase | None, topic: Topic | None
) -> tuple[Verdict, ...]:
    at_home = Verdict(role, CONFIDENT, _AT_HOME)
    cases = item_cases(body, role, options, case, topic)
    return _with_asides(body, topic, cases, [verdict or at_home for verdict in _plain_verdicts(cases)])


@cached_on
def _by_estimate(
    body: SectionBody, options: Options, case: PlainCase | None, situation: Situation, surroundings: Vector
) -> tuple[Verdict, ...]:
    """A section goes as one, but for its plain cases. A medley goes whole by whole."""
    cases = item_cases(body, Role.SESSION, options, case, situation.topic)
    verdicts = _plain_verdicts(cases)
    chances = [] if all(cases) else second_look(first_look(body, situation, options.today), surroundings)
    for group in wholes_of(body) if is_medley(body, situation.topic) else [range(len(cases))]:
        if members := [index for index in group if not cases[index]]:
            mean = mean_of(chances[index] for index in members)
            category, _ = likeliest(mean)
            column = _CATEGORIES.index(category)
            typical = interned_items(body)[max(members, key=lambda index: chances[index][column])]
            verdict = estimated_verdict(mean, situation, why(category, typical, body, situation))
            for index in members:
                verdicts[index] = verdict
    return _with_asides(body, situation.topic, cases, list(filter(None, verdicts)))


def _plain_verdicts(cases: Sequence[PlainCase | None]) -> list[Verdict | None]:
    of_case = {each: plain_verdict(each.category, each.why) for each in set(cases) if each}
    return [of_case[each] if each else None for each in cases]


def _with_asides(
    body: SectionBody, topic: Topic | None, cases: Sequence[PlainCase | None], verdicts: list[Verdict]
) -> tuple[Verdict, ...]:
    """Placeholders, pointers and footers have no home of their own."""
    asides = _asides(body)
    homes = {verdict.home for index, verdict in enumerate(verdicts) if index not in asides} if asides else ()
    goes_as_one = len(homes) == 1 and not is_medley(body, topic)
    rest = next((verdict for index, verdict in enumerate(verdicts) if index not in asides), None)
    for index, aside in asides.items():
        # In an earlier entry, even "Blockers: none" is a record of that time.
        if not ((case := cases[index]) and case.is_final and aside is not _FOOTER):
            verdicts[index] = rest if rest and goes_as_one and aside is not _FOOTER else aside
    return tuple(verdicts)


@cached_on
def _asides(body: SectionBody) -> dict[int, Verdict]:
    readings, asides = readings_of(body), {}
    rule = max((each.first for each in body.trivia if each.kind is Kind.RULE), default=body.length)
    for index in (whole.start for whole in wholes_of(body) if len(whole) == 1):
        item, reading = body.items[index], readings[index]
        if item.first > rule and item.kind is Kind.PARAGRAPH and len(readings) - index <= _LONGEST_FOOTER:
            asides[index] = _FOOTER
        elif reading.is_placeholder or reading.is_pointer:
            asides[index] = _PLACEHOLDER if reading.is_placeholder else _POINTER
    return asides
