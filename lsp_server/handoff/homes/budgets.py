"""The budget of a file: the default, or its layout's, under whatever the configuration says."""

from pathlib import Path

from lsp_server.core.settings import Budget
from lsp_server.core.vocabulary import Role
from lsp_server.core.workspace import HomeSet
from lsp_server.handoff.homes.paths import matches, names_outright, relative_to

_UNSET = Budget()
_DEFAULTS = {Role.SESSION: Budget(lines=60, characters=9000)}


def budget_for(homes: HomeSet, path: Path) -> Budget | None:
    """The budget of one of the set's files. None if it has no limit of any kind."""
    role, found = homes.members[path], homes.layouts.get(path)
    default = (found and found.layout.budgets.get(role)) or _DEFAULTS.get(role, _UNSET)
    budget = _overlaid(default, configured_budget(homes, path))
    return budget if any(budget) else None


def configured_budget(homes: HomeSet, path: Path) -> Budget:
    """What the configuration says of the member's role, under what it says of the file itself."""
    settings = homes.settings
    budget = settings.role_budgets.get(homes.members[path], _UNSET)
    if settings.path and settings.file_budgets:
        relative = relative_to(path, settings.path.parent)
        patterns = [pattern for pattern in settings.file_budgets if matches(pattern, relative)]
        for pattern in sorted(patterns, key=lambda pattern: names_outright(pattern, relative)):
            budget = _overlaid(budget, settings.file_budgets[pattern])
    return budget


def _overlaid(below: Budget, above: Budget) -> Budget:
    if above is _UNSET:
        return below
    return Budget._make(old if new is None else new for old, new in zip(below, above, strict=True))
