"""What one item says about itself: its label, its marks, its date, its tense and mood."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_server.core.memo import cached_on
from lsp_server.core.text import shortened
from lsp_server.handoff.homes.names import NAMES
from lsp_server.handoff.model.item import Reading, is_placeholder, reading_of
from lsp_server.handoff.model.options import OwnCues, own_cue_in
from lsp_server.handoff.model.state import CLOSED, State
from lsp_server.handoff.placement.signs import CATEGORY_OF, Clue, Sign
from lsp_server.handoff.placement.titles import OWN_CUE, Clues, label_signs, signs_in
from lsp_server.language.dates import Precision
from lsp_server.language.ids import mentions_in
from lsp_server.language.lexicon import words
from lsp_server.language.mood import Mood, moods_of
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import prose
from lsp_server.markdown.items import InternedItem, Item, Kind, SectionBody, interned_items

_MARKS = {
    "done": Clue(Sign.MARKED_DONE, 1, "marked done"),
    "dropped": Clue(Sign.MARKED_DONE, 1, "marked as dropped"),
    "partial": Clue(Sign.MARKED_ACTIVE, 1, "marked as under way"),
    "open": Clue(Sign.MARKED_OPEN, 1, "an open task"),
    "parked": Clue(Sign.MARKED_PARKED, 1, "marked as put off"),
    "active": Clue(Sign.MARKED_ACTIVE, 1, "marked as under way"),
    "waiting": Clue(Sign.MARKED_ACTIVE, 1, "marked as waiting"),
}
_WHY = {
    Mood.DID: "in the past tense",
    Mood.DEED: "worded as a change",
    Mood.TASK: "worded as a task",
    Mood.PLAN: "worded as a plan",
    Mood.SOMEDAY: "put off until later",
    Mood.ONGOING: "still going on",
    Mood.COMMAND: "worded as always or never",
    Mood.MUST: "worded as an obligation",
    Mood.INSIGHT: "worded as a lesson",
    Mood.STATUS: "about the workspace as a whole",
    Mood.POINTER: "a pointer",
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


class ItemClues(NamedTuple):
    label: Clues = ()
    """They qualify the heading, as a subheading would."""
    own: Clues = ()
    is_empty: bool = False
    """A placeholder, such as "None"."""
    is_pointer: bool = False


@cached_on
def item_clues_of(body: SectionBody, own: OwnCues) -> tuple[ItemClues, ...]:
    return tuple(_reading(passage, own) for passage in interned_items(body))


@cached_on
def _reading(passage: InternedItem, own: OwnCues) -> ItemClues:
    item, wording = passage.item, reading_of(passage)
    if item.kind is Kind.CODE:
        return ItemClues(own=(_LISTING,))
    if own and (cue := own_cue_in(wording.text, own)):
        return ItemClues(
            (Clue(CATEGORY_OF[cue[0]], OWN_CUE, f'it holds your cue "{shortened(cue[1], 40)}"'),)
        )
    label = _label(item, wording)
    if not item.introduces and is_placeholder(wording.value if label else wording.text):
        return ItemClues(label, is_empty=True)
    written, dated = wording.date, wording.opening_date
    written = written if written and written.precision is Precision.FULL else dated
    text = wording.text[dated.end :] if dated else wording.text
    clues = list(_marks(item, wording))
    # "Complete" as a tag is not also a verb.
    least_past = 1 if clues else 0
    strengths = moods_of(prose(text), has_lead=bool(wording.label or wording.cells or dated))
    moods = (Clue(Sign(mood), strength, _WHY[mood]) for mood, strength in strengths.items())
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
    return ItemClues(label, tuple(clues), is_pointer=is_pointer)


def _label(item: Item, wording: Reading) -> Clues:
    if item.introduces:
        name = wording.text.rpartition("\n")[2][-100:].rstrip(":：")
        signs = signs_in(name)
    else:
        name = wording.label
        signs = label_signs(name) if name else {}
    return tuple(
        Clue(sign, strength, f'labelled "{shortened(name, 40)}"') for sign, strength in signs.items()
    )


def _marks(item: Item, wording: Reading) -> Iterator[Clue]:
    progress = wording.marked
    if progress == "done" and item.children and _OPEN_CHILD.search(item.text):
        progress = State.ACTIVE
    if progress in CLOSED and (wording.checkbox or wording.text.startswith("~~")):
        yield _TICKED
    elif progress:
        yield _MARKS[progress]
    subject = (item.header or wording.text)[:_LONGEST_LEAD]
    if progress and not wording.checkbox and words("milestone").opening(fold(subject)):
        yield _MILESTONE


def _is_pointer(item: Item, wording: Reading, clues: list[Clue]) -> bool:
    """`See BACKLOG.md`, `History: runs/`, `Later: B-4, B-7`: it says only where something is."""
    if len(wording.text) > _LONGEST_POINTER or wording.checkbox:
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
