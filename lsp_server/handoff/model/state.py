"""How far a piece of work has come, as a checkbox, a symbol, a tag or a sentence says it."""

import re
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from lsp_server.core.data import bundled
from lsp_server.language.lexicon import listed, pattern, phrases
from lsp_server.language.mood import past_suffixes
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import stem, stems


class State(StrEnum):
    """The values are the keys of `data/marks.toml`, and of `states` in a language's file."""

    OPEN = auto()
    ACTIVE = auto()
    WAITING = auto()
    PARKED = auto()
    PARTIAL = auto()
    """Partly done, or said to be both open and done."""
    DONE = auto()
    DROPPED = auto()


STILL_TO_DO = frozenset({State.OPEN, State.ACTIVE, State.WAITING, State.PARKED})
CLOSED = frozenset({State.DONE, State.DROPPED})


class Evidence(Enum):
    """Where a state was read from, surest first."""

    CHECKBOX = auto()
    TAG = auto()
    """A status cell or field, or a word that is set off: `(done)`, `— blocked`."""
    SYMBOL = auto()
    WORDING = auto()


class Checkbox(NamedTuple):
    state: State
    start: int
    end: int
    """Of what stands between its brackets."""


_BOXES = {box: State(state) for state, boxes in bundled("marks")["checkboxes"].items() for box in boxes}
_SYMBOLS = {
    symbol: State(state) for state, symbols in bundled("marks")["symbols"].items() for symbol in symbols
}
_SYMBOL = re.compile("|".join(_SYMBOLS))
_STRUCK = re.compile(r"\W{0,8}~~")
_MARKER = re.compile(
    r"(?P<bullet>[\s>]*(?:(?:[-*+•]|\d{1,9}[.)])(?:\s+|$))?)"
    rf"(?:\[(?P<box>{'|'.join(map(re.escape, _BOXES))})\](?!\()\s*)?",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[.,;:—–(\n]| - |\s\d")
_CLAUSE_END = re.compile(r"[.;。](?:\s|$)")
_CODE = re.compile(r"`[^`\n]*`")
_FIRST_WORD = re.compile(r"[\W\d]*([a-z]+)(?![\w-])")
_NEXT_WORD = re.compile(r" +([a-z]+)")
_LONGEST_CLAUSE = 160
_NEGATION_REACH = 6


def checkbox_in(source: str) -> Checkbox | None:
    """The checkbox that an item opens with, after its bullet or number."""
    marker = _marker(source)
    return Checkbox(_BOXES[marker["box"].lower()], *marker.span("box")) if marker["box"] else None


def bullet_length(source: str) -> int:
    """The length of the indentation, the quote marks and the bullet or number."""
    return _marker(source).end("bullet")


def marker_length(source: str) -> int:
    """Likewise, with the checkbox."""
    return _marker(source).end()


def symbol_state(text: str) -> State | None:
    """What the symbols in a line say, or its being struck through."""
    found = set() if text.isascii() else {_SYMBOLS[symbol] for symbol in _SYMBOL.findall(text)}
    if "~~" in text and _STRUCK.match(text):
        found.add(State.DONE)
    if State.DONE in found:
        return State.PARTIAL if len(found) > 1 else State.DONE
    return min(found, default=None)


def named_state(text: str) -> State | None:
    """The state that the text names, if it says just that before any remark."""
    key = phrases("states").key_of(fold(_REMARK.split(text[:200].lstrip("( "), maxsplit=1)[0]))
    return State(key) if key else None


def worded_state(text: str) -> State | None:
    """What the first sentence says: open, done or partial. `text` is without its marker."""
    clause = _CLAUSE_END.split(_CODE.sub(" ", text[:_LONGEST_CLAUSE].lower()), maxsplit=1)[0]
    rest, is_open = pattern("open-word").subn(" ", clause)
    is_labelled = ":" in clause and clause.partition(":")[0].strip("*_ ") in listed("open-label")
    first = first_word(rest)
    if first in listed("order-or-report"):
        rest = rest.replace(first, "", 1)
    is_done = (
        any(_is_predicate(rest, found) for found in pattern("done-word").finditer(rest))
        or first in listed("past-opening")
        or _is_perfect(rest)
        or (first.endswith(past_suffixes()) and first not in listed("not-past"))
        or rest.rstrip("*_ ").endswith(tuple(listed("past-ending")))
    )
    if is_done:
        is_qualified = is_open or is_labelled or pattern("hedges").search(rest) or _is_negated(rest)
        return State.PARTIAL if is_qualified else State.DONE
    is_under_way = first.endswith("ing") and stem(first) in stems("doing")
    return State.OPEN if is_open or is_labelled or is_under_way else None


def is_reported(text: str) -> bool:
    """Whether it says outright that work is done, and is not merely in the past tense."""
    clause = _CLAUSE_END.split(_CODE.sub(" ", text[:_LONGEST_CLAUSE].lower()), maxsplit=1)[0]
    title, said = _REMARK.split(clause, maxsplit=1)[0].split(), clause.split()
    ends = " ".join(said[:1] + title[-1:] + said[-1:])
    return bool(pattern("done-word").search(ends)) or _is_perfect(clause)


def first_word(lower: str) -> str:
    opening = _FIRST_WORD.match(lower)
    return opening[1] if opening else ""


def _marker(source: str) -> re.Match[str]:
    marker = _MARKER.match(source)
    assert marker, "every part of the pattern is optional"
    return marker


def _is_predicate(clause: str, word: re.Match[str]) -> bool:
    """In `prune merged branches` nothing is reported as merged."""
    following = _NEXT_WORD.match(clause, word.end())
    if not following or not word.group().isascii() or following[1] in listed("stop"):
        return True
    before = clause[: word.start()].split()
    return not before or not before[-1].isalpha() or before[-1] in listed("stop") - listed("determiner")


def _is_perfect(clause: str) -> bool:
    """`The file has been renamed`."""
    found = pattern("perfect").search(clause)
    verb = first_word(clause[found.end() :]) if found else ""
    return verb.endswith(past_suffixes()) and verb not in listed("not-past")


def _is_negated(clause: str) -> bool:
    return not listed("negations").isdisjoint(re.findall(r"\w+", clause)[:_NEGATION_REACH])
