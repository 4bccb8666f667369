"""Make a backlog entry the current mission. The one that it replaces stays, marked as the previous one."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Plan, Refusal
from lsp_server.core.text import newline_of
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.ages import Age
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import is_placeholder
from lsp_server.handoff.model.labels import labelled_in
from lsp_server.handoff.model.options import Options, options_of
from lsp_server.handoff.model.outline import outline_of, title_of
from lsp_server.handoff.model.state import CLOSED, checkbox_in, marker_length
from lsp_server.handoff.model.topics import Topic, clear, topics_of_label
from lsp_server.handoff.move.context.heading_path import without_numbering
from lsp_server.handoff.move.context.language import in_every_language, writes_for
from lsp_server.handoff.move.extract.extraction import extract
from lsp_server.handoff.move.extract.moved_item import Choice, MovedItem
from lsp_server.handoff.move.locate.location import with_title
from lsp_server.handoff.move.pipeline import finish_move, plan_of, run_move
from lsp_server.handoff.move.planners.move_or_discard import quoted
from lsp_server.handoff.move.preconditions import homes_of, readable
from lsp_server.handoff.move.render.list_style import style_of_file
from lsp_server.handoff.move.render.rendering import definition_lines
from lsp_server.handoff.move.requests import Arguments, requested_block
from lsp_server.handoff.move.splice import DestinationEdit
from lsp_server.markdown.document import Section, document_of
from lsp_server.markdown.editing import Gap, InsertedLines, Spliced, edit_lines
from lsp_server.markdown.inline import cells_of
from lsp_server.markdown.items import PSEUDO, Item, Kind
from lsp_server.markdown.lists import Marker, content_of, marker_of, with_marker
from lsp_server.markdown.ranges import items_around
from lsp_server.markdown.references import LinkRewriter
from lsp_server.markdown.shapes import Shape, shapes_of

# What stands between a label and its value.
_SEPARATOR = re.compile(r"[*_\]]*(?: ?[:：]| [—–-](?= ))?[*_]*[ \t]*")
_BULLET = Marker("", "-", " ")


class _Stated(NamedTuple):
    """The line that names the mission now: a heading, or a field of an item."""

    section: Section
    item: Item | None
    line: int
    label: re.Match[str]
    """Within that line, in NFC."""

    @property
    def prefix(self) -> str:
        """The line up to its value."""
        separator = _SEPARATOR.match(self.label.string, self.label.end())
        assert separator, "every part of the pattern is optional"
        return self.label.string[: separator.end()]

    @property
    def value(self) -> str:
        return self.label.string[len(self.prefix) :]

    @property
    def has_room(self) -> bool:
        """Whether a line of the same form can stand above it, as it cannot in a table or a quote."""
        item = self.item
        return not item or (item.first == self.line and item.kind in (Kind.LIST_ITEM, Kind.PARAGRAPH))


def plan_mission(workspace: Workspace, file: File, first: int, last: int) -> Plan:
    homes = homes_of(workspace, file.path)
    path = homes.destinations[Role.SESSION].path
    if path == file.path:
        raise Refusal(f"That is already in {workspace.name_of(path)}.")
    choice = Choice(first, last, Role.SESSION)
    extraction = extract(file, [choice], with_lead_ins=False)
    moved, old = extraction.items[0], readable(workspace, path)
    writes = writes_for(old if old.text.strip() else file)
    links = LinkRewriter(file, old)
    is_one_item = len(extraction.items) == 1 and moved.kind in (Kind.LIST_ITEM, Kind.PARAGRAPH)
    if is_one_item and moved.first == first:
        words = content_of(moved.lines, moved.kind is Kind.LIST_ITEM)
        words = words[marker_length(words) :] if checkbox_in(words) else words
        titled = edit_lines(with_title(old, writes["titles"][Role.SESSION], newline_of(file.text)))
        edit, source_lines = DestinationEdit(titled, {}, (), {}), moved.lines
    else:
        # A section or a row moves as it is, and the mission names it.
        words = _name_of(file, first, moved)
        edit, source_lines = run_move(workspace, file, [choice], with_lead_ins=False).edits[path], ()
    lines = links.rewritten(words).split("\n")
    definitions = list(definition_lines(links, source_lines, is_tight=False))
    named = _with_mission(edit.spliced.file, lines, definitions, writes, options_of(workspace, homes))
    result = finish_move(workspace, file, extraction, {path: edit.then(named)})
    return plan_of(
        workspace, result, "move", f"Made {quoted(lines[0])} the current mission in {workspace.name_of(path)}"
    )


def _name_of(file: File, first: int, moved: MovedItem) -> str:
    section = document_of(file).section_at(first)
    if section and section.first == first and section.body.title:
        return section.body.title
    if moved.kind is Kind.ROW:
        return " ".join(cells_of(moved.lines[0])[:2])
    return content_of(moved.lines[:1], moved.kind is Kind.LIST_ITEM)


def _with_mission(
    file: File,
    lines: Sequence[str],
    definitions: Sequence[InsertedLines],
    writes: Mapping[str, Any],
    options: Options,
) -> Spliced:
    stated = _stated_mission(file, options)
    if stated and _says(file, stated, lines):
        return edit_lines(file)
    bullet = style_of_file(file).marker or _BULLET
    removed: set[int] = set()
    inserted: dict[int, list[InsertedLines]] = {}
    if not stated or not stated.has_room:
        title = title_of(document_of(file))
        at = title.first + title.body.heading_lines if title else document_of(file).sections[0].first
        pieces = [_list_item(f"{writes['mission']}: ", lines, bullet)]
        gap = Gap.BLANK
        if title and title.items and title.items[0].kind is Kind.LIST_ITEM:
            at, gap = title.items[0].first, Gap.NONE
        if stated:
            removed = {stated.line}
            demoted = _demoted(stated, writes["previous-mission"], is_tight=False)
            inserted[stated.line] = [demoted._replace(gap=Gap.NONE)]
    else:
        at, removed = stated.line, {stated.line}
        pieces, gap = _in_place_of(file, stated, lines, bullet), Gap.NONE
        if placeholder := _placeholder(stated):
            removed.update(range(stated.line, placeholder.last + 1))
        else:
            pieces.append(_demoted(stated, writes["previous-mission"], is_tight=len(lines) == 1))
    inserted[at] = pieces + inserted.get(at, [])
    inserted.setdefault(len(file.lines), []).extend(definitions)
    return edit_lines(file, removed, inserted, {at: gap})


def _stated_mission(file: File, options: Options) -> _Stated | None:
    """The first such field outside finished or older entries, or else the first such heading."""
    document = document_of(file)
    fields, headings = [], []
    for section, inherited in zip(document.sections, outline_of(document, options.today), strict=True):
        heading = heading_of(section.body)
        if inherited.age is Age.OLDER or inherited.state in CLOSED or Topic.PAST in clear(heading.topics):
            continue
        for label, _, offset in labelled_in(section.body):
            line = section.first + offset
            if (found := _mission_label(label, file.lines[line])) and (items := items_around(section, line)):
                fields.append(_Stated(section, items[-1], line, found))
        is_part = section.body.heading_lines == 1 and section is not title_of(document)
        if is_part and (found := _mission_label(heading.label, file.lines[section.first])):
            headings.append(_Stated(section, None, section.first, found))
    return next(iter(fields + headings), None)


def _mission_label(label: str, line: str) -> re.Match[str] | None:
    """The place of the label in its line, if it names the mission."""
    if Topic.MISSION not in clear(topics_of_label(label)) or label in in_every_language("previous-mission"):
        return None
    words = map(re.escape, re.findall(r"[^\W_]+", without_numbering(label)))
    return re.search(r"[\W_]+".join(words) + r"\)?", unicodedata.normalize("NFC", line))


def _says(file: File, stated: _Stated, lines: Sequence[str]) -> bool:
    """After an attempt that stopped half way, the mission is there already."""
    holder = stated.item or next(iter(stated.section.items), None)
    if not holder or (stated.item and stated.value.strip() != lines[0].strip()):
        return False
    said = "".join("".join(file.lines[holder.first : holder.last + len(lines)]).split())
    return "".join("".join(lines).split()) in said and (bool(stated.item) or holder.text.endswith(lines[-1]))


def _placeholder(stated: _Stated) -> Item | None:
    """A mission such as `none` is not worth remembering."""
    if stated.item:
        is_alone = stated.item.first == stated.item.last and not stated.item.introduces
        return (
            stated.item if is_alone and (not stated.value.strip() or is_placeholder(stated.value)) else None
        )
    section = stated.section
    if stated.value.strip("*_ ") or len(section.items) > 1:
        return None
    if not section.items:
        return Item(Kind.PARAGRAPH, section.first, section.first, "", section.first)
    only = section.items[0]
    is_clear = all(part.first > only.last for part in section.trivia)
    return only if is_clear and is_placeholder(only.text.lstrip("-*+ ")) else None


def _in_place_of(file: File, stated: _Stated, lines: Sequence[str], bullet: Marker) -> list[InsertedLines]:
    """The new mission, in the form that the old one has."""
    line, shape = stated.label.string, shapes_of(file)[stated.line]
    if not stated.item:
        is_bold = stated.section.body.level == PSEUDO
        heading = f"**{stated.label[0]}**" if is_bold else line[: stated.label.end()]
        heading += "**" * (heading.count("**") % 2)
        return [InsertedLines([heading], [shape], Gap.NONE), _list_item("", lines, bullet)]
    prefix = stated.prefix.rstrip() + " "
    # Emphasis that was opened before the label and closed after the value.
    prefix = prefix.rstrip() + "** " if prefix.count("**") % 2 else prefix
    if stated.item.kind is Kind.PARAGRAPH:
        return [InsertedLines([prefix + lines[0], *lines[1:]], [shape, *[None] * len(lines[1:])], Gap.NONE)]
    marker = marker_of(line)
    piece = _list_item(prefix[len(marker.text) :], lines, marker)
    return [piece._replace(shapes=[shape, *piece.shapes[1:]], gap=Gap.NONE)]


def _demoted(stated: _Stated, label: str, is_tight: bool) -> InsertedLines:
    line, (start, end) = stated.label.string, stated.label.span()
    is_list_item = stated.item is not None and stated.item.kind is Kind.LIST_ITEM
    gap = Gap.NONE if is_list_item or (stated.item and is_tight) else Gap.BLANK
    return InsertedLines([line[:start] + label + line[end:]], [None], gap)


def _list_item(prefix: str, lines: Sequence[str], marker: Marker) -> InsertedLines:
    item = [f"- {prefix}{lines[0]}", *(f"  {line}" if line else "" for line in lines[1:])]
    return InsertedLines(with_marker(item, marker), [Shape(Kind.LIST_ITEM), *[None] * len(lines[1:])])


def plan_mission_request(workspace: Workspace, arguments: Arguments) -> Plan:
    return plan_mission(workspace, *requested_block(workspace, arguments))
