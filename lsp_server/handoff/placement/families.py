"""For a split: sections that continue one another go together."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement.choice import Verdict, estimated_verdict
from lsp_server.handoff.placement.classify import classify
from lsp_server.handoff.placement.situation import situations_of
from lsp_server.handoff.placement.weights import mean_of
from lsp_server.markdown.document import Document


@cached_on
def split_verdicts(document: Document, role: Role, options: Options) -> Sequence[tuple[Verdict, ...]]:
    """`classify`, with one estimate for each family. Where that is in doubt, only the findings leave."""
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
    return verdicts


def _families(document: Document) -> Iterable[list[int]]:
    """The indexes of a section and its plain subsections, or of a row of like steps such as phases."""
    keys: list[Hashable] = []
    families = defaultdict(list)
    for section in document.sections:
        heading, parent = heading_of(section.body), section.parent
        is_apart = heading.clear_topics or heading.is_entry or heading.state
        if heading.serial and heading.serial.kind != "entry" and not heading.date:
            keys.append((parent, heading.serial.series, heading.state))
        else:
            keys.append(keys[parent.index] if parent and parent.body.level > 1 and not is_apart else section)
        families[keys[-1]].append(section.index)
    return families.values()


def _following(own: Verdict, shared: Verdict) -> Verdict:
    stands = own.home is shared.home or (own.is_shown and (own.home is Role.SESSION or not shared.home))
    return own if stands or not own.is_estimate else shared
