"""Take one change back out of a file that has been edited since, and tell whether a file still shows one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby, takewhile
from typing import NamedTuple

from lsp_server.core.diff import Hunk, hunks
from lsp_server.core.plan import Change
from lsp_server.core.text import newline_of, same_lines, split_keeping_ends, split_lines
from lsp_server.markdown.document import Document, Section, parse

# High, because a wrong "it was edited" strands the text, and a wrong "it is gone" only leaves a copy.
_LIKENESS_OF_AN_EDIT = 0.85


def reverse(change: Change, current: str) -> str | None:
    """Return `current` without the change, or None if later edits are entangled with it.

    Lines that the change took return under the heading that they left. Lines that it added are taken out,
    unless they are gone already.
    """
    before = change.before.text if change.before else ""
    if same_lines(current, change.after or ""):
        return before
    if same_lines(current, before):
        return current
    was, became, now = (_Version(text, change) for text in (before, change.after or "", current))
    made = hunks(became.lines, was.lines)
    later = _LaterEdits(became, now)
    leaving = _lines_to_take_out(made, was, later)
    if leaving is None:
        return None
    returning = list(_lines_to_put_back(made, was, later, leaving))
    if not now.is_markdown and any(not run.has_neighbour for run in returning):
        return None
    text, origins = _assembled(was, now, leaving, returning)
    strays = _strays(was, now, _Version(text, change), origins)
    if strays:
        text, _ = _assembled(was, now, leaving, [run for run in returning if run not in strays])
    for run in sorted(strays):
        for _, lines in groupby(range(run.first, run.stop), key=was.document.section_at):
            text = _added_to_section(was, list(lines), _Version(text, change))
    return text


def has_added_lines(change: Change, current: str) -> bool:
    """Whether the text still has every line that the change added."""
    now, after = _Version(current, change), _Version(change.after or "", change)
    added = after.statements - _Version(change.before.text if change.before else "", change).statements
    return all(now.statements[line] >= after.statements[line] for line in added)


def removed_lines_in(change: Change, current: str) -> tuple[int, int]:
    """Return how many of the lines that the change removed are in the text, and how many it removed."""
    after = _Version(change.after or "", change).statements
    removed = _Version(change.before.text if change.before else "", change).statements - after
    return (removed & (_Version(current, change).statements - after)).total(), removed.total()


class _Version:
    """One version of the changed file. A file that is not Markdown has no headings."""

    def __init__(self, text: str, change: Change) -> None:
        self.text = text
        self.lines = split_lines(text)
        self.is_markdown = change.path.suffix.lower() in (".md", ".markdown", ".mdx", ".mdc", ".txt")

    @cached_property
    def document(self) -> Document:
        return parse(self.text) if self.is_markdown else Document()

    @cached_property
    def heading_lines(self) -> set[int]:
        sections = self.document.sections
        return {each.first + line for each in sections for line in range(each.body.heading_lines)}

    @cached_property
    def statements(self) -> Counter[str]:
        return self.statements_on(range(len(self.lines)))

    def statements_on(self, numbers: Iterable[int]) -> Counter[str]:
        """Count the lines that are neither blank nor headings."""
        return Counter(filter(None, (self.lines[n].strip() for n in numbers if n not in self.heading_lines)))

    def headings_above(self, line: int) -> list[Section]:
        """Outermost first. The file's title is left out: agents put the day or the task in it."""
        section, found = self.document.section_at(line), []
        while section:
            is_title = section.body.level == 1 and section.first == min(self.heading_lines)
            if section.body.title and not is_title:
                found.append(section)
            section = section.parent
        return found[::-1]

    def titles_above(self, line: int) -> list[str]:
        return [section.body.title for section in self.headings_above(line)]


class _LaterEdits:
    """How the file as the change left it relates to the file as it is now."""

    def __init__(self, became: _Version, now: _Version) -> None:
        self.became, self.now = became, now
        edits = hunks(became.lines, now.lines)
        self.newer = {line for edit in edits for line in edit.new}
        """The lines that were written since."""
        gone = {line for edit in edits for line in edit.old}
        kept = [line for line in range(len(became.lines)) if line not in gone]
        places = [line for line in range(len(now.lines)) if line not in self.newer]
        self.place_of = dict(zip(kept, places, strict=True))
        """Where each untouched line stands now."""

    def newer_from(self, line: int) -> list[int]:
        return list(takewhile(self.newer.__contains__, range(line, len(self.now.lines))))


class _Run(NamedTuple):
    """Lines `first` up to `stop` of the old text, which go back before line `at` of the current one."""

    first: int
    stop: int
    at: int
    has_neighbour: bool


def _lines_to_take_out(made: Sequence[Hunk], was: _Version, later: _LaterEdits) -> set[int] | None:
    became, now = later.became, later.now
    leaving: set[int] = set()
    for added, removed in made:
        places = [later.place_of[line] for line in added if line in later.place_of]
        is_intact = len(places) == len(added) and (not places or places[-1] - places[0] < len(places))
        if not now.is_markdown and not is_intact:
            return None  # a part of a JSON value cannot go alone
        leaving.update(places)
        said = became.statements_on(line for line in added if line not in later.place_of)
        for text in said.elements():
            newer = {now.lines[line].strip(): line for line in later.newer - leaving}
            if text in newer:  # it was only moved within the file
                leaving.add(newer[text])
            elif _was_edited(text, list(newer)) or was.statements_on(removed) - now.statements:
                return None  # in the second case it replaced something, and has been replaced in turn
    for line in leaving:
        below = (now.lines[n] for n in later.newer_from(line + 1) if n not in leaving)
        if next((text for text in below if text.strip()), "")[:1].isspace() and now.is_markdown:
            return None  # the newer line continues an item that would leave
    return leaving - _headings_in_use(now, later.newer - leaving)


def _was_edited(line: str, newer: list[str]) -> bool:
    return any(line in each for each in newer) or bool(
        get_close_matches(line, newer, 1, _LIKENESS_OF_AN_EDIT)
    )


def _headings_in_use(now: _Version, newer: Iterable[int]) -> set[int]:
    """The headings above newer lines, each with the blank line below it."""
    lines: set[int] = set()
    for section in {now.document.section_at(line) for line in newer if now.lines[line].strip()}:
        while section and section.body.heading_lines:
            stop = section.first + section.body.heading_lines
            lines.update(range(section.first, stop + (now.lines[stop : stop + 1] == [""])))
            section = section.parent
    return lines


def _lines_to_put_back(
    made: Sequence[Hunk], was: _Version, later: _LaterEdits, leaving: set[int]
) -> Iterator[_Run]:
    now = later.now
    missing = was.statements - (now.statements - now.statements_on(leaving))
    for added, removed in made:
        above = next((n for n in range(added.start - 1, -1, -1) if n in later.place_of), -1)
        at = later.place_of.get(above, -1) + 1
        newer = later.newer_from(at)
        said = was.statements_on(removed)
        if not removed or (not said & missing if said else newer and not added):
            continue  # someone has put it back, or it is only spacing where newer lines now stand
        missing -= said
        # Below newer lines, which must keep their heading, but not below a heading of theirs.
        newer = list(takewhile(lambda line: line not in now.heading_lines, newer))
        while newer and not now.lines[newer[-1]].strip():
            newer.pop()
        run = _Run(removed.start, removed.stop, at + len(newer), above == added.start - 1)
        yield _spaced(run, was, now) if now.is_markdown and not added else run


def _spaced(run: _Run, was: _Version, now: _Version) -> _Run:
    """Give the run the blank lines that parted it from its old neighbours, where the new ones lack them."""
    first, stop, at, _ = run
    if first and at and _would_merge(now.lines[at - 1], was.lines[first]):
        first -= not was.lines[first - 1].strip()
    if at == len(now.lines):
        stop -= stop < len(was.lines) and not was.lines[stop - 1].strip()
    elif stop < len(was.lines) and _would_merge(was.lines[stop - 1], now.lines[at]):
        stop += not was.lines[stop].strip()
    return run._replace(first=first, stop=stop)


def _would_merge(above: str, below: str) -> bool:
    """Whether two lines of text need a blank one between them. Two items or rows of one kind do not."""
    are_siblings = above[:2] == below[:2] and above[:2] in ("- ", "* ", "+ ", "| ")
    return bool(above.strip() and below.strip()) and not are_siblings


def _assembled(
    was: _Version, now: _Version, leaving: set[int], returning: Sequence[_Run]
) -> tuple[str, list[tuple[_Run | None, int]]]:
    """Return the text, and for each of its lines the run that it came with, if any, and its old number."""
    placed: list[tuple[int, _Run | None, int]] = [
        *((run.at, run, line) for run in returning for line in range(run.first, run.stop)),
        *((line, None, line) for line in range(len(now.lines)) if line not in leaving),
    ]
    origins = [(run, line) for _, run, line in sorted(placed, key=lambda each: each[0])]
    old, current = split_keeping_ends(was.text), split_keeping_ends(now.text)
    return _joined([(old if run else current)[line] for run, line in origins], now), origins


def _strays(
    was: _Version, now: _Version, result: _Version, origins: Sequence[tuple[_Run | None, int]]
) -> set[_Run]:
    """The runs that have landed under another heading, or bring back one that the file has again."""
    existing = [now.titles_above(line) for line in now.heading_lines]
    strays = set()
    for number, (run, line) in enumerate(origins):
        if run and was.lines[line].strip():
            titles = was.titles_above(line)
            if result.titles_above(number) != titles or (line in was.heading_lines and titles in existing):
                strays.add(run)
    return strays


def _added_to_section(was: _Version, numbers: Sequence[int], now: _Version) -> str:
    """Add lines of one old section at the end of the section with its headings, creating those it lacks."""
    said = [line for line in numbers if line not in was.heading_lines and was.lines[line].strip()]
    if not said:
        return now.text
    headings, titles = was.headings_above(said[0]), was.titles_above(said[0])
    paths = {section: now.titles_above(section.first) for section in now.document.sections}
    candidates = [section for section, path in paths.items() if path == titles[: len(path)]]
    nearest = max(candidates, key=lambda each: (len(paths[each]), bool(each.body.title)), default=None)
    lacking = headings[len(paths[nearest]) if nearest else 0 :]
    if nearest and not lacking:
        at = nearest.end
    elif nearest and paths[nearest]:
        at = now.document.subtree(nearest)[-1].end
    else:
        at = len(now.lines) if lacking else now.document.top
    while at and not now.lines[at - 1].strip():
        at -= 1
    new = [line for each in lacking for line in ("", *was.lines[each.first :][: each.body.heading_lines])]
    new += [""] * (bool(lacking) or not at or _would_merge(now.lines[at - 1], was.lines[said[0]]))
    new += was.lines[said[0] : said[-1] + 1]
    new += [""] * any(line.strip() for line in now.lines[at : at + 1])
    current = split_keeping_ends(now.text)
    return _joined(
        [*current[:at], *(line + newline_of(now.text) for line in new[not at :]), *current[at:]], now
    )


def _joined(lines: Sequence[str], like: _Version) -> str:
    ended = [line if line.endswith(("\n", "\r")) else line + newline_of(like.text) for line in lines[:-1]]
    return "".join([*ended, *lines[-1:]])
