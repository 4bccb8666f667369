"""Write a task as the backlog writes its entries: as a list item, a row or a heading."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lsp_server.core.file import File
from lsp_server.handoff.brief.conditions import is_condition_label
from lsp_server.handoff.brief.listed_entries import ListedEntry, name_column
from lsp_server.handoff.loop.task import Task, is_open_mark, task_on
from lsp_server.handoff.model.item import id_defined_by, read_text
from lsp_server.handoff.model.state import CLOSED, State, checkbox_in, named_state
from lsp_server.handoff.move.render.list_style import bullet_of
from lsp_server.handoff.pointers.backlog_ids import id_of_line
from lsp_server.language.ids import mentions_in, own_id
from lsp_server.markdown.document import document_of
from lsp_server.markdown.inline import as_cell, cells_of, plain, written_cells
from lsp_server.markdown.items import PSEUDO, Kind

_OPENING = re.compile(r"[*_`\[(]*$")
_CLOSING = re.compile(r"[*_`\])]*(?:[:：.]| [—–-](?= ))?[*_]*")
_PAIRS = {"[": "]", "(": ")"}
# A label and its colon, at the start of a line or set off within one.
_FIELD = re.compile(
    r"(?P<lead>^\s*(?:[-*+] +)?|\s+[—–|·-]\s+|\s*\(|;\s+)"
    r"[*_]*(?P<label>[^\W\d_][\w ]{0,30}?)[*_]*[:：][*_]* *"
)


class EntryStyle(NamedTuple):
    """How a backlog writes its entries."""

    file: File
    entries: Sequence[ListedEntry]
    writes: Mapping[str, Any]

    @property
    def model(self) -> ListedEntry | None:
        """The entry to imitate: the last of the commonest form, open and with an ID if there is such."""
        entries = [each for each in self.entries if each.entry.id] or self._unnumbered()
        entries = [each for each in entries if each.entry.progress not in CLOSED] or entries
        forms = [each.item and each.item.kind for each in entries]
        usual = max(
            reversed(forms), key={form: forms.count(form) for form in set(forms)}.__getitem__, default=None
        )
        alike = [each for each, form in zip(entries, forms, strict=True) if form is usual]
        return alike[-1] if alike else None

    def _unnumbered(self) -> list[ListedEntry]:
        """A table without IDs may be about anything, unless it has conditions or is the whole backlog."""
        groups = [
            item.group if (item := each.item) and item.kind is Kind.ROW else None for each in self.entries
        ]
        is_all = len(set(groups)) == 1
        return [
            each
            for each, table in zip(self.entries, groups, strict=True)
            if table is None or is_all or any(map(is_condition_label, cells_of(self.file.lines[table])))
        ]


def with_id(task: Task, backlog_id: str, style: EntryStyle) -> Task:
    """The ID goes first, marked as in the backlog's other entries: `**B-7**`, `[B-7]`, `B-7:`."""
    return task._replace(lines=[numbered(task.lines[0], backlog_id, style), *task.lines[1:]])


def numbered(name: str, backlog_id: str, style: EntryStyle) -> str:
    model = style.model
    sample = task_on(style.file, model.first, model.last).lines[0] if model and model.entry.id else ""
    line = f"{backlog_id} {name}"
    for found in mentions_in(sample)[:1]:
        before, after = sample[: found.start], sample[found.end :]
        opening, closing = _matched(_OPENING.search(before)), _matched(_CLOSING.match(after))
        label = (
            before.removesuffix(opening) if before.removesuffix(opening).rstrip("*_ ").endswith(":") else ""
        )
        closers = "".join(_PAIRS.get(mark, mark) for mark in reversed(opening))
        if closers.strip("*_") in closing and closers.strip("`])") in closing:
            line = f"{label}{opening}{backlog_id}{closing} {name}"
        elif after.endswith(closers) and closers not in name:  # the marks enclose the whole name
            line = f"{label}{opening}{backlog_id}{closing} {name}{closers}"
        else:
            line = f"{label}{opening}{backlog_id}{closers} {name}"
    # "B-7 to be tested" would read as a remark about B-7.
    return line if id_of_line(plain(line)) == backlog_id else f"{backlog_id}: {name}"


def with_condition(task: Task, condition: str | None, style: EntryStyle) -> Task:
    """Under the backlog's own label. No condition is written as "now", if most entries state one."""
    own_label = style.writes["condition"]
    field = next(_condition_fields(style), None)
    if not condition:
        if 2 * sum(each.entry.condition is not None for each in style.entries) < len(style.entries):
            return task
        if style.entries and not field:
            return task
        is_own = not field or field["label"].casefold() == own_label.casefold()
        condition = style.writes["now" if is_own else "none"]
    if field is None:
        return task.with_details([f"{bullet_of(style.file).strip()} {own_label}: {condition}"])
    if field.start() == 0:
        return task.with_details([f"{field.group().rstrip()} {condition}"])
    inline = f"{field.group().rstrip()} {condition}{')' * ('(' in field['lead'])}"
    return task._replace(lines=[task.lines[0] + inline, *task.lines[1:]])


def as_entry(task: Task, style: EntryStyle) -> list[str]:
    """The lines in the backlog's form. A row comes with its table's head."""
    model = style.model
    item = model and model.item
    if model and not item:
        return _as_heading(task, model.section.body.level)
    if item and item.kind is Kind.ROW:
        head = style.file.lines[item.group : item.group + 2]
        row = _as_row(task, head[0], style.file.lines[item.first])
    elif not model and (head := empty_table(style.file)[1]):
        row = _as_row(task, head[0], None)
    else:
        head, row = [], None
    if row:
        return [*head, row]
    has_box = item and checkbox_in(item.text) and not checkbox_in(task.lines[0])
    prefix = "- [ ] " if has_box else "- "
    if model and item and model.last > item.last and all(line.startswith("- ") for line in task.lines[1:]):
        return [prefix + task.lines[0], *task.lines[1:]]  # its fields stand beside it, not within it
    return task.as_item(prefix)


def empty_table(file: File) -> tuple[int, list[str]]:
    """The first line and the head of a table whose last entry has left. No lines if there is none."""
    for section in document_of(file).sections:
        for part in section.trivia:
            if part.kind is Kind.TABLE_HEAD and all(item.group != part.first for item in section.items):
                return part.first, file.lines[part.first : part.last + 1]
    return 0, []


def _condition_fields(style: EntryStyle) -> Iterator[re.Match[str]]:
    """Where the entries label a condition, from the last entry up."""
    for listed in reversed(style.entries):
        if listed.entry.condition is None:
            continue
        for number, line in enumerate(task_on(style.file, listed.first, listed.last).lines):
            fields = (found for found in _FIELD.finditer(line[:400]) if number or found.start())
            yield from (found for found in fields if is_condition_label(found["label"]))


def _as_heading(task: Task, level: int) -> list[str]:
    name, *details = task.lines
    heading = f"**{name.replace('**', '')}**" if level == PSEUDO else f"{'#' * max(level, 2)} {name}"
    return [heading, *[""] * any(details[:1]), *details]


def _as_row(task: Task, header: str, sample: str | None) -> str | None:
    """None if the task has details that no column is for."""
    columns = cells_of(header)
    shown = [*cells_of(sample or ""), *[""] * len(columns)][: len(columns)]
    if sample:
        named = name_column(columns, shown)
        id_column = next((at for at, cell in enumerate(shown) if at < named and own_id(cell) == cell), None)
    else:
        id_column = 0 if columns[0].upper() in ("ID", "#") and columns[1:] else None
        named = 0 if id_column is None else 1
    cells = [""] * len(columns)
    cells[named] = task.lines[0]
    if id_column is not None and id_defined_by(task.lines[0]):
        cells[id_column], _, cells[named] = task.lines[0].partition(" ")
    for line in task.lines[1:]:
        label, value = read_text(line).label, line.partition(": ")[2]
        column = _column_for(label, columns) if line.startswith(("- ", "* ", "+ ")) else None
        if column is not None and not cells[column]:
            cells[column] = value
        elif is_condition_label(label):
            cells[named] += f" ({label}: {value})"
        else:
            return None
    for at, cell in enumerate(written_cells(sample or "")[: len(columns)]):
        if not cells[at] and is_open_mark(cell) and named_state(cell) is State.OPEN:
            cells[at] = cell
    return "| " + " | ".join(map(as_cell, cells)) + " |"


def _column_for(label: str, columns: Sequence[str]) -> int | None:
    same = (at for at, column in enumerate(columns) if label and column == label)
    alike = (
        at for at, column in enumerate(columns) if is_condition_label(column) and is_condition_label(label)
    )
    return next(same, next(alike, None))


def _matched(found: re.Match[str] | None) -> str:
    return found.group() if found else ""
