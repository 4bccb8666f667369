"""What one item or heading contents, as far as its own text tells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from lsp_server.handoff.facts.labelled_values import Value, quantity_of, values_in
from lsp_server.handoff.facts.similarity import numbered_stems
from lsp_server.handoff.facts.wording import MOST_CHARACTERS, Wording, wording_of
from lsp_server.handoff.model.item import Reading, is_placeholder, read_row, read_text
from lsp_server.handoff.model.state import (
    STILL_TO_DO,
    Evidence,
    State,
    marker_length,
    named_state,
    symbol_state,
)
from lsp_server.language.ids import mentions_in, own_id, plain_id
from lsp_server.language.lexicon import listed, pattern
from lsp_server.language.tokens import sentences_of, stem, stems, terms_of
from lsp_server.markdown.inline import shown


class Form(IntEnum):
    PROSE = 0
    ROW = 1
    HEADING = 2
    CODE = 3
    """One line of a code block."""
    FIELD = 4
    """One line of front matter."""


@dataclass(frozen=True, slots=True)
class Content:
    text: str
    """Without its list marker."""
    form: Form
    wording: Wording
    topic: Wording
    """What it is about, without a row's other cells or later sentences. It has no word of its own."""
    head: str
    """The part that names its topic: a bold opening, what precedes a dash, a row's first cell of words."""
    is_listed: bool
    says_something: bool
    """False for placeholders, date stamps and mere pointers."""
    marked: State | None
    """By a checkbox or a symbol."""
    worded: State | None
    """By a tag or by its first sentence."""
    reports: bool
    """Its opening or closing words say that it is done, and not just some word in between."""
    dated: bool
    task_ids: tuple[str, ...]
    """The backlog IDs, the issue number or the numbered phase that it is about."""
    status: State | None
    """What it says of its section, if it is a `Status:` field."""
    refers_to: tuple[str, ...]
    """The lower-case names of the Markdown files that it sends the reader to."""
    values: tuple[Value, ...]


_LONGEST_STAMP = 7
_LONGEST_PLACEHOLDER = 4
_BOLD_OPENING = re.compile(r"[^\w*]{0,4}\*\*(.{1,160}?)\*\*")
_HEAD_END = re.compile(r" [-–—→] | -- |[:：.;] |\n")
_ASIDE = re.compile(r"\([^()]*\)|^[가-힣]{1,2}(?= )")
_MARKDOWN_FILE = re.compile(r"(?<![\w-])([\w-]{1,80}\.md)(?![a-z])")
_LINK = re.compile(r"\[[^\[\]]{0,200}\]\([^()\s]{0,500}\)|\S*+(?<=[/])|(?<![\w/.-])[\w/.-]{1,200}\.md\S*")
_ISSUE_NUMBER = re.compile(r"\W{0,6}?(?:(?:PR|[Ii]ssue) )?(#\d{1,6}|0\d{2,3})(?![\w.:/-])")
_NUMBERED = re.compile(r"\b(\w{2,12}):?\** (#?\d{1,6}(?:\.\d{1,3})?[A-Za-z]?)(?![\w/–-]|\.\d)")


def content_in(source: str, form: Form) -> Content:
    text = source if form is Form.CODE else shown(source[marker_length(source) :]).strip()
    reading = read_row(source) if form is Form.ROW else read_text(source)
    cells = reading.cells
    wording = wording_of(text.strip("| ").partition("|")[2] if cells[1:] and cells[0].isdigit() else text)
    start = text[:MOST_CHARACTERS]
    lower = start.lower()
    head = _naming_cell(cells) if cells else _head(start)
    opening = head if cells else sentences_of(start)[0]
    topic = wording if opening == start else wording_of(opening)
    label, value = reading.field
    label = " ".join(label[:60].lower().replace("_", " ").strip("*` ").split())
    refers_to = _refers_to(lower)
    is_ticked = reading.mark is not None and reading.mark[1] is not Evidence.TAG
    worded = reading.worded if is_ticked else open_or(reading.state)
    return Content(
        text=text,
        form=form,
        wording=wording,
        topic=topic if topic.words <= wording.words else wording,
        head=head,
        is_listed=form is Form.ROW
        or (form in (Form.PROSE, Form.HEADING) and len(text) < len(source.strip(" >"))),
        says_something=bool(wording.terms)
        and not (label in listed("aside-label") and len(wording.terms) <= _LONGEST_STAMP)
        and not _is_only_placeholder(value)
        and not (refers_to and _only_points(lower)),
        marked=open_or(reading.marked) if is_ticked else None,
        worded=worded,
        reports=worded is State.DONE and _reports(start, head),
        dated=_is_stamped(reading) and not pattern("set-dates").search(label),
        task_ids=_task_ids(start),
        status=open_or(symbol_state(value) or named_state(value)) if quantity_of(label) == "status" else None,
        refers_to=refers_to,
        values=values_in(label, value) if form is not Form.HEADING else (),
    )


def open_or(state: State | None) -> State | None:
    """Against a report that it is done, work that is under way, waiting or put off is simply open."""
    return State.OPEN if state in STILL_TO_DO else state


def _is_only_placeholder(value: str) -> bool:
    return (
        bool(value)
        and is_placeholder(value)
        and len(terms_of(value[:200].partition("(")[0])) <= _LONGEST_PLACEHOLDER
    )


def _is_stamped(reading: Reading) -> bool:
    """Whether a date says when the item was written, rather than when something is due."""
    written = reading.date
    return bool(written and (reading.cells or reading.opening_date or reading.text[written.start - 1] == "("))


def _head(text: str) -> str:
    if bold := _BOLD_OPENING.match(text):
        return bold[1]
    return _HEAD_END.split(text[:200], maxsplit=1)[0]


def _naming_cell(cells: Sequence[str]) -> str:
    worded = [(cell[:200], terms) for cell in cells[:3] if (terms := terms_of(cell[:200]))]
    names = (
        cell
        for cell, terms in worded
        if len(terms) > 1 or cell.strip("*`")[1:] != cell.strip("*`")[1:].lower()
    )
    return next(names, worded[0][0] if worded else "")


def _refers_to(lower: str) -> tuple[str, ...]:
    if ".md" not in lower and "/" not in lower:
        return ()
    if "](" not in lower and "→" not in lower and not pattern("pointing").search(lower):
        return ()
    folders = [name for name in ("runs/", "inbox/") if name in lower]
    return (*_MARKDOWN_FILE.findall(lower), *folders)


def _only_points(lower: str) -> bool:
    rest = pattern("pointing").sub(" ", _LINK.sub(" ", lower))
    return len(terms_of(rest)) <= 3 or bool(pattern("pointing").match(lower.lstrip("*_( ")))


def _reports(text: str, head: str) -> bool:
    words = text[:200].lower().split()
    return any(pattern("done-word").search(part) for part in (words[0], words[-1], head.lower()))


def _task_ids(text: str) -> tuple[str, ...]:
    if found := own_id(text):
        return (plain_id(found),)
    if listed := _listed_ids(text[:300]):
        return listed
    if issue := _ISSUE_NUMBER.match(text):
        return (issue[1],)
    for numbered in _NUMBERED.finditer(text[:60]):
        kind, number = numbered[1].lower(), numbered[2].lower()
        if stem(kind) in numbered_stems() and _is_filler(text[: numbered.start()]):
            return (number if number[0] == "#" else f"{kind} {number}",)
    return ()


def _is_filler(text: str) -> bool:
    """Whether the words before an ID only say how it stands, or that it is to be done."""
    filler = stems("doing", "done-word", "open-word", "open-label", "section-words", "light")
    terms = wording_of(text).words
    is_further_work = not stems("follow-ups").isdisjoint(terms - stems("done-word"))
    return terms <= filler and not is_further_work and not pattern("dependence").search(text.lower())


def _listed_ids(text: str) -> tuple[str, ...]:
    """`Finished B-12 and B-14` is about both; `Drafted the design for B-12` is about neither."""
    mentions = mentions_in(text)
    if not mentions or not _is_filler(text[: mentions[0].start]):
        return ()
    found = [mentions[0].id]
    for previous, mention in pairwise(mentions):
        between = _ASIDE.sub("", text[previous.end : mention.start]).lower()
        if terms_of(between) or pattern("dependence").search(between):
            break
        found.append(mention.id)
    return tuple(map(plain_id, found))
