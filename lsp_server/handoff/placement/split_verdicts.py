"""What an unedited split does with each item. It goes further than the findings, but tears less."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.model.topics import DEPENDENT_TOPICS, Topic
from lsp_server.handoff.placement.choice import CERTAIN, CONFIDENT, Verdict, estimated_verdict, in_doubt
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.situation import Situation, situations_of
from lsp_server.handoff.placement.weights import mean_of
from lsp_server.handoff.placement.wholes import is_medley
from lsp_server.markdown.document import Document, Section

# A file with more current state than this is one brief for a task, and needs its commands and notes.
_MOSTLY_CURRENT = 0.4


@cached_on
def split_verdicts(document: Document, role: Role, options: Options) -> Sequence[tuple[Verdict, ...]]:
    """`classify`, with one estimate for each family of sections, and doubt where a mistake costs most."""
    verdicts = list(classify(document, role, options))
    if role is not Role.SESSION:
        return verdicts
    situations = situations_of(document, options.today)
    for family in _families(document):
        members = [index for index in family if any(each.is_estimate for each in verdicts[index])]
        if len(members) > 1:
            mean = mean_of(each.chances for index in members for each in verdicts[index])
            shared = estimated_verdict(mean, situations[family[0]], "like the sections around it")
            for index in members:
                verdicts[index] = tuple(_following(each, shared) for each in verdicts[index])
    current = [each.current_chance for own in verdicts for each in own]
    is_brief = sum(current) > _MOSTLY_CURRENT * len(current)
    has_next = any(each.topic is Topic.NEXT and each.age is not Age.OLDER for each in situations)
    for section, situation in zip(document.sections, situations, strict=True):
        own = verdicts[section.index]
        doubted = {
            each: in_doubt(each)
            for each in set(own)
            if each.is_estimate
            and each.home not in (None, role)
            and each.confidence < _bar(each.home, section, situation, is_brief, has_next)
        }
        verdicts[section.index] = tuple(map(doubted.get, own, own))
    return verdicts


def _bar(home: Role | None, section: Section, situation: Situation, is_brief: bool, has_next: bool) -> float:
    """The confidence from which an estimate is acted on."""
    if home is Role.RULES:
        return CERTAIN  # every run loads it, and many a "do not" holds only for one task
    if home is Role.BACKLOG and (not has_next or Topic.NEXT in situation.within):
        return CERTAIN  # it may be all that says what comes next
    if home is Role.INBOX:
        return CERTAIN if is_brief or situation.age is Age.NEWEST else CONFIDENT
    return CONFIDENT if is_medley(section.body, situation.topic) else 0


def _families(document: Document) -> Iterable[list[int]]:
    """The indexes of a section and its plain subsections, or of a row of like steps such as phases."""
    keys: list[Hashable] = []
    families = defaultdict(list)
    for section in document.sections:
        heading, parent = heading_of(section.body), section.parent
        is_apart = heading.clear_topics - DEPENDENT_TOPICS or heading.is_entry
        if heading.serial and heading.serial.kind != "entry" and not heading.date:
            keys.append((parent, heading.serial.series, heading.state))
        else:
            keys.append(keys[parent.index] if parent and parent.body.level > 1 and not is_apart else section)
        families[keys[-1]].append(section.index)
    return families.values()


def _following(own: Verdict, shared: Verdict) -> Verdict:
    is_sure = own.confidence >= (CONFIDENT if own.home is Role.SESSION else CERTAIN)
    stands = is_sure and (own.home is Role.SESSION or not shared.home)
    return own if stands or not own.is_estimate else shared
