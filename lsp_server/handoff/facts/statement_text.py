"""What one item or heading says, as far as its own text tells."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property

from lsp_server.handoff.facts.labelled_values import Value, release_in, version_reached
from lsp_server.handoff.facts.task_ids import (
    TaskId,
    TaskMention,
    finished_ids,
    row_id,
    subject_ids,
    task_mentions,
)
from lsp_server.handoff.facts.wording import MOST_CHARACTERS, without_brackets, wording_of
from lsp_server.handoff.model.item import is_placeholder, read_row, read_text
from lsp_server.handoff.model.state import STILL_TO_DO, State, marker_length, named_state, symbol_state
from lsp_server.handoff.model.topics import Topic, topics_of_label
from lsp_server.language.lexicon import listed, pattern, words
from lsp_server.language.phrases import fold
from lsp_server.language.tokens import is_number, sentences_of, terms_of
from lsp_server.markdown.inline import cells_of, prose, shown


class Syntax(IntEnum):
    PROSE = 0
    ROW = 1
    HEADING = 2
    CODE = 3
    """One line of a code block."""
    FIELD = 4
    """One line of front matter."""


_TASK_LABELS = frozenset({Topic.MISSION, Topic.NEXT, Topic.TODO, Topic.REMAINING, Topic.LATER})
# The most terms in a line that only dates the file, in one that only says "none", and beside a mere pointer.
_LONGEST_STAMP = 7
_LONGEST_PLACEHOLDER = 4
_LONGEST_POINTER = 3
_LONGEST_TITLE = 200
_LONGEST_LABEL = 60
_NAMING_CELLS = 3
"""The name of a row is in one of its first cells."""
_BOLD_OPENING = re.compile(r"[^\w*]{0,4}\*\*(.{1,160}?)\*\*")
# What a template leaves to be filled in: `[Describe the task]`, `Owner: <name>`.
_BLANK = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}")
_TITLE_END = re.compile(r" [-–—→] | -- |[:：.;] |\n")
_MARKDOWN_FILE = re.compile(r"(?<![\w-])([\w-]{1,80}\.md)(?![a-z])")
_LINK = re.compile(r"\[[^\[\]]{0,200}\]\([^()\s]{0,500}\)|\S*+(?<=[/])|(?<![\w/.-])[\w/.-]{1,200}\.md\S*")
_URL = re.compile(r"https?://\S+")
_DOCUMENT = re.compile(r"\]\(|://|\.md\b")
_COMMAND = re.compile(r"(?<!\S)`[a-z./][\w./-]* [^`\n]+`")


class Content:
    """Most statements are never compared with another, so what only a comparison needs is derived late."""

    def __init__(self, source: str, syntax: Syntax, header: str = "") -> None:
        """`header` is that of a row's table."""
        self.syntax = syntax
        self.header = header
        self.reading = read_row(source) if syntax is Syntax.ROW else read_text(source)
        self.text = source if syntax is Syntax.CODE else shown(source[marker_length(source) :]).strip()
        """Without its list marker."""
        self.is_listed = syntax is Syntax.ROW or len(self.text) < len(source.strip(" >"))
        self.label = " ".join(
            self.reading.field[0][:_LONGEST_LABEL].lower().replace("_", " ").strip("*` ").split()
        )
        cells = self.reading.cells
        is_counted = len(cells) > 1 and cells[0].isdigit()
        self.wording = wording_of(self.text.strip("| ").partition("|")[2] if is_counted else self.text)

    @cached_property
    def says_something(self) -> bool:
        """False for placeholders, date stamps and mere pointers."""
        value = self.reading.field[1]
        is_stamp = self.label in listed("aside-label") and len(self.wording.terms) <= _LONGEST_STAMP
        is_empty = value and is_placeholder(value) and _count_terms(value) <= _LONGEST_PLACEHOLDER
        is_idle = is_stamp or is_empty or _BLANK.fullmatch(value) or self._only_points
        return bool(self.wording.terms or self.task_ids) and not is_idle

    @cached_property
    def marked(self) -> State | None:
        """By a checkbox, a tag or a symbol."""
        return open_or(self.reading.state) if self.reading.mark else None

    @cached_property
    def status(self) -> State | None:
        """What it says of its section, if it is a `Status:` field."""
        if not self.label or not words("status-label").key_of(fold(self.label)):
            return None
        return open_or(symbol_state(self.reading.field[1]) or named_state(self.reading.field[1]))

    @cached_property
    def is_labelled_task(self) -> bool:
        """`Next: …` or `Current mission: …`."""
        is_label = bool(self.label) and ". " not in self.label
        return is_label and not _TASK_LABELS.isdisjoint(topics_of_label(self.label))

    @cached_property
    def is_attribute(self) -> bool:
        """`Priority: high` describes whatever it stands under."""
        kinds = ("detail-label", "estimate-label", "condition-label", "status-label", "aside-label")
        return bool(self.label) and any(words(kind).key_of(fold(self.label)) for kind in kinds)

    @cached_property
    def is_code(self) -> bool:
        """A line of a code block, or an item with no word outside its code spans."""
        text = self.reading.text
        return self.syntax is Syntax.CODE or ("`" in text and not _has_word(prose(text)))

    @cached_property
    def is_reference(self) -> bool:
        """It is little more than a command or a link: "Run `make lint` first", "See also: docs/tides.md"."""
        text = self.text[:MOST_CHARACTERS]
        rest = _COMMAND.sub(" ", _LINK.sub(" ", _URL.sub(" ", text)) if _DOCUMENT.search(text) else text)
        own = sum(not is_number(term) for term in terms_of(prose(rest)))
        return (
            self.reading.is_pointer
            or (rest != text and own <= _LONGEST_POINTER)
            or ("`" in text and own == 1)
        )

    @cached_property
    def is_dated(self) -> bool:
        """Whether a date says when it was written, rather than when something is due."""
        reading, written = self.reading, self.reading.date
        is_stamp = written and (
            reading.cells or reading.opening_date or reading.text[written.start - 1] == "("
        )
        return bool(is_stamp) and not pattern("set-dates").search(self.label)

    @cached_property
    def task_ids(self) -> tuple[TaskId, ...]:
        """Of the work that it is about."""
        cells = self.reading.cells
        if cells and self.header and (found := row_id(cells_of(self.header)[0], cells[0])):
            return (found,)
        return subject_ids(self._subject_text, self._subject_mentions)

    @cached_property
    def finished_ids(self) -> tuple[TaskId, ...]:
        """Of the work that it calls done, wherever in its text."""
        text = self.reading.text
        mentions = self._subject_mentions if text is self._subject_text else task_mentions(text)
        return tuple(dict.fromkeys(finished_ids(text, mentions)))

    @cached_property
    def release(self) -> Value | None:
        """The version that it reports as released."""
        if self.syntax is Syntax.HEADING and self.marked is State.DONE and self.task_ids:
            return version_reached(self.reading.text) or release_in(self.reading.text)
        is_report = self.syntax not in (Syntax.CODE, Syntax.FIELD) and self.marked is not State.OPEN
        return release_in(self.reading.text) if is_report else None

    @cached_property
    def title(self) -> str:
        """What names its topic, after any ID: a bold opening, what precedes a dash, a cell of words."""
        if self.reading.cells:
            cells = self.reading.cells[:_NAMING_CELLS]
            return _naming_cell([_without(cell, task_mentions(cell)[:1]) for cell in cells])
        bold = None if self.task_ids or self.is_labelled_task else _BOLD_OPENING.match(self.text)
        parts = (bold[1],) if bold else _TITLE_END.split(self.sentence[:_LONGEST_TITLE])
        return next((part for part in parts if terms_of(without_brackets(part))), "")

    @cached_property
    def sentence(self) -> str:
        """Its first sentence, without its IDs and without a label such as `Next:`."""
        text = _without(self._subject_text, self._subject_mentions[: len(self.task_ids)])
        return next((sentence for sentence in sentences_of(text.lstrip(" :—–=")) if terms_of(sentence)), "")

    @cached_property
    def refers_to(self) -> tuple[str, ...]:
        """The lower-case names of the Markdown files and folders that it sends the reader to."""
        lower = self.text[:MOST_CHARACTERS].lower()
        names = (*_MARKDOWN_FILE.findall(lower),) if ".md" in lower else ()
        names += tuple(folder for folder in ("runs/", "inbox/") if folder in lower)
        return names if names and ("](" in lower or "→" in lower or pattern("pointing").search(lower)) else ()

    @property
    def _only_points(self) -> bool:
        if not self.refers_to:
            return False
        lower = self.text[:MOST_CHARACTERS].lower()
        rest = pattern("pointing").sub(" ", _LINK.sub(" ", lower))
        return len(terms_of(rest)) <= _LONGEST_POINTER or bool(
            pattern("pointing").match(lower.lstrip("*_( "))
        )

    @cached_property
    def _subject_text(self) -> str:
        return self.reading.field[1] if self.is_labelled_task else self.reading.text

    @cached_property
    def _subject_mentions(self) -> Sequence[TaskMention]:
        return task_mentions(self._subject_text)


def open_or(state: State | None) -> State | None:
    """Against a report that it is done, work that is under way, waiting or put off is simply open."""
    return State.OPEN if state in STILL_TO_DO else state


def _count_terms(value: str) -> int:
    return len(terms_of(value[:_LONGEST_TITLE].partition("(")[0]))


def _without(text: str, mentions: Sequence[TaskMention]) -> str:
    for _, start, end in reversed(mentions):
        text = f"{text[:start]} {text[end:]}"
    return text


def _naming_cell(cells: Sequence[str]) -> str:
    """The first that holds several words or a name, or else the first that holds a word."""
    worded = [cell[:_LONGEST_TITLE] for cell in cells if _has_word(cell) and not named_state(cell)]
    names = (cell for cell in worded if len(terms_of(cell)) > 1 or not cell.strip("*` ")[1:].islower())
    return next(names, worded[0] if worded else "")


def _has_word(cell: str) -> bool:
    return any(term[0].isalpha() for term in terms_of(cell[:_LONGEST_TITLE]))
