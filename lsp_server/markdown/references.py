"""Reference definitions and footnotes, which follow the text that uses them."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Item, Kind
from lsp_server.markdown.links import rebased, targets_in, with_targets, without_code
from lsp_server.markdown.ranges import lines_of

_BRACKETS = re.compile(r"(?<!\\)\[([^\[\]]{1,999})\]")
_LABEL = re.compile(r"\s*\[((?:[^\]\\]|\\.)*)\]:")
_ANOTHER_LABEL = re.compile(r"\[[^\]^]")


@cached_on
def definitions_of(file: File) -> Mapping[str, Item]:
    """The link and footnote (`^`) definitions by label. Of two with one label the first counts."""
    definitions: dict[str, Item] = {}
    for section in document_of(file).sections:
        for part in section.trivia:
            if part.kind is Kind.DEFINITION and (label := _LABEL.match(part.text)):
                definitions.setdefault(_normal(label[1]), part)
    return definitions


def orphaned_definitions(file: File, gone: Collection[int], remainder: str = "") -> set[int]:
    """The lines of the definitions that only removed lines use. `remainder` is text that replaces those."""
    definitions = definitions_of(file)
    if not definitions:
        return set()
    defining = {line for item in definitions.values() for line in lines_of(item)}
    leaving = _needed(file, (file.lines[line] for line in sorted(gone) if line not in defining))
    staying = [text for line, text in enumerate(file.lines) if line not in gone and line not in defining]
    staying += [remainder, *(definitions[label].text for label in definitions.keys() - leaving)]
    return {line for label in leaving - _needed(file, staying) for line in lines_of(definitions[label])}


def rebased_definitions(source: File, lines: Iterable[str], destination: Path) -> Iterator[tuple[str, str]]:
    """The targets, before and after, that change in the definitions which follow these lines."""
    for label in sorted(_needed(source, lines)) if definitions_of(source) else ():
        for target in targets_in(definitions_of(source)[label].text):
            if (new := rebased(target, source.path, destination)) != target:
                yield target, new


@dataclass
class LinkRewriter:
    """Rewrites text from one file so that its links and footnotes mean the same in another."""

    source: File
    destination: File
    labels: dict[str, str] = field(default_factory=dict)
    """From each label met so far to the one that it has in the destination."""
    _missing: set[str] = field(default_factory=set)

    def rewritten(self, text: str) -> str:
        text = with_targets(text, lambda target: rebased(target, self.source.path, self.destination.path))
        return _relabelled(text, definitions_of(self.source), self._label_for)

    def rewritten_lines(self, lines: Iterable[str]) -> list[str]:
        return self.rewritten("\n".join(lines)).split("\n")

    def definitions_for(self, lines: Iterable[str]) -> Iterator[tuple[Item, str]]:
        """The definitions that these lines of the source need and the destination lacks, with their text."""
        needed = _needed(self.source, lines) if definitions_of(self.source) else set()
        for label, item in definitions_of(self.source).items():
            if label in needed:
                written, body = _label_and_body(self.source, item)
                new = self._label_for(label)
                if label in self._missing:
                    yield item, f"[{written if new == label else new}]:{self._rewritten_body(label, body)}"

    def _rewritten_body(self, label: str, body: str) -> str:
        return self.rewritten(f"[{'^' * label.startswith('^')}\1]:{body}").partition("]:")[2]

    def _label_for(self, label: str) -> str:
        if label not in self.labels:
            self.labels[label] = label  # a footnote may refer to itself
            body = self._rewritten_body(
                label, _label_and_body(self.source, definitions_of(self.source)[label])[1]
            )
            same = self._labels_by_body.get((label.startswith("^"), _normal_body(body)), [])
            if same and (label in same or label in self._taken):
                self.labels[label] = label if label in same else same[0]
            else:
                self._missing.add(label)
                if label in self._taken:
                    self.labels[label] = self._free_label(label)
        return self.labels[label]

    def _free_label(self, label: str) -> str:
        stem, is_number = "^" * label.startswith("^"), label.lstrip("^").isdigit()
        choices = (f"{stem}{number}" if is_number else f"{label}-{number}" for number in count(2))
        free = next(new for new in choices if new not in self._taken and new not in self._in_source)
        self._taken.add(free)
        return free

    @cached_property
    def _taken(self) -> set[str]:
        """Plain bracketed words count too: a definition would turn them into links."""
        return {_normal(label) for label in _mentions(self.destination.text)}

    @cached_property
    def _in_source(self) -> set[str]:
        return {_normal(label) for label in _mentions(self.source.text)}

    @cached_property
    def _labels_by_body(self) -> dict[tuple[bool, str], list[str]]:
        labels: dict[tuple[bool, str], list[str]] = {}
        for label, item in definitions_of(self.destination).items():
            body = _normal_body(_label_and_body(self.destination, item)[1])
            labels.setdefault((label.startswith("^"), body), []).append(label)
        return labels


def _needed(file: File, lines: Iterable[str]) -> set[str]:
    """The labels that the lines use, directly or through a footnote."""
    definitions = definitions_of(file)
    needed: set[str] = set()
    texts = ["\n".join(lines)]
    while texts:
        # Code is not left out: one definition too many does no harm.
        found = {_normal(label) for label in _mentions(texts.pop())} & definitions.keys() - needed
        needed |= found
        texts += [definitions[label].text for label in found]
    return needed


def _mentions(text: str) -> Iterator[str]:
    return (found[1] for found in _BRACKETS.finditer(text) if not text.startswith("(", found.end()))


def _relabelled(text: str, defined: Collection[str], label_for: Callable[[str], str]) -> str:
    if not defined or "[" not in text:
        return text
    pieces, done = [], 0
    for found in _BRACKETS.finditer(without_code(text)):
        start, end = found.span()
        label = _normal(text[start + 1 : end - 1])
        is_footnote = label.startswith("^")
        is_link_text = text.startswith("(", end) or _ANOTHER_LABEL.match(text, end)
        if label not in defined or (is_link_text and not is_footnote) or (new := label_for(label)) == label:
            continue
        if is_footnote or text[start - 1 : start] == "]":
            pieces += [text[done:start], f"[{new}]"]
            done = end
        else:
            pieces += [text[done:end], f"[{new}]"]
            done = end + 2 * text.startswith("[]", end)
    return "".join([*pieces, text[done:]])


def _label_and_body(file: File, definition: Item) -> tuple[str, str]:
    """A definition's label as written, and all after the colon."""
    label, _, body = "\n".join(file.lines[definition.first : definition.last + 1]).partition("]:")
    return label.lstrip()[1:], body


def _normal(label: str) -> str:
    return _normal_body(label).casefold()


def _normal_body(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
