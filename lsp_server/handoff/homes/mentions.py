"""What a rules file says about other files: which it imports, and which holds what."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import Files
from lsp_server.handoff.homes.paths import joined
from lsp_server.language.lexicon import phrases, words
from lsp_server.language.phrases import fold
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import Kind
from lsp_server.markdown.links import without_code

IMPORTING_NAME = "claude.md"
_MOST_HOPS = 4
_LONGEST_LINE = 600
_WORDS_AROUND = 10

_IMPORT = re.compile(r"(?<![^\s(])@([\w./-]*\w)")
_PATH = re.compile(
    r"(?<![\w/.~$:\\*{}<>-])(?:[\w.-]{1,80}/){0,8}(?:[\w.-]{1,80}\.[mM][dD](?![A-Za-z0-9/*]|\.\w)"
    r"|[\w.-]{1,80}/(?=[`\s,)]|\.?$|YYYY|<|\{))"
)
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\(([^()\s#]{1,300})[^()]{0,300}\)")
_SENTENCE_END = re.compile(r"[.;!?。](?:\s|$)")


class FileMention(NamedTuple):
    path: str
    """As it is written. That of a folder ends in `/`."""
    line: int
    roles: frozenset[Role]
    """What the sentence says that the file holds."""
    vague_roles: frozenset[Role]
    """Likewise, in words such as "history" that are said of other files too."""
    is_kept_up: bool
    """The agent is to read it at the start, or to update it."""
    words: str
    """The rest of the sentence, folded."""


@cached_on
def mentions_in(file: File) -> tuple[FileMention, ...]:
    """Each Markdown file and folder that the text names, unless it says not to use it."""
    return tuple(
        mention
        for number, line in enumerate(file.lines)
        if ".md" in line.lower() or "/" in line
        for sentence in _SENTENCE_END.split(_LINK.sub(_link_as_words, line[:_LONGEST_LINE]))
        for mention in _mentions(sentence, number)
    )


def with_imports(path: Path, root: Path, disk: Files) -> list[File]:
    """The file and, for a CLAUDE.md, those within the root that it imports with `@path`, each once."""
    files: dict[Path, File] = {}
    level = [path]
    for _ in range(1 + _MOST_HOPS if path.name.casefold() == IMPORTING_NAME else 1):
        read = [file for each in dict.fromkeys(level) if each not in files and (file := disk.read(each))]
        files |= {file.path: file for file in read}
        targets = (joined(file.path.parent, name) for file in read for name in _imports_in(file))
        level = [target for target in targets if target.is_relative_to(root)]
    return list(files.values())


@cached_on
def _imports_in(file: File) -> tuple[str, ...]:
    items = document_of(file).items if "@" in file.text else ()
    texts = (without_code(item.text) for item in items if item.kind is not Kind.CODE and "@" in item.text)
    return tuple(name for text in texts for name in _IMPORT.findall(text))


def _link_as_words(link: re.Match[str]) -> str:
    return link[2] if _PATH.search(link[1]) else f"{link[1]} {link[2]}"


def _mentions(sentence: str, line: int) -> Iterator[FileMention]:
    paths = _PATH.findall(sentence)
    if not paths:
        return
    around = [fold(part) for part in _PATH.split(sentence)]
    rest = " ".join(filter(None, around))
    if any(words("disused").within(rest)):
        return
    is_kept_up = f"@{paths[0]}" in sentence or any(words("upkeep").within(rest))
    # Of several files, each is described by the words after it, unless the sentence ends with a file.
    before = [" ".join(part.split()[-_WORDS_AROUND:]) for part in around[:-1]]
    after = [" ".join(part.split()[:_WORDS_AROUND]) for part in around[1:]]
    describing = [f"{before[0]} {after[0]}".strip()] if len(paths) == 1 else after if after[-1] else before
    for path, text in zip(paths, describing, strict=True):
        cues = [match.cue for match in phrases("holdings").within(text) if match.cue.key != "none"]
        roles = frozenset(Role(cue.key) for cue in cues if not cue.is_weak)
        yield FileMention(path, line, roles, frozenset(Role(cue.key) for cue in cues), is_kept_up, rest)
