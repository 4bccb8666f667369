"""How much of its budget a file uses, and on which line the budget ends."""

from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.memo import kept_with_owner
from lsp_server.core.settings import Budget
from lsp_server.core.text import with_lf


class Use(NamedTuple):
    unit: str
    """`line`, `character` or `byte`."""
    used: int
    limit: int

    @property
    def share(self) -> float:
        return self.used / self.limit


@kept_with_owner
def budget_use(file: File, budget: Budget) -> tuple[Use, ...]:
    """One for each limit that is set, the fullest first."""
    uses = []
    if budget.lines:
        uses.append(Use("line", len(file.lines), budget.lines))
    if budget.characters:
        uses.append(Use("character", len(with_lf(file.text)), budget.characters))
    if budget.bytes:
        uses.append(Use("byte", len(file.text.encode(errors="replace")), budget.bytes))
    return tuple(sorted(uses, key=lambda use: -use.share))
