"""Take lines out of a text and put others in, then parse it again to see that every seam holds.

Text above `---` turns into a heading, text below a table into a row, indented text below a list into a
part of it. A seam that does such a thing is widened; if that does not help, the edit is refused.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.plan import Refusal
from lsp_server.core.text import newline_of, split_keeping_ends
from lsp_server.markdown.document import document_of
from lsp_server.markdown.ranges import is_blank
from lsp_server.markdown.shapes import Shape, shapes_of

_DIVIDER = "<!-- -->"
# Each round widens a seam by one step, and one mended seam can uncover the next.
_MOST_ROUNDS = 6


class Gap(IntEnum):
    NONE = 0
    BLANK = 1
    DIVIDER = 2
    """An empty comment between blank lines: the one thing that ends any list and shows nothing."""


class InsertedLines(NamedTuple):
    lines: Sequence[str]
    shapes: Sequence[Shape | None]
    """What its lines must turn out to be; None for no demand."""
    gap: Gap = Gap.BLANK
    """The least space above it."""
    name: Hashable = None
    """A key for `Spliced.placed`."""


class Spliced(NamedTuple):
    file: File
    kept: Mapping[int, int]
    """From each old line that is left to its new number."""
    placed: Mapping[Hashable, int]
    """The first line of each named insertion."""

    def then(self, edit: "Spliced") -> "Spliced":
        """Both edits as one."""
        return edit._replace(kept={old: edit.kept[new] for old, new in self.kept.items() if new in edit.kept})


def edit_lines(
    file: File,
    removed: Collection[int] = (),
    inserted: Mapping[int, Sequence[InsertedLines]] | None = None,
    gaps: Mapping[int, Gap] | None = None,
    newline: str = "\n",
) -> Spliced:
    """Remove and insert lines. New ones go before the line that is their key.

    `gaps` is the least space above lines that stay. Kept lines keep their bytes.
    New ones end like the file's first, or with `newline` if it has none.
    """
    ending = newline_of(file.text + " " + newline)
    widened: dict[Hashable, Gap] = {}
    for _ in range(_MOST_ROUNDS):
        draft = _EditedText(ending, widened)
        draft.build(file, removed, inserted or {}, gaps or {})
        after = replace(file, text="".join(draft.raw))
        if problem := document_of(after).problem:
            raise Refusal(f"{file.path.name} could not be read after that. {problem}")
        faults = draft.faults(shapes_of(after))
        if not faults:
            return Spliced(after, draft.kept, draft.placed)
        if not draft.widen(faults):
            break
    raise Refusal(
        f"That would change what “{after.lines[min(faults)].strip()[:60]}” means in {file.path.name}, "
        "so nothing was changed. Move the enclosing item or section instead."
    )


class _Seam(NamedTuple):
    key: Hashable
    gap: Gap
    above: int
    below: int


@dataclass
class _EditedText:
    ending: str
    widened: dict[Hashable, Gap]
    raw: list[str] = field(default_factory=list)
    expected: dict[int, Shape] = field(default_factory=dict)
    seams: list[_Seam] = field(default_factory=list)
    kept: dict[int, int] = field(default_factory=dict)
    placed: dict[Hashable, int] = field(default_factory=dict)
    last_text: int = -1

    def build(
        self,
        file: File,
        removed: Collection[int],
        inserted: Mapping[int, Sequence[InsertedLines]],
        gaps: Mapping[int, Gap],
    ) -> None:
        shapes, disturbed = shapes_of(file), False
        for number, raw in enumerate([*split_keeping_ends(file.text), ""]):
            for index, new in enumerate(inserted.get(number, ())):
                self._insert((number, index), new)
                disturbed = True
            if number in removed:
                disturbed = True
            elif raw:
                if disturbed and not is_blank(file.lines[number]):
                    self._seam(number, gaps.get(number, Gap.NONE))
                    disturbed = False
                self._add(file.lines[number], shapes[number], raw)
                self.kept[number] = len(self.raw) - 1

    def faults(self, shapes: Sequence[Shape | None]) -> set[int]:
        return {line for line, shape in self.expected.items() if not shape.allows(shapes[line])}

    def widen(self, faults: Collection[int]) -> bool:
        """Whether there was a seam beside a fault that could be made wider."""
        below = [seam for seam in self.seams if seam.below in faults and seam.gap < Gap.DIVIDER]
        above = [seam for seam in self.seams if seam.above in faults and seam.gap < Gap.BLANK]
        # One bad seam can spoil all that follows it, so those with sound text above them go first.
        chosen = [seam for seam in below if seam.above not in faults] + above or below
        for seam in chosen:
            self.widened[seam.key] = Gap(seam.gap + 1)
        return bool(chosen)

    def _insert(self, key: Hashable, new: InsertedLines) -> None:
        self._seam(key, new.gap)
        self.placed.setdefault(new.name, len(self.raw))
        for line, shape in zip(new.lines, new.shapes, strict=True):
            self._add(line, shape)

    def _seam(self, key: Hashable, least: Gap) -> None:
        above = self.last_text
        gap = max(least if above >= 0 else Gap.NONE, self.widened.get(key, Gap.NONE))
        has_blank = above < len(self.raw) - 1
        if gap >= Gap.BLANK and not has_blank:
            self._add("")
        if gap is Gap.DIVIDER:
            self._add(_DIVIDER)
            self._add("")
        self.seams.append(_Seam(key, max(gap, Gap(has_blank)), above, len(self.raw)))

    def _add(self, line: str, shape: Shape | None = None, raw: str = "") -> None:
        raw = raw or line + self.ending
        if not self.raw and raw.startswith("\ufeff"):
            self.raw.append(self.ending)  # or it would be read back as a byte order mark
        if self.raw and not self.raw[-1].endswith(("\n", "\r")):
            self.raw[-1] += self.ending
        if raw == "\n" and self.raw and self.raw[-1].endswith("\r"):
            raw = "\r\n"  # or the two endings would read as one
        if not is_blank(line):
            self.last_text = len(self.raw)
            if shape:
                self.expected[len(self.raw)] = shape
        self.raw.append(raw)
