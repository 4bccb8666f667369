"""What one item says about itself: its marks, its label, its tense and mood."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from lsp_server.core.memo import kept_with_owner
from lsp_server.core.text import shortened
from lsp_server.handoff.dates import dates_in
from lsp_server.handoff.items import Body, Item, Kind
from lsp_server.handoff.placement.lexicon import OwnCues, fold, own_cue_in, past_suffixes, phrases, words
from lsp_server.handoff.placement.signs import TOPIC_OF, Clue, Sign
from lsp_server.handoff.placement.titles import ACTIVE_MARK, DONE_MARK, OWN_CUE, Clues, label_signs, signs_in
from lsp_server.handoff.placement.wording import Wording, is_placeholder, prose, state_of, wordings_of

_MARKS = {
    "done": Clue(Sign.MARKED_DONE, 1, "marked done"),
    "open": Clue(Sign.MARKED_OPEN, 1, "an open task"),
    "parked": Clue(Sign.MARKED_PARKED, 1, "marked as put off"),
    "active": Clue(Sign.MARKED_ACTIVE, 1, "marked as under way"),
    "waiting": Clue(Sign.MARKED_ACTIVE, 1, "marked as waiting"),
}
_TICKED = Clue(Sign.TICKED, 1, "marked done")
_MOODS = {
    Sign.DID: "in the past tense",
    Sign.TASK: "worded as a task",
    Sign.PLAN: "worded as a plan",
    Sign.SOMEDAY: "put off until later",
    Sign.ONGOING: "still going on",
    Sign.COMMAND: "worded as always or never",
    Sign.MUST: "worded as an obligation",
    Sign.INSIGHT: "worded as a lesson",
    Sign.POINTER: "a pointer",
}
_OPEN_MARK = re.compile(r"[⬜☐🔲◻]")
_OPEN_CHILD = re.compile(r"\n\s*(?:[-*+]|\d+[.)])\s+\[ \]")
_TAGS = re.compile(r"[—–(\[→|]|: | - ")
_CLAUSE_END = re.compile(r"[.!?;:。](?:\s|$)|[—–|→]|\n\s*(?:[-*+]|\d+[.)]) ")
_ASIDE = re.compile(r"\([^()]*\)")
_COMMIT = re.compile(r"(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,10}(?![\w-])")
_LEADING_NOISE = re.compile(r"(?:(?:[a-z]{1,5} )?\d+ )+")
_PATH = re.compile(r"\S*(?:/\S*|\.[a-z]{1,4}`?)(?:\s|$)|`")
_MOST_CLAUSES = 6


class Reading(NamedTuple):
    label: Clues = ()
    """They qualify the heading, as a subheading would."""
    own: Clues = ()
    dated: tuple[str, date] | None = None
    """The date that it opens with, and the words before that, which the entries of one log share."""
    is_empty: bool = False
    """A placeholder, such as "None"."""
    is_pointer: bool = False


@kept_with_owner
def readings_of(body: Body, own: OwnCues) -> tuple[Reading, ...]:
    pairs = zip(body.items, wordings_of(body), strict=True)
    return tuple(_reading(item, wording, own) for item, wording in pairs)


def progress_of(wording: Wording) -> str | None:
    """`done`, `open`, `parked`, `active` or `waiting`, if a checkbox, a symbol or a tag says so."""
    if wording.box:
        return {" ": "open", "/": "active", "~": "active", ">": "parked", "-": "parked"}.get(
            wording.box, "done"
        )
    line = wording.text.partition("\n")[0]
    if state := next(filter(None, map(state_of, _tags(wording, line))), None):
        return state
    if line.isascii() and "~~" not in line and not wording.cells:
        return None
    marks = (("active", ACTIVE_MARK), ("open", _OPEN_MARK), ("done", DONE_MARK))
    texts = wording.cells or (_ASIDE.sub("", line),)
    return next((state for state, mark in marks if any(map(mark.search, texts))), None)


def _tags(wording: Wording, line: str) -> Iterator[str]:
    """The places where people write a state."""
    if wording.cells:
        yield from reversed(wording.cells)
        return
    if wording.label and words("condition-label").key_of(fold(wording.label)):
        return
    if len(parts := _TAGS.split(line)) > 1:
        yield from (parts[-1].rstrip(")]. "), parts[0] or parts[1].partition("]")[0])
        if len(parts) > 2 and line.endswith(")"):
            yield parts[-2]
    for word in (line.partition(" ")[0], line.rpartition(" ")[2]):
        if word.isupper():
            yield word
    for child in wording.text.split("\n")[1:]:
        label, colon, value = child.partition(":")
        if colon and words("status-label").key_of(fold(label)):
            yield value


def _reading(item: Item, wording: Wording, own: OwnCues) -> Reading:
    if item.kind is Kind.CODE:
        return Reading(own=(Clue(Sign.LISTING, 1, "a listing"),))
    if own and (cue := own_cue_in(wording.text, own)):
        return Reading(
            label=(Clue(TOPIC_OF[cue[0]], OWN_CUE, f'it holds your cue "{shortened(cue[1], 40)}"'),)
        )
    if item.introduces:
        signs = signs_in(wording.text.rpartition("\n")[2][-100:])
    else:
        signs = label_signs(wording.label) if wording.label else {}
    name = shortened(wording.label or wording.text.rstrip(":："), 40) if signs else ""
    label = tuple(Clue(sign, strength, f'labelled "{name}"') for sign, strength in signs.items())
    if not item.introduces and is_placeholder(wording.value if signs else wording.text):
        return Reading(label, is_empty=True)
    written = next(dates_in(wording.text), None)
    dated = None
    if written and written.start <= (1 if wording.cells else 24):
        dated = fold(wording.text[: written.start]), written.day
    clues = [*_marks(item, wording), *_moods(wording, written.end if dated and written else 0)]
    if written or _COMMIT.search(wording.text):
        clues.append(Clue(Sign.RECORD, 1, "with a date" if written else "with a commit"))
    elif not clues and (wording.cells or wording.label or _PATH.match(wording.text)):
        clues.append(Clue(Sign.LISTING, 1, "a listing"))
    points = len(wording.text) < 200 and any(c.sign is Sign.POINTER and c.strength >= 1 for c in clues)
    is_pointer = points and not wording.box and not any(c.sign in (Sign.DID, Sign.MARKED_DONE) for c in clues)
    return Reading(label, tuple(clues), dated, is_pointer=is_pointer)


def _marks(item: Item, wording: Wording) -> Iterator[Clue]:
    progress = progress_of(wording)
    if progress == "done" and item.children and _OPEN_CHILD.search(item.text):
        progress = "active"
    if progress == "done" and (wording.box or wording.text.startswith("~~")):
        yield _TICKED
    elif progress:
        yield _MARKS[progress]


def _moods(wording: Wording, after_date: int) -> Iterator[Clue]:
    text = prose(wording.text[after_date:])
    clauses = [*filter(None, map(fold, _CLAUSE_END.split(_ASIDE.sub(" ", text))))][:_MOST_CLAUSES]
    strengths: dict[Sign, float] = {}
    # A label or a short lead-in only names the subject; the clause after it is as telling as a first one.
    leading = 2 if wording.label or wording.cells or after_date else 1
    for index, clause in enumerate(clauses):
        for sign, strength in _clause_moods(clause):
            if index >= leading:
                strength = strengths.get(sign, 0) + strength * (0.5 if sign is Sign.DID else 0.3)
            strengths[sign] = min(max(strengths.get(sign, 0), strength), 1.2)
    hinted: dict[Sign, float] = {}
    for match in phrases("phrases").within(fold(text)):
        if match.cue.key != "none":
            sign = Sign(match.cue.key)
            hinted[sign] = min(hinted.get(sign, 0.25) + 0.3, 1)
    for sign in {**strengths, **hinted}:
        yield Clue(sign, max(strengths.get(sign, 0), hinted.get(sign, 0)), _MOODS[sign])


def _clause_moods(clause: str) -> Iterator[tuple[Sign, float]]:
    if (noise := _LEADING_NOISE.match(clause)) and not phrases("openings").opening(clause):
        clause = clause[noise.end() :]
    first, _, rest = clause.partition(" ")
    if opening := phrases("openings").opening(clause):
        if opening.cue.key != "none" and (rest or not first.isascii()):
            yield Sign(opening.cue.key), 1
    elif first.endswith(past_suffixes()) and rest:
        yield Sign.DID, 1.2 if words("article").opening(rest) else 1
    if ending := phrases("endings").ending(clause):
        if ending.cue.key != "none":
            yield Sign(ending.cue.key), 0.7 if ending.cue.is_weak else 1.2
    elif clause.endswith(past_suffixes()):
        yield Sign.DID, 0.6
