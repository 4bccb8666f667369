"""What a status file says of the workspace as a whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.labels import labelled_in, labelled_lines, one_line
from lsp_server.handoff.model.outline import title_index
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import Document
from lsp_server.markdown.items import SectionBody

_REMARK = re.compile(r"[.,;(—–\n]| - ")


class Status(NamedTuple):
    state: str | None
    """`active`, `paused` or `done`."""
    text: str
    label: str = ""
    line: int = 0


def status_of(document: Document) -> Status | None:
    """The first statement that names a state, or else the first that is labelled as the status."""
    said = list(_statements(document))
    return next((status for status in said if status.state), said[0] if said else None)


def _statements(document: Document) -> Iterator[Status]:
    matter = labelled_lines(document.front_matter.split("\n"))
    yield from (_status(value, label, line) for label, value, line in matter if _is_status(label))
    title = title_index(document)
    general = {None, title}
    for section in document.sections:
        is_top = section.index == title or not section.body.title
        # Under the heading of a feature, "Status: done" speaks of that feature.
        if is_top or ((section.parent and section.parent.index) in general and _is_general(section.body)):
            general.add(section.index)
            stated = _stated_in(section.body, is_top)
            yield from (status._replace(line=section.first + status.line) for status in stated)


@cached_on
def _is_general(body: SectionBody) -> bool:
    label = fold(heading_of(body).label.partition("(")[0])
    return any(words(name).key_of(label) for name in ("status-label", "position-label", "overview-label"))


@cached_on
def _stated_in(body: SectionBody, is_top: bool) -> tuple[Status, ...]:
    label, inline = heading_of(body).label, heading_of(body).value
    is_titled = _is_status(label) and not is_top
    said = (
        [_status(inline, label, 0)]
        if inline and (is_titled or phrases("workspace").key_of(fold(inline)))
        else []
    )
    said += [
        _status(value, name, line) for name, value, line in labelled_in(body) if value and _is_status(name)
    ]
    for item, wording in zip(body.items[:3], readings_of(body), strict=False):
        is_bare = not wording.label or phrases("workspace").key_of(fold(wording.label))
        status = _status(wording.text, "", item.first)
        if (
            is_bare
            and wording.text
            and not wording.cells
            and not wording.checkbox
            and (status.state or is_titled)
        ):
            said.append(status)
    return tuple(said)


def _is_status(label: str) -> bool:
    return bool(words("status-label").key_of(fold(label.partition("(")[0])))


def _status(text: str, label: str, line: int) -> Status:
    """A state counts where it opens the first sentence, or where that sentence is about the workspace."""
    sentence = fold(_REMARK.split(text[:160].lstrip("( "), maxsplit=1)[0])
    found = phrases("workspace").opening(sentence)
    if not found and (sentence.count(" ") < 2 or any(words("workspace").within(sentence))):
        found = next(phrases("workspace").within(sentence), None)
    return Status(found.cue.key if found else None, one_line(text), label, line)
