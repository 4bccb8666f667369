"""Keep links working when the headings that they point at move, or get another number."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.text import split_keeping_ends
from lsp_server.markdown.document import document_of
from lsp_server.markdown.links import comparable, link_to, resolved, with_targets

Redirects = Mapping[tuple[str, str], tuple[Path, str]]
"""From a file, as `comparable` gives it, and an anchor in it, to where that is now."""


def redirected(file: File, redirects: Redirects) -> File:
    """The file with its links led to where their headings are now. No line is added or removed."""

    def change(target: str) -> str:
        if "#" not in target or ":" in target.partition("#")[0]:
            return target
        old = resolved(target, file.path)
        path, anchor = redirects.get(old, (None, ""))
        if path == file.path and anchor:
            return f"#{anchor}"
        if not path:
            return target
        spelt = target.partition("#")[0] if comparable(path) == old[0] else link_to(path, file.path)
        return (spelt or path.name) + (f"#{anchor}" if anchor else "")

    if not redirects or "#" not in file.text:
        return file
    raw = split_keeping_ends(file.text)
    for section in document_of(file).sections:
        lines = file.lines[section.first : section.end]
        if not any("#" in line.lstrip("# ") for line in lines):
            continue
        changed = with_targets("\n".join(lines), change).split("\n")
        for number, (old, new) in enumerate(zip(lines, changed, strict=True), section.first):
            raw[number] = new + raw[number][len(old) :]
    text = "".join(raw)
    return file if text == file.text else replace(file, text=text)
