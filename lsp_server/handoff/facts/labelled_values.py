"""The values that a statement gives: `Branch: main`, `| Version | 1.4 |`, `523 tests pass`."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from lsp_server.handoff.facts.task_ids import task_mentions
from lsp_server.handoff.model.topics import Topic, topics_of_label
from lsp_server.language.dates import date_in
from lsp_server.language.lexicon import listed, pattern, phrases
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import is_number, stems, terms_of


class Scope(Enum):
    PROJECT = auto()
    """A project has only one at a time: its branch, its coverage."""
    SETTING = auto()
    """The version or port of something that the label names, or a deadline."""
    LIST = auto()
    """Whatever a label calls the latest. A list has only one such line, unless it has grown into a log."""
    FILE = auto()
    """Each file has its own, such as its last activity, which its front matter may repeat."""


class Value(NamedTuple):
    label: str
    """The same for labels that mean the same. For a project's own, a key of `quantities`."""
    terms: tuple[str, ...]
    scope: Scope
    is_total: bool = False
    """A count of tests that is said to be of all of them."""


GROWING = ("tests", "version")
"""These seldom fall, so a report of a higher one outdates a lower one, whenever it was written."""

_MOST_READ = 300
_LONGEST_LABEL = 60
_MOST_DRIFT = 2
"""A count that is smaller than another by this factor is a part's, not an older total."""
_ROUNDING = 1
"""Percentages that are no further apart may be one figure."""
# How far from a figure a word such as "target" is still about it, in characters.
_REACH_BEFORE, _REACH_AFTER = 20, 8

_PERCENT = r"(\d{1,3}(?:\.\d+)?) ?%"
_COVERAGE = re.compile(
    rf"{_PERCENT} (?:test |code |line )?coverage|(?:coverage|커버리지)[^\d.,;()<>≥]{{0,16}}{_PERCENT}"
)
_AMOUNT = r"\d{1,3}(?:,\d{3})+|\d{2,6}"
_NUMBER = rf"(?<![\w.,:#/+>≥-])((?:{_AMOUNT})(?: ?/ ?(?:{_AMOUNT}))?)(?![\d%+]|[.,-]\d)"
_FIGURE = re.compile(_NUMBER)
_COUNT = re.compile(
    rf"{_NUMBER} ([a-z]{{2,20}} )?([a-z]{{3,20}}s|passed|passing)\b"
    rf"|(?<!\w)([가-힣]{{2,10}}) {_NUMBER} ?[개건]"
)
_OTHER_TESTS = re.compile(r"(\d{1,5})개? (\w+)")
_PASS_RATE = re.compile(r"[^\d(]{0,20}\(\d\d(?:\.\d+)? ?%(?! coverage)")
_SHARE = re.compile(rf"\W*(?:{_PERCENT}|(\d{{1,3}})$)")
_BRANCH = re.compile(r"\W*(\w[\w./-]*\w)(?:`|\W*$| ?[(@—–,])", re.ASCII)
_VERSION = re.compile(r"\W*v?(\d+(?:\.\d+)*)(?![\w+]|\.\w)")
_RELEASE = re.compile(r"(?<![\w.@/-])(?:v(?=\d+\.\d)|(?=\d+\.\d+\.\d))(\d+(?:\.\d+){1,2})(?![a-z\d+-]|\.\w)")
_VERSION_ASIDE = re.compile(r"\(v(\d+\.\d+\.\d+)\)")
_STAGES = re.compile(r"\W*(?:([a-z]+) )?0*(\d{1,3}(?:\.\d+)?(?: ?[+&,] ?\d{1,3})*)(?![\d/]|[.–-]\d)")
_CLAUSE_BREAK = re.compile(r"[.;,|](?:\s|$)|[·\n(]| [—–-] ")
_DIGITS = re.compile(r"\d\d")


def values_in(label: str, value: str) -> tuple[Value, ...]:
    """`label` is in lower case, and empty if the statement has none."""
    value = value[:_MOST_READ]
    found = tuple(_labelled(label, value)) if label and label not in listed("aside-label") else ()
    if _RELEASE.search(value):
        found += tuple(_current_version(value.lower()))
    return (*found, *_in_prose(label, value.lower())) if _DIGITS.search(value) else found


def release_in(text: str) -> Value | None:
    """The version that a clause calls released, and says nothing else of: `Tagged v0.7.0`, `v1.2 shipped`."""
    lower = text[:_MOST_READ].lower()
    for found in _RELEASE.finditer(lower):
        before = lower[: found.start()].rpartition(". ")[2]
        clause = f"{before} {_CLAUSE_BREAK.split(lower[found.end() :], maxsplit=1)[0].partition(':')[0]}"
        # Any other word may name another package: `parser: released v2.0`.
        is_ours = _is_general(pattern("released").sub("", clause))
        is_doubtful = pattern("hedges", "negations", "open-label").search(clause)
        if pattern("released").search(clause) and is_ours and not is_doubtful:
            return Value("version", (found[1],), Scope.PROJECT)
    return None


def version_reached(title: str) -> Value | None:
    """Of a finished part of a roadmap: `Phase 5: Charts (v0.6.0)`."""
    found = _VERSION_ASIDE.search(title)
    return Value("version", (found[1],), Scope.PROJECT) if found else None


def values_in_row(cells: Sequence[str]) -> tuple[Value, ...]:
    """`| Tests | 523 | ✅ |`. Figures in several cells compare two times, or two parts."""
    figures = [cell for cell in cells[1:] if _DIGITS.search(cell)]
    label = cells[0].lower().strip("` ")
    return values_in(label, figures[0]) if len(figures) == 1 and _quantity(label) in GROWING else ()


def field_label(title: str) -> str:
    """The title as a label, if it names the mission or the gate. Otherwise nothing."""
    label = " ".join(re.findall(r"[^\W\d]+", title[:_LONGEST_LABEL].lower()))
    return label if _quantity(_without_current(label)) in ("mission", "gate") else ""


def names_position(label: str) -> bool:
    """Whether the label says where in its plan a project stands."""
    return _quantity(_without_current(label)) in ("phase", "milestone", "sprint", "focus", "mission")


def is_called_current(label: str) -> bool:
    return _without_current(label) != label


def disagree(one: Value, other: Value) -> bool:
    if one.label == "tests":
        least, most = sorted(int(value.terms[-1]) for value in (one, other))
        are_of_one_thing = most < _MOST_DRIFT * least or (one.is_total and other.is_total)
        return are_of_one_thing and set(one.terms).isdisjoint(other.terms)  # `489/491` agrees with either
    if one.label.startswith(("version", "milestone", "setting ")):  # 1.4 may be short for 1.4.2
        return any(mine != theirs for mine, theirs in zip(magnitude(one), magnitude(other), strict=False))
    if one.label in ("coverage", "progress"):
        return abs(float(one.terms[0]) - float(other.terms[0])) > _ROUNDING
    numbers, other_numbers = ({term for term in value.terms if is_number(term)} for value in (one, other))
    if numbers or other_numbers:
        return not (numbers <= other_numbers or other_numbers <= numbers)
    return set(one.terms).isdisjoint(other.terms)


def magnitude(value: Value) -> tuple[int, ...]:
    """Of a count or a version."""
    return tuple(map(int, value.terms[-1].split(".")))


def _quantity(label: str) -> str | None:
    """`branch`, `tests` and so on, if the label names something that a project has only one of."""
    return phrases("quantities").key_of(fold(label))


def _without_current(label: str) -> str:
    return " ".join(word for word in label.split() if word not in listed("current"))


def _labelled(label: str, value: str) -> Iterator[Value]:
    plain = _without_current(label)
    if quantity := _quantity(plain):
        if terms := _terms_of_quantity(quantity, value):
            yield Value(quantity, terms, Scope.PROJECT, bool(pattern("total").search(label)))
        yield from _stage(quantity, value.lower())
        return
    name = " ".join(terms_of(plain))
    if not name:
        return
    is_stamp, day = not {Topic.STAMP, Topic.NOW}.isdisjoint(topics_of_label(label)), date_in(value)
    if is_stamp and day:
        yield Value(f"day of {name}", (day.isoformat(),), Scope.FILE)
    elif is_stamp and (tasks := task_mentions(value)):
        yield Value(f"task of {name}", tuple(each.id.name for each in tasks), Scope.FILE)
    elif day and pattern("set-dates").search(label):
        yield Value(f"date of {name}", (day.strftime("%Y%m%d"),), Scope.SETTING)
    elif plain.partition(" ")[2].endswith(tuple(listed("settings"))) and (
        number := _VERSION.fullmatch(value.rstrip("`*. "))
    ):
        yield Value(f"setting {name}", _groups(number), Scope.SETTING)
    elif plain != label and not day and (figures := _FIGURE.findall(value)):
        yield Value(f"latest {name}", tuple(re.findall(r"\d+", " ".join(figures))), Scope.LIST)


def _terms_of_quantity(quantity: str, value: str) -> tuple[str, ...]:
    lower = value.lower()
    match quantity:
        case "status":
            opening = re.split(r"[^\w ]", re.sub(r"^\W+", "", lower), maxsplit=1)[0]
            return tuple(filter(None, [phrases("workspace").key_of(fold(opening))]))
        case "branch":
            return _groups(_BRANCH.match(value))
        case "version" | "milestone":
            return _groups(_VERSION.match(lower))
        case "coverage" | "progress":
            return _groups(_SHARE.match(lower))
        case "tests":
            figure = _FIGURE.search(lower)
            is_whole = figure and _is_a_state(lower, figure) and _is_of_the_project(lower, figure, False)
            return _test_counts(figure[1], lower[figure.end() :]) if figure and is_whole else ()
    return terms_of(value) if quantity in ("mission", "gate") else ()


def _stage(quantity: str, value: str) -> Iterator[Value]:
    """`Phase: 4 of 8`, `Current focus: Phase 5`. A finished one is often named until the next has begun."""
    stages = _STAGES.match(value) if quantity in ("phase", "sprint", "focus", "mission") else None
    if stages and not pattern("done-word").search(value):
        series = _quantity(stages[1]) if stages[1] else quantity
        if series in ("phase", "sprint"):
            yield Value(series, tuple(re.findall(r"[\d.]+", stages[2])), Scope.PROJECT)


def _current_version(text: str) -> Iterator[Value]:
    """`The current version is v0.5.0`."""
    lead = pattern("version-is").search(text)
    if lead and _is_general(text[: lead.start()]) and (terms := _groups(_VERSION.match(text, lead.end()))):
        yield Value("version", terms, Scope.PROJECT)


def _in_prose(label: str, value: str) -> Iterator[Value]:
    text, is_summary = f"{label}: {value}", bool(label) and _is_general(label)
    for found in _COVERAGE.finditer(text) if "%" in text else ():
        if _is_a_state(text, found) and _is_of_the_project(text, found, is_summary):
            yield Value("coverage", _groups(found), Scope.PROJECT)
    for found in _COUNT.finditer(text):
        adjective, noun = (found[2] or "").strip(), found[3] or found[4]
        if adjective.endswith("s") and terms_of(adjective):
            adjective, noun = "", adjective
        is_of_tests = _quantity(noun) == "tests" and _is_general(adjective)
        if is_of_tests and _is_a_state(text, found) and _is_of_the_project(text, found, is_summary):
            around = text[max(0, found.start() - _REACH_BEFORE) : found.end()]
            if counts := _test_counts(found[1] or found[5], text[found.end() :]):
                yield Value("tests", counts, Scope.PROJECT, bool(pattern("total").search(around)))


def _groups(found: re.Match[str] | None) -> tuple[str, ...]:
    return tuple(filter(None, found.groups())) if found else ()


def _test_counts(figure: str, rest: str) -> tuple[str, ...]:
    """`12 passed, 3 skipped` is `12/15`. Of `12 passed (56%)` the number of all tests is unknown."""
    counts, rest = tuple(figure.replace(",", "").replace(" ", "").split("/")), rest.partition(". ")[0]
    if len(counts) > 1:
        return counts
    others = sum(int(found[1]) for found in _OTHER_TESTS.finditer(rest) if found[2] in listed("not-passed"))
    if others:
        return *counts, str(int(counts[0]) + others)
    return () if _PASS_RATE.match(rest) else counts


def _is_a_state(text: str, figure: re.Match[str]) -> bool:
    """Whether a figure is how things stand, rather than a goal or an increase."""
    around = text[max(0, figure.start() - _REACH_BEFORE) : figure.end() + _REACH_AFTER]
    return not pattern("not-a-state").search(around)


def _is_of_the_project(text: str, figure: re.Match[str], is_summary: bool) -> bool:
    """In `parser.py: 40 tests` and `40 tests for the parser` it is a part's. A summary has many clauses."""
    before, after = text[: figure.start()], _CLAUSE_BREAK.split(text[figure.end() :], maxsplit=1)[0]
    return _is_general(
        _CLAUSE_BREAK.split(before.rstrip("( "))[-1] if is_summary else before
    ) and _is_general(after)


def _is_general(text: str) -> bool:
    """Whether no word of it names a part of the project."""
    general = stems("light", "section-words", "whole")
    return all(term in general or is_number(term) for term in terms_of(text))
