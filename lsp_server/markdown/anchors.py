"""The anchors by which a link can name a place in a file."""

import re
import unicodedata
from collections import Counter

from lsp_server.core.file import File
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import PREAMBLE, PSEUDO

_NAMED = re.compile(r"<\w+\s[^<>]*?\b(?:id|name)=[\"']([^\"'<>]+)[\"']|\{#([\w-]+)\}\s*$")
_NOT_SHOWN = re.compile(r"(?<=\])\([^()]*\)|</?[a-zA-Z][^<>]*>|<!--.*?-->|(?<!\w)_+(?=\S)|(?<=\S)_+(?!\w)")


def anchors_of(file: File) -> dict[int, list[str]]:
    """By line: GitHub's for a heading first, then those given by hand."""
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
