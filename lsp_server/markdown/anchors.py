"""The anchors by which a link can name a place in a file, and the redirection of links to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.text import split_keeping_ends
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import PREAMBLE, PSEUDO
from lsp_server.markdown.links import comparable, link_to, resolved, with_targets

Redirects = Mapping[tuple[str, str], tuple[Path, str]]
"""From a file, as `comparable` gives it, and an anchor in it, to where that is now."""

_NAMED = re.compile(r"<\w+\s[^<>]*?\b(?:id|name)=[\"']([^\"'<>]+)[\"']|\{#([\w-]+)\}\s*$")
_NOT_SHOWN = re.compile(r"(?<=\])\([^()]*\)|</?[a-zA-Z][^<>]*>|<!--.*?-->|(?<!\w)_+(?=\S)|(?<=\S)_+(?!\w)")


def anchors_of(file: File) -> dict[int, list[str]]:
    """The anchors of each line: GitHub's for a heading first, then explicit ones."""
    anchors: dict[int, list[str]] = {}
    seen: Counter[str] = Counter()
    for section in document_of(file).sections:
        if PREAMBLE < section.body.level < PSEUDO:
            slug = _slug(section.body.title)
            anchors[section.first] = [f"{slug}-{seen[slug]}" if seen[slug] else slug]
            seen[slug] += 1
    for number, line in enumerate(file.lines):
        if "<" in line or "{#" in line:
            for found in _NAMED.finditer(line):
                anchors.setdefault(number, []).append(unicodedata.normalize("NFC", found[1] or found[2]))
    return anchors


def _slug(title: str) -> str:
    shown = _NOT_SHOWN.sub("", title[:500]).strip().lower()
    kept = (each for each in shown if each in " -_" or unicodedata.category(each)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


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
