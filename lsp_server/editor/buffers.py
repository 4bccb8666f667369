"""The text of an open document. pygls's own copy breaks lines where editors do not, so we keep ours."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from lsprotocol import types

from lsp_server.core.file import File
from lsp_server.core.text import same_lines, split_keeping_ends
from lsp_server.disk.reading import MOST_BYTES, read_file, too_large
from lsp_server.editor.positions import from_units


@dataclass
class Buffer:
    path: Path
    version: int
    text: str
    on_disk: File | None = None
    _last_saved: str | None = None
    """The text when it last agreed with the disk. While it is still that, the user has edited nothing."""
    _lines: list[str] | None = field(default=None, repr=False)
    _file: File | None = field(default=None, repr=False)

    def change(self, event: types.TextDocumentContentChangeEvent, encoding: str) -> None:
        self._file = None
        if not isinstance(event, types.TextDocumentContentChangePartial):
            self.text, self._lines = event.text, None
            return
        lines = self._lines = self._lines or split_keeping_ends(self.text)
        start, end = event.range.start, event.range.end
        # With a line to either side, since an edit can join a CR to an LF or add to an unfinished line.
        first, stop = max(0, min(start.line, len(lines)) - 1), end.line + 2

        def offset(position: types.Position) -> int:
            line = lines[position.line].rstrip("\r\n") if position.line < len(lines) else ""
            return sum(map(len, lines[first : position.line])) + from_units(
                line, position.character, encoding
            )

        around = "".join(lines[first:stop])
        lines[first:stop] = split_keeping_ends(around[: offset(start)] + event.text + around[offset(end) :])
        self.text = "".join(lines)

    def compare_with_disk(self) -> None:
        old, self.on_disk = self.on_disk, read_file(self.path)
        if self.on_disk and same_lines(self.text, self.on_disk.text):
            self._last_saved = self.text
        if not (
            old and self.on_disk and (old.text, old.problem) == (self.on_disk.text, self.on_disk.problem)
        ):
            self._file = None

    @property
    def file(self) -> File:
        if self._file is None:
            self._file = self._as_file()
        return self._file

    @property
    def is_behind_disk(self) -> bool:
        """Another program has written or removed the file, and the editor has not followed yet."""
        return self.text == self._last_saved and self.file.unsaved

    @property
    def is_in_conflict(self) -> bool:
        """Both the buffer and the file on disk have changed since they last agreed."""
        if self.on_disk is None or self._last_saved is None:
            return False
        return not any(same_lines(self.on_disk.text, text) for text in (self._last_saved, self.text))

    @property
    def is_removed(self) -> bool:
        """The file is gone and the user has edited nothing. VS Code keeps such a buffer even with no tab."""
        return self.on_disk is None and self.is_behind_disk

    def _as_file(self) -> File:
        disk = self.on_disk
        if len(self.text) > MOST_BYTES:
            return too_large(self.path, len(self.text))
        if (
            disk
            and not disk.problem
            and _nearly_as_long(self.text, disk.text)
            and same_lines(self.text, disk.text)
        ):
            self._last_saved = self.text
            return replace(disk, text=self.text)
        if (
            disk
            and "\ufffd" in self.text
            and (disk.problem or disk.encoding != "utf-8")
            and "\ufffd" not in disk.text
        ):
            # Saving this buffer would put U+FFFD in place of every character that the editor misread.
            encoding = "another encoding" if disk.problem else disk.encoding.upper()
            return File(
                self.path, problem=f"The editor has misread it. Reopen it in {encoding} before saving."
            )
        form = disk if disk and not disk.problem else File(self.path)
        return replace(form, text=self.text, unsaved=True)


def _nearly_as_long(one: str, other: str) -> bool:
    """Spares a keystroke the cost of normalising two long texts that cannot be equal."""
    return "\r" in one or "\r" in other or abs(len(one) - len(other)) <= 1
