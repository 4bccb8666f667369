"""The words of a section that a repository could disprove: paths, scripts, branches, versions and so on."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from lsp_server.core.history import TRUNKS
from lsp_server.core.memo import cached_on
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import is_placeholder, read_item, read_row, read_text
from lsp_server.language.ids import own_id
from lsp_server.language.lexicon import pattern, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.inline import is_fence, plain, prose
from lsp_server.markdown.items import InternedItem, Kind, SectionBody, interned_items
from lsp_server.markdown.links import targets_in


class Subject(Enum):
    PATH = auto()
    LINK = auto()
    SCRIPT = auto()
    """Of `package.json`."""
    TARGET = auto()
    """Of a Makefile."""
    CURRENT_VERSION = auto()
    VERSION = auto()
    """Under a bare "Version", which may be that of the document or of a tool."""
    BRANCH = auto()
    """It is worked on, or awaits its merge."""
    PULL_REQUEST = auto()
    UNCOMMITTED = auto()
    TASK = auto()


class Claim(NamedTuple):
    subject: Subject
    written: str
    """The words that name it, as they stand in the line."""
    line: int


_LONGEST_LINE = 2000
_CODE_SPAN = re.compile(r"`([^`\n]{1,200})`")
_PATH = re.compile(r"((?:\./)?[\w.@][\w./@\[\]()+-]*)(?::[\w:.,-]+|#[\w-]+)?")
_LINK = re.compile(r"([^:#?]+)(?:[#?].*)?")
_COMMAND = re.compile(
    r"(?:^|[\s;&(])(?:(?:npm|pnpm|yarn|bun) run ([\w][\w:.-]*)|make ([\w][\w.-]*))(?=$|[\s;&)])"
)
_OTHER_FOLDER = re.compile(r"\bcd |\s(?:-w|-C|-f|--workspaces?|--prefix|--filter|--cwd)\b")
_BETWEEN_FIELDS = re.compile(r" [|·•] ")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.;。!?](?:\s|$)")
_VERSION = re.compile(r"[\s`\"']*v?(\d{1,4}\.\d{1,4}\.\d{1,6})(?![\w-]|\.\d|\W{0,3}(?:→|->))", re.ASCII)
_BRANCH = re.compile(r"[\s`\"']*(\w[\w./+-]*\w)", re.ASCII)
_QUOTED_BRANCH = re.compile(r"`(\w[\w./+-]*\w)`", re.ASCII)
_PULL_REQUEST = re.compile(r"(?i)(?<![a-z])(?:PR|pull request)(?::? ?#| )\d{1,7}(?![\d.-]\d|\d)")
_LONG_LIVED = re.compile(r"dev|development|next|staging|stable|prod(?:uction)?|release(?:/.*)?|beta|canary")


@cached_on
def claims_in(body: SectionBody) -> tuple[Claim, ...]:
    """Numbered from the section's heading. Whether each speaks of the present is not decided here."""
    claims = list(_in_line(body.title, 0)) if body.title else []
    if claims and body.items and _says_none(read_item(body.items[0]).text):  # under "Uncommitted changes"
        claims = [claim for claim in claims if claim.subject is not Subject.UNCOMMITTED]
    if task := heading_of(body).id:
        claims.append(Claim(Subject.TASK, task, 0))
    for item, interned in zip(body.items, interned_items(body), strict=True):
        claims += (claim._replace(line=claim.line + item.first) for claim in _in_item(interned))
    return tuple(dict.fromkeys(claims))


def speaks_of_uncommitted_work(text: str) -> bool:
    return pattern("uncommitted").search(text.lower()) is not None


def sentence_around(line: str, written: str) -> str:
    """Return the sentence that holds the words, in lower case and without its code, for its wording."""
    sentences = _SENTENCE_END.split(line[:_LONGEST_LINE])
    return prose(plain(next((each for each in sentences if written in each), line))).lower()


@cached_on
def _in_item(interned: InternedItem) -> tuple[Claim, ...]:
    claims: list[Claim] = []
    in_code, has_moved = interned.item.kind is Kind.CODE, False
    for number, whole in enumerate(interned.item.text.split("\n")):
        line = whole[:_LONGEST_LINE]
        has_moved |= _OTHER_FOLDER.search(line) is not None
        if is_fence(line):
            in_code = not in_code or interned.item.kind is Kind.CODE
            continue
        code = [line.partition(" #")[0]] if in_code else _CODE_SPAN.findall(line)
        if not has_moved:  # after a `cd`, a command may be another package's
            claims += (claim for each in code for claim in _commands(each, number))
        if not in_code:
            claims += _in_line(line, number)
            reading = read_row(line) if interned.item.kind is Kind.ROW else read_text(line)
            if task := reading.id or own_id(reading.value):
                claims.append(Claim(Subject.TASK, task, number))
    return tuple(claims)


def _commands(code: str, number: int) -> Iterator[Claim]:
    if not code.lstrip().startswith("#"):
        for script, target in _COMMAND.findall(code):
            yield Claim(Subject.SCRIPT if script else Subject.TARGET, script or target, number)


def _in_line(line: str, number: int) -> Iterator[Claim]:
    for code in _CODE_SPAN.findall(line):
        if (path := _PATH.fullmatch(code)) and ("/" in path[1] or "." in path[1]):
            yield Claim(Subject.PATH, path[1], number)
    for target in targets_in(line):
        if link := _LINK.fullmatch(target):
            yield Claim(Subject.LINK, link[1], number)
    for subject, written in (*_in_fields(line), *_in_sentences(plain(line))):
        if subject is not Subject.BRANCH or not (written in TRUNKS or _LONG_LIVED.fullmatch(written)):
            yield Claim(subject, written, number)


def _in_fields(line: str) -> Iterator[tuple[Subject, str]]:
    is_row = line.startswith("|")
    if not is_row and ":" not in line and "：" not in line:
        return
    for reading in [read_row(line)] if is_row else map(read_text, _BETWEEN_FIELDS.split(line)):
        label, value = reading.cells[:2] if len(reading.cells) > 1 else reading.field
        name = fold(label)
        if words("branch-label").key_of(name) and (branch := _BRANCH.match(value)):
            if not pattern("merged").search(prose(value).lower()):
                yield Subject.BRANCH, branch[1]
        elif version := _VERSION.match(value):
            if words("current-version-label").key_of(name):
                yield Subject.CURRENT_VERSION, version[1]
            elif words("version-label").key_of(name):
                yield Subject.VERSION, version[1]


def _in_sentences(text: str) -> Iterator[tuple[Subject, str]]:
    if not pattern(
        "uncommitted", "awaits-merge", "on-branch", "version-is", "before-unmerged", "after-unmerged"
    ).search(text.lower()):
        return
    for sentence in _SENTENCE_END.split(text):
        lower = sentence.lower()
        if len(lower) != len(sentence):
            continue
        if (lead := pattern("version-is").search(lower)) and (
            version := _VERSION.match(sentence, lead.end())
        ):
            yield Subject.CURRENT_VERSION, version[1]
        if found := _says_uncommitted(lower):
            yield Subject.UNCOMMITTED, sentence[found.start() : found.end()]
        if not _reports_a_merge(lower):
            lead = pattern("on-branch").search(lower)
            if lead and (branch := _BRANCH.match(sentence, lead.end())):
                yield Subject.BRANCH, branch[1]
        # "PR #40 is merged, PR #41 is open" is read a clause at a time.
        is_mixed = _reports_a_merge(lower) or len(_PULL_REQUEST.findall(sentence)) > 1
        for clause in sentence.split(",") if is_mixed else [sentence]:
            yield from _awaiting_merge(clause)


def _says_uncommitted(lower: str) -> re.Match[str] | None:
    found = pattern("uncommitted").search(lower)
    if not found or lower.count("`", 0, found.start()) % 2:
        return None
    rest = prose(f"{lower[: found.start()]} {lower[found.end() :]}")
    label, colon, value = lower.partition(":")
    says_none = bool(colon and value.strip() and found.start() < len(label) and is_placeholder(value.strip()))
    return None if says_none or pattern("negations", "in-general", "all-committed").search(rest) else found


def _says_none(text: str) -> bool:
    opening = prose(_SENTENCE_END.split(text, maxsplit=1)[0]).lower()
    return is_placeholder(text) or pattern("negations", "all-committed").search(opening) is not None


def _awaiting_merge(clause: str) -> Iterator[tuple[Subject, str]]:
    lower = prose(clause).lower()
    if _reports_a_merge(lower):
        return
    is_waiting = pattern("awaits-merge").search(lower)
    for subject, name in ((Subject.PULL_REQUEST, _PULL_REQUEST), (Subject.BRANCH, _QUOTED_BRANCH)):
        for found in name.finditer(clause):
            # In "the code review (PR #9)" nothing awaits a review.
            before, after = fold(clause[: found.start()].rpartition("(")[2]), fold(clause[found.end() :])
            if (
                is_waiting
                or words("before-unmerged").ending(before)
                or words("after-unmerged").opening(after)
            ):
                yield subject, found[found.lastindex or 0]


def _reports_a_merge(lower: str) -> bool:
    return pattern("merged").search(pattern("awaits-merge").sub(" ", lower)) is not None
