"""Give each item a home, a confidence and a reason."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress, count, islice
from operator import attrgetter, not_

from lsp_server.core.memo import cached_on, recall_all
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.item import reading_of, readings_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.outline import outline_of
from lsp_server.handoff.model.topics import Topic
from lsp_server.handoff.placement.choice import (
    CONFIDENT,
    Verdict,
    Verdicts,
    estimated_verdict,
    likeliest,
    plain_verdict,
)
from lsp_server.handoff.placement.estimate import MOST_READ, estimate, most_typical
from lsp_server.handoff.placement.item_cases import item_cases
from lsp_server.handoff.placement.plain_cases import JUDGED_ROLES, PlainCase
from lsp_server.handoff.placement.reasons import why
from lsp_server.handoff.placement.section_cases import section_cases
from lsp_server.handoff.placement.situation import Situation, situations_of
from lsp_server.handoff.placement.wholes import footer_of, is_medley, wholes_of
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import InternedItem, SectionBody, interned_items

_PLACEHOLDER = Verdict(None, 1.0, "a placeholder")
_POINTER = Verdict(None, 1.0, "a pointer")
_FOOTER = Verdict(None, 1.0, "a footer")
_AT_HOME = "already in its home"
_UNREAD = Verdict(None, 0.0, "far down a long list of notes")
_MOST_IN_A_MEDLEY = 200


@cached_on
def classify(document: Document, role: Role, options: Options) -> Sequence[Verdicts]:
    """Give each item a verdict: one tuple per section, parallel to `section.body.items`."""
    sections = document.sections
    if role not in JUDGED_ROLES:
        return [Verdicts([Verdict(role, CONFIDENT, _AT_HOME)] * len(each.body.items)) for each in sections]
    cases = section_cases(document, role, options)
    if role is not Role.SESSION:
        outline = outline_of(document, options.today)
        return [
            _by_cases(each.body, role, options, cases[each.index], outline[each.index].topic)
            for each in sections
        ]
    rows = zip(sections, cases, situations_of(document, options.today), strict=True)
    return [_by_estimate(section.body, options, case, situation) for section, case, situation in rows]


def groups_in(body: SectionBody, topic: Topic | None) -> Sequence[range]:
    """The items that get one estimate: those of a section, or in a medley those of each whole."""
    return wholes_of(body)[:_MOST_IN_A_MEDLEY] if is_medley(body, topic) else [range(len(body.items))]


@cached_on
def _by_cases(
    body: SectionBody, role: Role, options: Options, case: PlainCase | None, topic: Topic | None
) -> Verdicts:
    cases = item_cases(body, role, options, case, topic)
    return _with_asides(body, topic, cases, _plain_verdicts(cases, Verdict(role, CONFIDENT, _AT_HOME)))


@cached_on
def _by_estimate(
    body: SectionBody, options: Options, case: PlainCase | None, situation: Situation
) -> Verdicts:
    """A group goes as one, but for its plain cases."""
    cases, interned = item_cases(body, Role.SESSION, options, case, situation.topic), interned_items(body)
    verdicts: list[Verdict] = []
    for group in groups_in(body, situation.topic):
        own = cases[group.start : group.stop]
        items = list(islice(compress(interned[group.start : group.stop], map(not_, own)), MOST_READ))
        verdict = _lone_verdict(items[0], situation) if len(items) == 1 else _verdict(items, situation)
        verdicts += _plain_verdicts(own, verdict) if len(items) < len(own) else [verdict] * len(own)
    verdicts += _plain_verdicts(cases[len(verdicts) :], _UNREAD)
    return _with_asides(body, situation.topic, cases, verdicts)


def _verdict(items: Sequence[InternedItem], situation: Situation) -> Verdict:
    if not items:
        return _UNREAD
    chances = estimate(items, situation)
    category, _ = likeliest(chances)
    return estimated_verdict(chances, situation, why(category, most_typical(items, category), situation))


@cached_on
def _lone_verdict(interned: InternedItem, situation: Situation) -> Verdict:
    return _verdict([interned], situation)


def _plain_verdicts(cases: Sequence[PlainCase | None], otherwise: Verdict) -> list[Verdict]:
    of_case = {each: plain_verdict(each.category, each.why) if each else otherwise for each in set(cases)}
    return list(map(of_case.__getitem__, cases))


def _with_asides(
    body: SectionBody, topic: Topic | None, cases: Sequence[PlainCase | None], verdicts: list[Verdict]
) -> Verdicts:
    """Placeholders, pointers and footers have no home of their own."""
    if not (asides := _asides(body)):
        return Verdicts(verdicts)
    homes = (verdict.home for index, verdict in enumerate(verdicts) if index not in asides)
    goes_as_one = not is_medley(body, topic) and len(set(homes)) == 1
    rest = next((verdict for index, verdict in enumerate(verdicts) if index not in asides), None)
    for index, aside in asides.items():
        # In an earlier entry, even "Blockers: none" is a record of that time.
        if not ((case := cases[index]) and case.is_final and aside is not _FOOTER):
            verdicts[index] = rest if rest and goes_as_one and aside is not _FOOTER else aside
    return Verdicts(verdicts)


@cached_on
def _asides(body: SectionBody) -> dict[int, Verdict]:
    readings, wholes, asides = readings_of(body), wholes_of(body), {}
    if len(wholes) == 1 < len(readings):
        return {}  # no row of a table stands alone, and there may be thousands
    for index in compress(count(), recall_all(_says_nothing, interned_items(body))):
        asides[index] = _PLACEHOLDER if readings[index].is_placeholder else _POINTER
    asides |= dict.fromkeys(footer_of(body), _FOOTER)
    sizes = (len(wholes[bisect_right(wholes, index, key=attrgetter("stop"))]) for index in asides)
    return {index: aside for (index, aside), size in zip(asides.items(), sizes, strict=True) if size == 1}


@cached_on
def _says_nothing(interned: InternedItem) -> bool:
    reading = reading_of(interned)
    return reading.is_placeholder or reading.is_pointer
