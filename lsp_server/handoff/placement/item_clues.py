"""What one item says about itself: its label, its marks, its date, its tense and mood."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.placement.lexicon import OwnCues, fold, own_cue_in, words
from lsp_server.handoff.placement.marks import progress_of
from lsp_server.handoff.placement.moods import moods_of
from lsp_server.handoff.placement.signs import TOPIC_OF, Clue, Sign
from lsp_server.handoff.placement.titles import OWN_CUE, Clues, label_signs, signs_in
from lsp_server.handoff.placement.wording import Wording, is_placeholder, wording_in
from lsp_server.language.dates import dates_in
from lsp_server.language.ids import mentions_in
from lsp_server.markdown.items import InternedItem, Item, Kind, SectionBody, interned_items

_MARKS = {
    "done": Clue(Sign.MARKED_DONE, 1, "marked done"),
    "open": Clue(Sign.MARKED_OPEN, 1, "an open task"),
    "parked": Clue(Sign.MARKED_PARKED, 1, "marked as put off"),
    "active": Clue(Sign.MARKED_ACTIVE, 1, "marked as under way"),
    "waiting": Clue(Sign.MARKED_ACTIVE, 1, "marked as waiting"),
}
_TICKED = Clue(Sign.TICKED, 1, "marked done")
_MILESTONE = Clue(Sign.MILESTONE, 1, "the state of a milestone")
_LISTING = Clue(Sign.LISTING, 1, "a listing")
_MAXIM = Clue(Sign.INSIGHT, 0.5, "a claim in bold, then its explanation")

_OPEN_CHILD = re.compile(r"\n[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[ \]")
_COMMIT = re.compile(r"\b(?<![#-])(?=[a-f]{0,9}\d)(?=\d{0,9}[a-f])[0-9a-f]{7,10}(?![\w-])")
_BOLD_CLAIM = re.compile(r"(?:[-*+] )?\*\*(?:[^*\s]+\s+){5,30}[^*\s]*\*\*\W*\w")
_PATH = re.compile(r"\S*(?:/\S*|\.[a-z]{1,4}`?)(?:\s|$)|`")
_DOCUMENT = re.compile(r"`?[^\s`]{1,200}(?:\.md|\.log|/)(?:#[^\s`]*)?`?\.?|<?https?://\S+")
_HOME_NAMES = tuple(name.lower() for names in NAMES.values() for name in names)
_LONGEST_POINTER = 200
_LONGEST_LEAD = 24


class Reading(NamedTuple):
    label: Clues = ()
    """They qualify the heading, as a subheading would."""
    own: Clues = ()
    dated: tuple[str, date] | None = None
    """The words before the date that it opens with, which the entries of one log share, and that date."""
    is_empty: bool = False
    """A placeholder, such as "None"."""
    is_pointer: bool = False


@cached_on
def readings_of(body: SectionBody, own: OwnCues) -> tuple[Reading, ...]:
    return tuple(_reading(passage, own) for passage in interned_items(body))


@cached_on
def _reading(passage: InternedItem, own: OwnCues) -> Reading:
    item, wording = passage.item, wording_in(passage)
    if item.kind is Kind.CODE:
        return Reading(own=(_LISTING,))
    if own and (cue := own_cue_in(wording.text, own)):
        return Reading((Clue(TOPIC_OF[cue[0]], OWN_CUE, f'it holds your cue "{shortened(cue[1], 40)}"'),))
    label = _label(item, wording)
    if not item.introduces and is_placeholder(wording.value if label else wording.text):
        return Reading(label, is_empty=True)
    written = next(dates_in(wording.text), None)
    dated, text = None, wording.text
    if written and written.start <= (1 if wording.cells else _LONGEST_LEAD):
        dated = fold(text[: written.start].partition("(")[0]), written.day
        text = text[written.end :]
    clues = list(_marks(item, wording))
    # "Complete" as a tag is not also a verb.
    least_past = 1 if clues else 0
    moods = moods_of(text, has_lead=bool(wording.label or wording.cells or dated))
    clues += [mood for mood in moods if mood.sign is not Sign.DID or mood.strength >= least_past]
    if _MARKS["done"] in clues:  # a ticked task keeps the wording that it had while open
        clues = [clue for clue in clues if clue.sign is not Sign.TASK]
    is_pointer = _is_pointer(item, wording, clues)
    if written or _COMMIT.search(wording.text):
        clues.append(Clue(Sign.RECORD, 1, "with a date" if written else "with a commit"))
    elif not clues and (wording.cells or wording.label or _PATH.match(wording.text)):
        clues.append(_LISTING)
    if _BOLD_CLAIM.match(item.text) and not wording.label and all(clue.strength < 1 for clue in clues):
        clues.append(_MAXIM)
    return Reading(label, tuple(clues), dated, is_pointer=is_pointer)


def _label(item: Item, wording: Wording) -> Clues:
    if item.introduces:
        name = wording.text.rpartition("\n")[2][-100:].rstrip(":：")
        signs = signs_in(name)
    else:
        name = wording.label
        signs = label_signs(name) if name else {}
    return tuple(
        Clue(sign, strength, f'labelled "{shortened(name, 40)}"') for sign, strength in signs.items()
    )


def _marks(item: Item, wording: Wording) -> Iterator[Clue]:
    progress = progress_of(wording)
    if progress == "done" and item.children and _OPEN_CHILD.search(item.text):
        progress = "active"
    if progress == "done" and (wording.box or wording.text.startswith("~~")):
        yield _TICKED
    elif progress:
        yield _MARKS[progress]
    subject = (item.header or wording.text)[:_LONGEST_LEAD]
    if progress and not wording.box and words("milestone").opening(fold(subject)):
        yield _MILESTONE


def _is_pointer(item: Item, wording: Wording, clues: list[Clue]) -> bool:
    """`See BACKLOG.md`, `History: runs/`, `Later: B-4, B-7`: it says only where something is."""
    if len(wording.text) > _LONGEST_POINTER or wording.box:
        return False
    if wording.label and (_DOCUMENT.fullmatch(wording.value) or _is_only_ids(wording.value)):
        return True
    plain_signs = {clue.sign for clue in clues if clue.strength >= 1}
    source = item.text[: 2 * _LONGEST_POINTER].lower()
    if ("/" in source or ".md" in source) and any(name in source for name in _HOME_NAMES):
        return not plain_signs or any(clue.sign is Sign.POINTER for clue in clues)
    return plain_signs == {Sign.POINTER}


def _is_only_ids(text: str) -> bool:
    ids = mentions_in(text)
    return bool(ids) and sum(map(str.isalnum, text)) < sum(found.end - found.start for found in ids)
