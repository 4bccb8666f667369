"""Stage 2, route: choose the file that each item goes to, and the headings that it should stand under."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.model.heading import without_numbering
from lsp_server.handoff.model.outline import title_of
from lsp_server.handoff.move.comparison import blocks_by_text, comparable_text, is_distinctive
from lsp_server.handoff.move.context.days import days_of, is_only_date
from lsp_server.handoff.move.context.heading_meaning import HeadingMeanings
from lsp_server.handoff.move.context.heading_path import PathHeading, path_to, title_key
from lsp_server.handoff.move.context.language import writes_for
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem, is_within
from lsp_server.language.dates import date_in
from lsp_server.markdown.document import Document, Section, document_of
from lsp_server.markdown.inline import plain

_LONGEST_FILE_NAME = 48
_FEWEST_LINES_FOR_A_FILE = 12
_ASIDE = re.compile(r"\s*\([^()]*\)|\s+[—–-]\s.*")
# Windows cannot have these files, and agent tools or onehome itself would take the others for something else.
_RESERVED = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d|readme|agents|claude|gemini")


class Route(NamedTuple):
    """Where an item goes, as far as that can be said without reading the destination."""

    path: Path
    role: Role
    title: str
    """For the file, if it is new."""
    headings: tuple[PathHeading, ...]
    day: date | None = None
    in_folder: bool = False


def route(
    workspace: Workspace, homes: HomeSet, source: File, items: Sequence[MovedItem], meanings: HeadingMeanings
) -> dict[Path, list[tuple[MovedItem, Route]]]:
    """The items that go to each file, with their routes. Discarded items have none."""
    by_path: dict[Path, list[tuple[MovedItem, Route]]] = {}
    for moved, its_route in _routes(workspace, homes, source, items, meanings):
        by_path.setdefault(its_route.path, []).append((moved, its_route))
    for path in by_path:
        if workspace.disk.resolve(path) == workspace.disk.resolve(source.path):
            raise Refusal(f"That is already in {workspace.name_of(path)}.")
    return by_path


def _routes(
    workspace: Workspace,
    homes: HomeSet,
    source: File,
    items: Sequence[MovedItem],
    meanings: HeadingMeanings,
) -> Iterator[tuple[MovedItem, Route]]:
    history = [each for each in items if each.choice.home is Role.RUNS]
    dates_of_history = days_of(source, [(each.section, each.item) for each in history], workspace.now.date())
    days = dict(zip(history, dates_of_history, strict=True))
    folders = {role: _Folder(workspace, homes, role, source) for role in Role}
    headings_of = cache(partial(_headings, document_of(source)))
    sizes: Counter[str | None] = Counter()
    for moved in items:
        if moved.choice.home is Role.INBOX and not moved.choice.by_hand:
            sizes[_topic(headings_of(moved.section, moved.choice), meanings)] += len(moved.lines)
    # A split that would make several files of a few lines each gathers them in one.
    small = {topic for topic, lines in sizes.items() if lines < _FEWEST_LINES_FOR_A_FILE}
    small = small if len(small) > 1 else set()
    for moved in items:
        if not (role := moved.choice.home):
            continue
        headings, day = headings_of(moved.section, moved.choice), days.get(moved)
        destination = homes.destinations[role]
        if moved.copy:
            yield moved, Route(moved.copy.file.path, role, "", headings, day, destination.is_folder)
        elif not destination.is_folder:
            yield moved, Route(destination.path, role, writes_for(source)["titles"][role], headings, day)
        elif day:
            dates = (heading.title for heading in headings if is_only_date(heading.title, day))
            name = next(dates, day.isoformat())
            yield moved, Route(folders[role].file_for_day(day), role, name, headings, day, in_folder=True)
        else:
            topic = _topic(headings, meanings)
            if not topic or (topic in small and not folders[role].has_file_for(topic)):
                topic = str(writes_for(source)["notes"])
            path = folders[role].file_with_copy(moved) or folders[role].file_for_topic(topic)
            yield moved, Route(path, role, topic, headings, in_folder=True)


def _headings(document: Document, section: Section, choice: Choice) -> tuple[PathHeading, ...]:
    return tuple(
        each._replace(is_chosen=choice.by_hand and is_within(document, each.section or section, choice))
        for each in path_to(section, title_of(document))
    )


def _topic(headings: Sequence[PathHeading], meanings: HeadingMeanings) -> str | None:
    """The outermost heading that names a subject or a kind of knowledge, rather than a time."""
    timely = (Role.SESSION, Role.RUNS, Role.BACKLOG, Role.STATUS)
    for heading in headings:
        if heading.title and not date_in(heading.title) and meanings.home(heading.title) not in timely:
            is_minor = heading.is_pseudo and meanings.home(heading.title) is None
            return None if is_minor else heading.title
    return None


class _Folder:
    """Chooses files in `runs/` or `inbox/`. One that exists is preferred to a new one spelt another way."""

    def __init__(self, workspace: Workspace, homes: HomeSet, role: Role, source: File) -> None:
        self._workspace, self._path = workspace, homes.destinations[role].path
        self._members = [path for path in homes.paths(role) if self._path in path.parents]
        self._source = source.path
        self._by_name = {title_key(path.stem): path for path in reversed(self._members)}
        stems = ((unicodedata.normalize("NFC", path.stem), path) for path in reversed(self._members))
        self._by_day = {date_in(stem): path for stem, path in stems if is_only_date(stem, date_in(stem))}

    def file_for_day(self, day: date) -> Path:
        return self._by_day.get(day, self._path / f"{day.isoformat()}.md")

    def has_file_for(self, topic: str) -> bool:
        return title_key(_file_name(topic)) in self._by_name

    def file_for_topic(self, topic: str) -> Path:
        name = _file_name(topic)
        return self._by_name.setdefault(title_key(name), self._path / f"{name}.md")

    def file_with_copy(self, moved: MovedItem) -> Path | None:
        text = comparable_text(moved.lines, moved.kind)
        if not is_distinctive(text, moved.item):
            return None
        others = (path for path in self._members if path != self._source)
        return next((path for path in others if text in blocks_by_text(self._workspace.file(path))), None)


def _file_name(topic: str) -> str:
    topic = without_numbering(plain(topic[:300]))
    words = re.findall(r"[^\W_]+", (_ASIDE.sub("", topic) or topic).lower().replace("'", ""))
    # In a locale that is not UTF-8, a file cannot have every name.
    encoding = sys.getfilesystemencoding()
    name = (
        "-".join(word for word in words if word.encode(encoding, "ignore").decode(encoding) == word)
        or "notes"
    )
    if len(name) > _LONGEST_FILE_NAME:
        name = name[: _LONGEST_FILE_NAME + 1].rpartition("-")[0] or name[:_LONGEST_FILE_NAME]
    return f"{name}-notes" if _RESERVED.fullmatch(name) else name
