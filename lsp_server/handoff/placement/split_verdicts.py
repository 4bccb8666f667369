"""What an unedited split does with each item. It goes further than the findings, but tears less."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.topics import CURRENT_TOPICS, DEPENDENT_TOPICS, Topic
from lsp_server.handoff.placement.choice import (
    CERTAIN,
    CONFIDENT,
    Verdict,
    Verdicts,
    estimated_verdict,
    in_doubt,
    pooled,
)
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.situation import Situation, situations_of
from lsp_server.handoff.placement.wholes import is_medley
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import SectionBody

_MOSTLY_CURRENT = 0.4
_LEAST_FOR_THE_INBOX = 0.55


class _FileTraits(NamedTuple):
    is_brief: bool
    """It is mostly about one task, which needs its commands and notes."""
    has_next_steps: bool
    has_sections: bool


@cached_on
def split_verdicts(document: Document, role: Role, options: Options) -> Sequence[Verdicts]:
    """`classify`, with one estimate for each family of sections, and doubt where a mistake costs most."""
    verdicts = list(classify(document, role, options))
    if role is not Role.SESSION:
        return verdicts
    situations = situations_of(document, options.today)
    for family in _families(document):
        members = [verdicts[index] for index in family]
        for index, own in zip(family, _pooled(members, situations[family[0]]), strict=True):
            verdicts[index] = own
    traits = _traits(verdicts, situations)
    for index, (section, situation) in enumerate(zip(document.sections, situations, strict=True)):
        verdicts[index] = _wary(section.body, verdicts[index], situation, traits)
    for chapter in _chapters(situations):
        judged = (each for index in chapter for each in verdicts[index].distinct if any(each.chances))
        for index in chapter if len({each.home or role for each in judged}) > 1 else ():
            verdicts[index] = _confident(verdicts[index])
    return verdicts


def _families(document: Document) -> Iterable[list[int]]:
    """The indexes of a section and its plain subsections, or of a row of like steps such as phases."""
    keys: list[Hashable] = []
    families = defaultdict(list)
    for section in document.sections:
        heading, parent = heading_of(section.body), section.parent
        is_apart = heading.is_entry or (heading.topic and heading.topic not in DEPENDENT_TOPICS)
        if heading.serial and heading.serial.kind != "entry":
            keys.append((parent, heading.serial.series, heading.state, heading.date and heading.date.day))
        else:
            keys.append(keys[parent.index] if parent and parent.body.level > 1 and not is_apart else section)
        families[keys[-1]].append(section.index)
    return (family for family in families.values() if len(family) > 1)


def _pooled(family: Sequence[Verdicts], situation: Situation) -> Sequence[Verdicts]:
    if not any(each.is_estimate for own in family for each in own.distinct):
        return family
    shared = estimated_verdict(pooled(family), situation, "like the sections around it")
    return [_all_following(own, shared) for own in family]


@cached_on
def _all_following(verdicts: Verdicts, shared: Verdict) -> Verdicts:
    return verdicts.mapped(lambda each: _following(each, shared))


def _following(own: Verdict, shared: Verdict) -> Verdict:
    if own.home is Role.SESSION:
        stands = own.confidence >= CONFIDENT
    else:
        stands = own.confidence >= CERTAIN and shared.home in (None, own.home)
    return own if stands or not own.is_estimate else shared


def _traits(verdicts: Sequence[Verdicts], situations: Sequence[Situation]) -> _FileTraits:
    return _FileTraits(
        is_brief=sum(own.total[0] for own in verdicts) > _MOSTLY_CURRENT * sum(map(len, verdicts)),
        has_next_steps=any(each.topic is Topic.NEXT and each.age is not Age.OLDER for each in situations),
        has_sections=not all(each.is_top for each in situations),
    )


@cached_on
def _wary(body: SectionBody, verdicts: Verdicts, situation: Situation, traits: _FileTraits) -> Verdicts:
    distinct = verdicts.distinct
    if is_medley(body, situation.topic):
        # Above the sections stands the file's own header.
        least = CERTAIN if situation.is_top and traits.has_sections else CONFIDENT
    else:
        # A line of plainly current state speaks for the section that it stands in.
        least = CERTAIN if any(each.home is Role.SESSION and not each.is_estimate for each in distinct) else 0
    weak = (each for each in distinct if each.confidence < max(least, _bar(each, body, situation, traits)))
    return _doubting(verdicts, weak)


def _bar(verdict: Verdict, body: SectionBody, situation: Situation, traits: _FileTraits) -> float:
    """The confidence that it takes to send something to this home."""
    if verdict.home is Role.RULES:
        return CONFIDENT  # every run loads it, and many a "do not" holds only for one task
    if verdict.home is Role.BACKLOG and (not traits.has_next_steps or Topic.NEXT in situation.within):
        return CONFIDENT  # it may be all that says what comes next
    if verdict.home is Role.INBOX:
        is_now = situation.age is Age.NEWEST or not CURRENT_TOPICS.isdisjoint(heading_of(body).topics)
        return CERTAIN if is_now or traits.is_brief else _LEAST_FOR_THE_INBOX
    return 0


def _chapters(situations: Sequence[Situation]) -> list[list[int]]:
    """Each outermost section with those below it. It takes more to part one than to move it whole."""
    chapters: list[list[int]] = []
    for index, situation in enumerate(situations):
        if not situation.above:
            chapters.append([])
        chapters[-1].append(index)
    return chapters


@cached_on
def _confident(verdicts: Verdicts) -> Verdicts:
    return _doubting(verdicts, (each for each in verdicts.distinct if each.confidence < CONFIDENT))


def _doubting(verdicts: Verdicts, weak: Iterable[Verdict]) -> Verdicts:
    leaving = (each for each in weak if each.is_estimate and each.home not in (None, Role.SESSION))
    doubted = {each: in_doubt(each) for each in leaving}
    return verdicts.mapped(lambda each: doubted.get(each, each))
