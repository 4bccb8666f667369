"""The values that a statement gives: `Branch: main`, `| Port | 8080 |`, `82% coverage`, `104 tools`."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import listed, pattern, phrases
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import is_number, stems, terms_of


class Scope(IntEnum):
    PROJECT = 0
    """A project has only one at a time: its branch, its coverage."""
    SUBJECT = 1
    """Each thing has its own: a port, a priority."""
    SENTENCE = 2
    """A count. Only the words around it tell what was counted."""


class Value(NamedTuple):
    label: str
    """The same for labels that mean the same."""
    terms: tuple[str, ...]
    scope: Scope


_PERCENT = r"(\d{1,3}(?:\.\d+)?) ?%"
_COVERAGE = re.compile(
    rf"{_PERCENT} (?:test |code |line )?coverage|(?:coverage|커버리지)[^\d.,;()<>≥]{{0,16}}{_PERCENT}"
)
_NUMBER = r"(?<![\w.,:#/+>≥-])(?:\d{2,6}/)?(\d{1,3}(?:,\d{3})+|\d{2,6})\+?"
_COUNT = re.compile(
    rf"{_NUMBER} ([a-z]{{2,20}} )?([a-z]{{3,20}}s)\b|(?<!\w)([가-힣]{{2,10}}) {_NUMBER} ?[개건]"
)
_LONGEST_SCALAR = 4
_MEASURED = ("tests", "coverage", "version", "phase", "sprint")


def values_in(label: str, value: str) -> tuple[Value, ...]:
    """`label` is in lower case, and empty if the statement has none."""
    labelled = _labelled(label, value) if label else None
    return (labelled,) if labelled else tuple(_in_prose(f"{label} {value[:300].lower()}"))


def quantity_of(label: str) -> str | None:
    """`branch`, `tests` and so on, if the label names something that a project has only one of."""
    return phrases("quantities").key_of(fold(label))


def field_label(title: str) -> str:
    """The title as a label, if it names the mission or the gate. Otherwise nothing."""
    label = " ".join(re.findall(r"[^\W\d]+", title[:60].lower()))
    return label if quantity_of(_without_current(label)) in ("mission", "gate") else ""


def disagree(one: Value, other: Value) -> bool:
    numbers, other_numbers = ({term for term in value.terms if is_number(term)} for value in (one, other))
    if one.scope is Scope.SENTENCE or other.scope is Scope.SENTENCE:
        # A total drifts. A count that is far smaller is that of a part.
        counts = [int(value.terms[0]) for value in (one, other) if value.terms[0].isdecimal()]
        return len(counts) == 2 and min(counts) < max(counts) < 2 * min(counts)
    if numbers or other_numbers:
        return not (numbers <= other_numbers or other_numbers <= numbers)
    return set(one.terms).isdisjoint(other.terms)


def _without_current(label: str) -> str:
    return " ".join(word for word in label.split() if word not in listed("current"))


def _labelled(label: str, value: str) -> Value | None:
    plain = _without_current(label)
    meaning = quantity_of(plain)
    terms = terms_of(value[:300])
    if not terms and pattern("set-dates").search(label) and (day := date_in(value[:60])):
        terms = (day.strftime("%Y%m%d"),)
    elif meaning == "status":
        terms = _standing(value)
    elif meaning in _MEASURED:
        terms = tuple(term for term in terms[:_LONGEST_SCALAR] if is_number(term))[:1]
    elif meaning == "branch":
        terms = tuple(re.findall(r"\w[\w./-]*\w", value[:300], re.ASCII)[:1])
    scope = Scope.PROJECT if meaning or plain != label else Scope.SUBJECT
    is_scalar = len(terms) == 1 or (len(terms) <= _LONGEST_SCALAR and any(map(is_number, terms)))
    name = meaning or " ".join(terms_of(plain))
    if not terms or not name or label in listed("aside-label") or not (is_scalar or scope is Scope.PROJECT):
        return None
    return Value(name, terms, scope)


def _in_prose(text: str) -> Iterator[Value]:
    for found in _COVERAGE.finditer(text) if "%" in text else ():
        if _is_a_state(text, found):
            yield Value("coverage", (found[1] or found[2],), Scope.PROJECT)
    for found in _COUNT.finditer(text):
        first, noun = (found[2] or "").strip(), found[3] or found[4]
        noun = first if first.endswith("s") and terms_of(first) else noun
        counted = terms_of(noun)
        if counted and counted[0] not in stems("units") and _is_a_state(text, found):
            name = quantity_of(noun) or f"{counted[0]} count"
            yield Value(name, ((found[1] or found[5]).replace(",", ""),), Scope.SENTENCE)


def _is_a_state(text: str, figure: re.Match[str]) -> bool:
    """Whether a figure is how things stand, rather than a goal or an increase."""
    return not pattern("not-a-state").search(text[max(0, figure.start() - 20) : figure.end() + 8])


def _standing(value: str) -> tuple[str, ...]:
    """Active, paused or done. Other words for a status overlap too much to contradict each other."""
    opening = re.split(r"[^\w ]", re.sub(r"^\W+", "", value[:60].lower()), maxsplit=1)[0].strip()
    standing = phrases("workspace").key_of(fold(opening))
    return (standing,) if standing else ()
