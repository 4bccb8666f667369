"""What one item or heading claims, as far as its own text tells."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from lsp_server.handoff.facts import lexicon
from lsp_server.handoff.facts.progress import Progress, cell_progress, marked_progress, worded_progress
from lsp_server.handoff.facts.values import Value, values_in
from lsp_server.handoff.facts.wording import (
    MOST_CHARACTERS,
    Wording,
    sentences_of,
    terms_of,
    without_marker,
    wording_of,
)
from lsp_server.language.dates import dates_in
from lsp_server.language.ids import mentions_in, own_id, plain_id


class Form(IntEnum):
    PROSE = 0
    ROW = 1
    HEADING = 2
    CODE = 3
    """One line of a code block."""
    FIELD = 4
    """One line of front matter."""


@dataclass(frozen=True, slots=True)
class Claim:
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
    marked: Progress
    worded: Progress
    reports: bool
    """Its opening or closing words say that it is done, and not just some word in between."""
    dated: bool
    task_ids: tuple[str, ...]
    """The backlog IDs, the issue number or the numbered phase that it is about."""
    status: Progress
    """What it says of its section, if it is a `Status:` field."""
    refers_to: tuple[str, ...]
    """The lower-case names of the Markdown files that it sends the reader to."""
    values: tuple[Value, ...]


_LONGEST_STAMP = 7
_BOLD_OPENING = re.compile(r"[^\w*]{0,4}\*\*(.{1,160}?)\*\*")
_HEAD_END = re.compile(r" [-–—→] | -- |[:：.;] |\n")
_ASIDE = re.compile(r"\([^()]*\)|^[가-힣]{1,2}(?= )")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MARKDOWN_FILE = re.compile(r"(?<![\w-])([\w-]{1,80}\.md)(?![a-z])")
_LINK = re.compile(r"\[[^\[\]]{0,200}\]\([^()\s]{0,500}\)|\S*+(?<=[/])|(?<![\w/.-])[\w/.-]{1,200}\.md\S*")
_LABEL = re.compile(r"\W{0,6}([^:：\n|]{1,40}?)[*_]{0,2} ?[:：][*_]{0,2}(?:\s+|$)")
_ISSUE_NUMBER = re.compile(r"\W{0,6}?(?:(?:PR|[Ii]ssue) )?(#\d{1,6}|0\d{2,3})(?![\w.:/-])")
_NUMBERED = re.compile(r"\b(\w{2,12}):?\** (#?\d{1,6}(?:\.\d{1,3})?[A-Za-z]?)(?![\w/–-]|\.\d)")


def claim_of(source: str, form: Form) -> Claim:
    text = source if form is Form.CODE else without_marker(source).strip()
    cells = [cell.strip() for cell in _CELL_BORDER.split(text.strip("| "))] if form is Form.ROW else []
    wording = wording_of(" | ".join(cells[1:]) if cells[1:] and cells[0].isdigit() else text)
    shown = text[:MOST_CHARACTERS]
    lower = shown.lower()
    head = _naming_cell(cells) if cells else _head(shown)
    opening = head if cells else sentences_of(shown)[0]
    topic = wording if opening == shown else wording_of(opening)
    label, value = _field(shown, cells)
    refers_to = _refers_to(lower)
    worded = cell_progress(cells) if cells else worded_progress(shown)
    return Claim(
        text=text,
        form=form,
        wording=wording,
        topic=topic if topic.words <= wording.words else wording,
        head=head,
        is_listed=form is Form.ROW
        or (form in (Form.PROSE, Form.HEADING) and len(text) < len(source.strip(" >"))),
        says_something=bool(wording.terms)
        and not (label in lexicon.words("stamps") and len(wording.terms) <= _LONGEST_STAMP)
        and not _is_placeholder(value.lower())
        and not (refers_to and _only_points(lower)),
        marked=marked_progress(source),
        worded=worded,
        reports=worded is Progress.DONE and _reports(shown, head),
        dated=wording.dated and _is_stamped(shown, cells) and not lexicon.phrases("set_dates").search(label),
        task_ids=_task_ids(shown),
        status=_status(label, value),
        refers_to=refers_to,
        values=values_in(label, value) if form is not Form.HEADING else (),
    )


def _status(label: str, value: str) -> Progress:
    if lexicon.meanings("singular").get(label) != "status":
        return Progress.UNSAID
    return marked_progress(value) or cell_progress(["", value[:80].partition("(")[0]])


def _head(text: str) -> str:
    if bold := _BOLD_OPENING.match(text):
        return bold[1]
    return _HEAD_END.split(text[:200], maxsplit=1)[0]


def _naming_cell(cells: list[str]) -> str:
    worded = [(cell[:200], terms) for cell in cells[:3] if (terms := terms_of(cell[:200]))]
    names = (
        cell
        for cell, terms in worded
        if len(terms) > 1 or cell.strip("*`")[1:] != cell.strip("*`")[1:].lower()
    )
    return next(names, worded[0][0] if worded else "")


def _field(text: str, cells: list[str]) -> tuple[str, str]:
    """The lower-case label, if any, and the rest."""
    if len(cells) == 2:
        label, value = cells[0][:60], cells[1][:MOST_CHARACTERS]
    elif not cells and (found := _LABEL.match(text)):
        label, value = found[1], text[found.end() :]
    else:
        return "", text
    return " ".join(label.lower().replace("_", " ").strip("*` ").split()), value


def _is_placeholder(value: str) -> bool:
    plain = value.strip("*_`-—()[]. ")
    found = lexicon.phrases("placeholders").match(plain)
    if found:
        return len(terms_of(plain[found.end() :].partition("(")[0])) <= 3
    return len(plain) < 16 and plain.endswith(tuple(lexicon.words("placeholders"))) and not plain.isascii()


def _refers_to(lower: str) -> tuple[str, ...]:
    if ".md" not in lower and "/" not in lower:
        return ()
    if "](" not in lower and "→" not in lower and not lexicon.phrases("pointing").search(lower):
        return ()
    folders = [name for name in ("runs/", "inbox/") if name in lower]
    return (*_MARKDOWN_FILE.findall(lower), *folders)


def _only_points(lower: str) -> bool:
    rest = lexicon.phrases("pointing").sub(" ", _LINK.sub(" ", lower))
    return len(terms_of(rest)) <= 3 or bool(lexicon.phrases("pointing").match(lower.lstrip("*_( ")))


def _reports(text: str, head: str) -> bool:
    words = text[:200].lower().split()
    return any(lexicon.phrases("done").search(part) for part in (words[0], words[-1], head.lower()))


def _is_stamped(text: str, cells: list[str]) -> bool:
    """Whether a date says when the item was written, rather than when something is due."""
    return bool(cells) or any(
        written.start < 24 or text[written.start - 1] == "(" for written in dates_in(text)
    )


def _task_ids(text: str) -> tuple[str, ...]:
    if found := own_id(text):
        return (plain_id(found),)
    if listed := _listed_ids(text[:300]):
        return listed
    if issue := _ISSUE_NUMBER.match(text):
        return (issue[1],)
    for numbered in _NUMBERED.finditer(text[:60]):
        kind, number = numbered[1].lower(), numbered[2].lower()
        if lexicon.stem(kind) in lexicon.stems("numbered") and _is_filler(text[: numbered.start()]):
            return (number if number[0] == "#" else f"{kind} {number}",)
    return ()


def _is_filler(text: str) -> bool:
    """Whether the words before an ID only say how it stands, or that it is to be done."""
    filler = lexicon.stems("doing", "done", "open", "open_labels", "section_words", "light")
    terms = wording_of(text).words
    is_further_work = not lexicon.stems("follow_ups").isdisjoint(terms - lexicon.stems("done"))
    return terms <= filler and not is_further_work and not lexicon.phrases("dependence").search(text.lower())


def _listed_ids(text: str) -> tuple[str, ...]:
    """`Finished B-12 and B-14` is about both; `Drafted the design for B-12` is about neither."""
    mentions = mentions_in(text)
    if not mentions or not _is_filler(text[: mentions[0].start]):
        return ()
    found = [mentions[0].id]
    for previous, mention in pairwise(mentions):
        between = _ASIDE.sub("", text[previous.end : mention.start]).lower()
        if terms_of(between) or lexicon.phrases("dependence").search(between):
            break
        found.append(mention.id)
    return tuple(map(plain_id, found))
