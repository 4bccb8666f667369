"""What one item says: its checkbox, label, cells, ID, date and state."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.state import (
    STILL_TO_DO,
    Checkbox,
    Evidence,
    State,
    checkbox_in,
    marker_length,
    named_state,
    symbol_state,
    worded_state,
)
from lsp_server.language.dates import WrittenDate, any_date_in
from lsp_server.language.ids import mentions_in, own_id
from lsp_server.language.lexicon import words
from lsp_server.language.mood import Mood, moods_of, without_asides
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import cells_of, plain, prose
from lsp_server.markdown.items import InternedItem, Item, Kind, SectionBody, cached_by_slices, interned_items

LONGEST_LEAD = 24
"""Room for a label such as `Updated:` before the date that an item opens with."""
# The start of an item says what kind it is, and a bound keeps one huge line from costing more.
_MOST_READ = 1200
_WORDS_IN_A_STATUS_CELL = 3

_LABEL = re.compile(
    r"[^\w\[`\"“(]{0,8}(?:\[(?P<tag>[^\[\]\n]{1,24})\]:?"
    r"|(?P<name>[^\W_][^:：\n`]{0,48}?) ?(?::(?=\s|$|[^\x00-\x7f])|：))\s*"
)
_BOLD_LABEL = re.compile(r"[^\w*]{0,4}(\*\*|__)(?P<name>[^*\n]{1,40})\1 ?(?:[—–-] |\n|$)\s*")
_BEFORE_TAG = re.compile(r"[—–(\[→|]|: | - ")
_REMARK = re.compile(r"[.—–]| [-(]")
_BETWEEN_CHOICES = re.compile(r"[·,/]| \| |→")
_OPENING_WORDS = 80
_DOCUMENT = re.compile(r"`?[^\s`]{1,200}(?:\.md|\.log|/(?!\w))(?:#[^\s`]*)?`?\.?|<?https?://\S+")
_LONGEST_POINTER = 200


@dataclass(frozen=True, eq=False)
class Reading:
    """What an item says. What follows from that is each feature's own business."""

    checkbox: Checkbox | None
    label: str
    """Of `**Label:** value`, `Label: value`, `**Label** — value` or `[label] value`."""
    value: str
    """What follows the label, children included."""
    text: str
    """Label and value together, without markup."""
    cells: tuple[str, ...] = ()

    @cached_property
    def mark(self) -> tuple[State, Evidence] | None:
        """The state that a checkbox, a tag or a symbol gives it."""
        line = self.text.partition("\n")[0]
        if not self.checkbox and self.label and words("condition-label").key_of(fold(self.label)):
            return None  # "Start condition: B-1 ✅" speaks of another task
        if not self.checkbox and not self.cells and _is_legend(self.value):
            return None
        tagged = next(filter(None, map(named_state, self._tags(line))), None)
        if self.checkbox:
            # No checkbox says "dropped", and few people know one for "later" or "blocked".
            is_open = self.checkbox.state is State.OPEN
            is_refined = tagged is State.DROPPED or (is_open and tagged in STILL_TO_DO)
            return tagged if tagged and is_refined else self.checkbox.state, Evidence.CHECKBOX
        if tagged:
            return tagged, Evidence.TAG
        symbol = next(filter(None, map(symbol_state, reversed(self.cells or (without_asides(line),)))), None)
        return (symbol, Evidence.SYMBOL) if symbol else None

    @property
    def marked(self) -> State | None:
        return self.mark[0] if self.mark else None

    @cached_property
    def worded(self) -> State | None:
        """The state that its first sentence, or a short cell after the first, suggests."""
        if not self.cells:
            return worded_state(self.text)
        short = (cell for cell in reversed(self.cells[1:]) if cell.count(" ") < _WORDS_IN_A_STATUS_CELL)
        return next(filter(None, map(worded_state, short)), None)

    @property
    def state(self) -> State | None:
        is_tag_alone = self.mark and self.mark[1] is Evidence.TAG
        if is_tag_alone and self.marked in STILL_TO_DO and self.worded is State.DONE:
            return State.PARTIAL  # "Removed the export (blocked)"
        return self.marked or self.worded

    @cached_property
    def id(self) -> str | None:
        """The backlog ID that it defines: the one that it, or one of its first cells, opens with."""
        return next(filter(None, map(own_id, (self.text, *self.cells[1:3]))), None)

    @cached_property
    def date(self) -> WrittenDate | None:
        """The first date in `text`."""
        return any_date_in(self.text)

    @property
    def opening_date(self) -> WrittenDate | None:
        """A date that says when the item was written, and is not merely mentioned in it."""
        return self.date if self.date and self.date.start <= (1 if self.cells else LONGEST_LEAD) else None

    @property
    def prose(self) -> str:
        """`text` without its opening date, its code spans and its URLs."""
        dated = self.opening_date
        return prose(self.text[dated.end :] if dated else self.text)

    @cached_property
    def moods(self) -> Mapping[Mood, float]:
        return moods_of(self.prose, has_lead=bool(self.label or self.cells or self.opening_date))

    @cached_property
    def is_placeholder(self) -> bool:
        """`None`, or `Blockers: none`."""
        return bool(self.text) and is_placeholder(self.value if self.label else self.text)

    @cached_property
    def is_pointer(self) -> bool:
        """`See BACKLOG.md`, `History: runs/`, `Later: B-4, B-7`: it says only where something is."""
        if len(self.text) > _LONGEST_POINTER or self.checkbox:
            return False
        if self.label and (_DOCUMENT.fullmatch(self.value) or _is_only_ids(self.value)):
            return True
        if Mood.POINTER not in self.moods:
            return False
        plain_moods = {mood for mood, strength in self.moods.items() if strength >= 1}
        return plain_moods == {Mood.POINTER} or bool(_DOCUMENT.search(self.text))

    @property
    def field(self) -> tuple[str, str]:
        """Its label, if any, and its value. A row of two cells is a field too."""
        return (self.cells[0], self.cells[1]) if len(self.cells) == 2 else (self.label, self.value)

    def _tags(self, line: str) -> Iterator[str]:
        """The places where people write a state."""
        if self.cells:
            yield from reversed(self.cells)
            return
        if len(parts := _BEFORE_TAG.split(line)) > 1:
            if not words("condition-label").ending(fold(parts[-2])):
                yield parts[-1]
            # Before a colon it is a label, where "해결: …" gives a solution.
            if not line.startswith(":", len(parts[0])):
                yield parts[0] or parts[1].partition("]")[0].partition(")")[0]
            if len(parts) > 2 and line.endswith(")"):
                yield parts[-2]
        yield from (word for word in (line.partition(" ")[0], line.rpartition(" ")[2]) if word.isupper())
        for child in self.text.split("\n")[1:]:
            label, colon, value = child.partition(":")
            if colon and words("status-label").key_of(fold(label)):
                yield value


@cached_by_slices
def readings_of(body: SectionBody) -> tuple[Reading, ...]:
    """Read each of `body.items`, in order."""
    return tuple(map(reading_of, interned_items(body)))


@cached_on
def reading_of(interned: InternedItem) -> Reading:
    return read_item(interned.item)


def read_item(item: Item) -> Reading:
    if item.kind is Kind.CODE:
        return Reading(None, "", "", "")
    return read_row(item.text) if item.kind is Kind.ROW else read_text(item.text)


# Placement and the comparison of facts read the same lines, and share what either has derived from them.
_rows: WeakValueDictionary[str, Reading] = WeakValueDictionary()
_texts: WeakValueDictionary[str, Reading] = WeakValueDictionary()


def read_row(source: str) -> Reading:
    return _rows.get(source) or _rows.setdefault(source, _read_row(source))


def read_text(source: str) -> Reading:
    """A line or more of Markdown in NFC, with or without a list marker."""
    return _texts.get(source) or _texts.setdefault(source, _read_text(source))


def _read_row(source: str) -> Reading:
    cells = cells_of(source[:_MOST_READ])
    text = " | ".join(cells)
    return Reading(None, "", text, text, cells)


def _read_text(source: str) -> Reading:
    checkbox, source = checkbox_in(source), source[marker_length(source) : _MOST_READ]
    text = plain(source)
    if label := _LABEL.match(text):
        return Reading(checkbox, label["tag"] or label["name"], text[label.end() :], text)
    if label := _BOLD_LABEL.match(source):
        return Reading(checkbox, label["name"], plain(source[label.end() :]), text)
    return Reading(checkbox, "", text, text)


def id_defined_by(source: str) -> str | None:
    """`read_text(source).id`, for a caller that needs nothing else."""
    return own_id(source[marker_length(source) :])


def is_placeholder(text: str) -> bool:
    """`None.`, `없음`, `None - milestone complete`, or no word at all."""
    opening = text[:_OPENING_WORDS]
    first_words = fold(_REMARK.split(opening, maxsplit=1)[0])
    return bool(words("placeholder").key_of(first_words)) or not any(map(str.isalnum, opening))


def _is_legend(text: str) -> bool:
    """`READY · BLOCKED · DONE` names the states that there are."""
    parts = _BETWEEN_CHOICES.split(text[:_LONGEST_POINTER])
    return len(parts) > 2 and len({named_state(part) for part in parts} - {None}) > 2


def _is_only_ids(text: str) -> bool:
    ids = mentions_in(text)
    return bool(ids) and sum(map(str.isalnum, text)) < sum(found.end - found.start for found in ids)
