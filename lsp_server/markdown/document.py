"""A Markdown file as sections and items. An edit parses again only the sections that it touched."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakValueDictionary

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.text import with_lf
from lsp_server.markdown.conflicts import MergeConflict, find_conflicts, may_have_conflicts
from lsp_server.markdown.items import PREAMBLE, Item, Kind, SectionBody
from lsp_server.markdown.parser import MOST_NESTING, ParsedChunk, parse_chunk

_BEFORE_HEADING = re.compile(r"\n(?=#{1,6}[ \t])")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?:#[^\n]*\n)*+"
    r"(?=[\w\"'.-]+(?: [\w.-]+){0,3}[ \t]*[:=])"  # a key: a rule at the top is not front matter
    r"(?:.*\n)*?(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)

# An entry lasts while some document holds it.
_chunks: WeakValueDictionary[str, ParsedChunk] = WeakValueDictionary()


@dataclass(eq=False)
class Section:
    """A body at its place in a file. Its subsections are the sections that name it as `parent`."""

    body: SectionBody
    first: int
    index: int
    parent: "Section | None"

    @property
    def end(self) -> int:
        """The line after its own last one."""
        return self.first + self.body.length

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """Numbered as in the file. Work done on every keystroke should read `body.items` instead."""
        return tuple(item.shifted(self.first) for item in self.body.items)

    @cached_property
    def trivia(self) -> tuple[Item, ...]:
        return tuple(part.shifted(self.first) for part in self.body.trivia)

    @property
    def titles(self) -> tuple[str, ...]:
        """The heading path, outermost first."""
        above = self.parent.titles if self.parent else ()
        return (*above, self.body.title) if self.body.title else above


@dataclass(frozen=True, eq=False)
class Document:
    sections: tuple[Section, ...] = ()
    """In file order. They cover every line after the front matter."""
    front_matter: str = ""
    """With its fences."""
    problem: str | None = None
    parses: Sequence[ParsedChunk] = ()
    """Held so that the next version of the file finds them."""

    @property
    def top(self) -> int:
        """The first line after the front matter."""
        return self.front_matter.count("\n")

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """The outermost items, in file order."""
        return tuple(item for section in self.sections for item in section.items)

    def section_at(self, line: int) -> Section | None:
        index = bisect_right(self.sections, line, key=lambda section: section.first) - 1
        return self.sections[index] if index >= 0 and line < self.sections[index].end else None

    def items_at(self, line: int) -> list[Item]:
        """The items that hold the line, outermost first."""
        section = self.section_at(line)
        found: list[Item] = []
        candidates = section.items if section else ()
        while item := next((item for item in candidates if item.first <= line <= item.last), None):
            found.append(item)
            candidates = item.children
        return found

    def subtree(self, section: Section) -> Sequence[Section]:
        """The section and all that its heading owns."""
        end = section.index + 1
        if section.body.level != PREAMBLE:
            while end < len(self.sections) and self.sections[end].body.level > section.body.level:
                end += 1
        return self.sections[section.index : end]

    def last_line(self, section: Section) -> int:
        """The last line of text that the heading owns, leaving out trailing rules and comments."""
        for owned in reversed(self.subtree(section)):
            if owned.body.items:
                return owned.first + owned.body.items[-1].last
            if owned.body.heading_lines:
                return owned.first + owned.body.heading_lines - 1
        return section.first


@cached_on
def document_of(file: File) -> Document:
    """Parse the file. One that could not be read, or has a merge conflict, is empty and has a `problem`."""
    if conflicts := conflicts_in(file):
        problem = f"It has an unresolved merge conflict at line {conflicts[0].first + 1}. Resolve that first."
        return Document(problem=problem)
    return Document(problem=file.problem) if file.problem else parse(file.text)


@cached_on
def conflicts_in(file: File) -> tuple[MergeConflict, ...]:
    """The file's unresolved merge conflicts. One within a code block is an example."""
    if not may_have_conflicts(file.text):
        return ()
    document = parse(file.text) if file.path.suffix not in (".json", ".toml") else Document()
    return find_conflicts(
        file.lines, lambda line: any(item.kind is Kind.CODE for item in document.items_at(line))
    )


def parse(text: str) -> Document:
    text = with_lf(text)
    matter = _FRONT_MATTER.match(text)
    front_matter = matter.group() if matter else ""
    chunks, tried = _parse_chunks(text[len(front_matter) :])
    if any(chunk.too_deep for chunk in chunks):
        problem = (
            f"Lists or quotes are nested more than {MOST_NESTING} deep. Flatten them to have it checked."
        )
        return Document(problem=problem, parses=tried)
    sections: list[Section] = []
    line = front_matter.count("\n")
    parent: Section | None = None
    for chunk in chunks:
        for body in chunk.bodies:
            while parent and not PREAMBLE < parent.body.level < body.level:
                parent = parent.parent
            parent = Section(body, line, len(sections), parent)
            sections.append(parent)
            line += body.length
    return Document(tuple(sections), front_matter, parses=tried)


def _parse_chunks(text: str) -> tuple[list[ParsedChunk], list[ParsedChunk]]:
    """Cut before each line that looks like a heading, and rejoin where it was not one.

    Returns the chunks that make up the text, and all that were tried.
    """
    pieces = _BEFORE_HEADING.split(text.removesuffix("\n")) if text else []
    chunks, tried = [], []
    start, count = 0, 1
    while start < len(pieces):
        source = "\n".join(pieces[start : start + count])
        chunk = _chunks.get(source)
        if chunk is None:
            chunk = _chunks[source] = parse_chunk(source + "\n")
        tried.append(chunk)
        if chunk.open_ended and start + count < len(pieces):
            count *= 2  # an unclosed fence then costs twice the file, not its square
        else:
            chunks.append(chunk)
            start, count = start + count, 1
    return chunks, tried
