"""What a rule reports, and what can be done about it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.text import Edit, Span
from lsp_server.core.vocabulary import Code, Command, Role, Severity


class Request(NamedTuple):
    """Work that is planned when it is chosen, from the text as it is then: LSP command `onehome.<name>`."""

    name: Command
    arguments: Mapping[str, Any]
    """Plain JSON. `path` is the absolute path of the file that the work starts from."""


class Fix(NamedTuple):
    title: str
    action: Request | tuple[Edit, ...]
    """Edits are to the finding's own file. Those that delete words are journalled all the same."""


class Related(NamedTuple):
    path: Path
    span: Span
    message: str


@dataclass(frozen=True)
class Finding:
    code: Code
    severity: Severity
    message: str
    path: Path
    span: Span
    """The whole block. Editors underline its first line only."""
    home: Role | None = None
    related: tuple[Related, ...] = ()
    dimmed: Span | None = None
    """Text that an editor should fade."""
    fixes: Callable[[], Iterable[Fix]] = field(default=tuple, compare=False, repr=False)
    """Best first. Called only when someone asks, so that typing does not pay for them."""
    grouped: tuple[int, ...] = ()
    """If it stands for several places in its file, the first line of each."""
