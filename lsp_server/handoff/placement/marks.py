"""Whether an item is marked as done, open, put off or under way."""

import re
from collections.abc import Iterator

from lsp_server.handoff.placement.lexicon import fold, phrases, words
from lsp_server.handoff.placement.wording import Wording, without_asides

DONE_MARK = re.compile(r"[✅✔✓☑]|\[[xX]\]|^\W{0,8}~~")
ACTIVE_MARK = re.compile(r"[🚧🔄⏳🔨🏗]")

_SYMBOLS = (("active", ACTIVE_MARK), ("open", re.compile(r"[⬜☐🔲◻]")), ("done", DONE_MARK))
_BOXES = {" ": "open", "/": "active", "~": "active", ">": "parked", "-": "parked"}
_BEFORE_TAG = re.compile(r"[—–(\[→|]|: | - ")
_REMARK = re.compile(r"[.,;:—–(\n]| - |\s\d")


def progress_of(wording: Wording) -> str | None:
    """`done`, `open`, `parked`, `active` or `waiting`, if a checkbox, a symbol or a tag says so."""
    line = wording.text.partition("\n")[0]
    if wording.box:
        is_parked = wording.box == " " and "parked" in map(state_of, _tags(wording, line))
        return "parked" if is_parked else _BOXES.get(wording.box, "done")
    if wording.label and words("condition-label").key_of(fold(wording.label)):
        return None  # "Start condition: B-1 ✅" speaks of another task
    if state := next(filter(None, map(state_of, _tags(wording, line))), None):
        return state
    if line.isascii() and "~~" not in line and not wording.cells:
        return None
    texts = wording.cells or (without_asides(line),)
    return next((state for state, mark in _SYMBOLS if any(map(mark.search, texts))), None)


def state_of(text: str) -> str | None:
    """The progress that the text names, if it says just that before any remark."""
    return phrases("states").key_of(fold(_REMARK.split(text[:200].lstrip("( "), maxsplit=1)[0]))


def _tags(wording: Wording, line: str) -> Iterator[str]:
    """The places where people write a state."""
    if wording.cells:
        yield from reversed(wording.cells)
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
    for child in wording.text.split("\n")[1:]:
        label, colon, value = child.partition(":")
        if colon and words("status-label").key_of(fold(label)):
            yield value
