"""The values that a statement gives: `Branch: main`, `| Port | 8080 |`, `82% coverage`."""

import re
from typing import NamedTuple

from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.wording import Wording, is_number, terms_of


class Value(NamedTuple):
    label: str
    """The same for labels that mean the same."""
    shown: str
    """The label as a message gives it."""
    terms: tuple[str, ...]
    is_singular: bool
    """A project has only one at a time, wherever it is written."""


_COVERAGE = re.compile(
    r"(\d{1,3}(?:\.\d+)?) ?% (?:test |code )?coverage|(?:coverage|커버리지)[^\d.,;()<>≥]{0,16}(\d{1,3}(?:\.\d+)?) ?%"
)
_GOAL = re.compile(r"target|goal|least|above|over|minimum|threshold|require|reach|raise|increase|목표|이상")
_LONGEST_SCALAR = 4
_MEASURED = ("tests", "coverage", "version", "phase", "sprint")


def values_in(label: str, value: str, wording: Wording) -> tuple[Value, ...]:
    labelled = _labelled(label, value) if label else None
    if labelled:
        return (labelled,)
    if "%" in value and (found := _COVERAGE.search(lower := value.lower())):
        if not _GOAL.search(lower[max(0, found.start() - 20) : found.end() + 6]):
            return (Value("coverage", "coverage", (found[1] or found[2],), is_singular=True),)
    return ()


def disagree(one: Value, other: Value) -> bool:
    numbers, other_numbers = ({term for term in value.terms if is_number(term)} for value in (one, other))
    if numbers and other_numbers:
        return not (numbers <= other_numbers or other_numbers <= numbers)
    if numbers or other_numbers:
        return False
    if max(len(one.terms), len(other.terms)) <= _LONGEST_SCALAR and one.label == "branch":
        return not (set(one.terms) <= set(other.terms) or set(other.terms) <= set(one.terms))
    return set(one.terms).isdisjoint(other.terms)


def _labelled(label: str, value: str) -> Value | None:
    plain = " ".join(word for word in label.split() if word not in lexicon.words("current"))
    meaning = lexicon.meanings("singular").get(plain)
    terms = terms_of(value[:300])
    if meaning == "status":
        terms = _standing(value)
    elif meaning in _MEASURED:
        terms = tuple(term for term in terms[:_LONGEST_SCALAR] if is_number(term))[:1]
    elif meaning == "branch":
        terms = tuple(re.findall(r"[\w./-]+", value[:300])[:1])
    is_singular = bool(meaning) or plain != label
    has_number = any(map(is_number, terms))
    is_scalar = len(terms) == 1 or (len(terms) <= _LONGEST_SCALAR and has_number)
    name = meaning or " ".join(terms_of(plain))
    if not terms or not name or label in lexicon.words("stamps") or not (is_scalar or is_singular):
        return None
    return Value(name, label, terms, is_singular)


def _standing(value: str) -> tuple[str, ...]:
    """Active, paused or done. Other words for a status overlap too much to contradict each other."""
    opening = re.split(r"[^\w ]", re.sub(r"^\W+", "", value[:60].lower()), maxsplit=1)[0].strip()
    standing = lexicon.meanings("standing").get(opening)
    return (standing,) if standing else ()
