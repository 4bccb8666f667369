"""Which files of a set are compared. Of a log that has grown for years, most days no longer matter."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lsp_server.core.file import File
from lsp_server.core.memo import cached_on
from lsp_server.core.vocabulary import LINTED_ROLES, Role
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.names import is_set_aside, own_role, without_language
from lsp_server.handoff.homes.paths import project_of, steps
from lsp_server.handoff.model.heading import heading_of
from lsp_server.handoff.model.item import readings_of
from lsp_server.handoff.model.state import CLOSED
from lsp_server.language.dates import date_in
from lsp_server.language.ids import ids_in, plain_id
from lsp_server.language.lexicon import pattern
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import SectionBody

RECENT_RUNS = 30
"""So many of the files in `runs/` that are named after their day are always compared: about a month's."""
_OPENING = 700


def compared_files(workspace: Workspace, homes: HomeSet) -> Iterator[tuple[File, Role]]:
    """All but the older days of the log. Of those, only the ones that name an entry which is still open."""
    current, old = by_age(homes)
    files = [
        (workspace.file(path), role) for path, role in current if _counts(path, role, homes, workspace.root)
    ]
    yield from (each for each in files if not _is_rendered(each[0]))
    linted = (document_of(file) for file, role in files if old and role in LINTED_ROLES)
    wanted = frozenset().union(*(_open_ids(section.body) for each in linted for section in each.sections))
    for file in map(workspace.file, old if wanted else ()):
        if not wanted.isdisjoint(ids_named_in(file)):
            yield file, Role.RUNS


@cached_on
def ids_named_in(file: File) -> frozenset[str]:
    """As `plain_id` spells them. The file is not parsed."""
    return frozenset(map(plain_id, ids_in(file.text)))


@cached_on
def by_age(homes: HomeSet) -> tuple[Sequence[tuple[Path, Role]], Sequence[Path]]:
    """The members with their roles, and apart from them the older days of the log."""
    runs = homes.paths(Role.RUNS)
    days = sorted(
        (day, str(path), path) for path in runs if len(runs) > RECENT_RUNS and (day := date_in(path.stem))
    )
    old = dict.fromkeys(path for _, _, path in days[:-RECENT_RUNS])
    current = (pair for pair in homes.members.items() if pair[0] not in old)
    return [(path, role) for path, role in current if not _is_translation(path, homes)], list(old)


def _counts(path: Path, role: Role, homes: HomeSet, root: Path) -> bool:
    """Whether it speaks of the session file's work, unlike `examples/TODO.md` or `web/AGENTS.md`."""
    if role is Role.RUNS or not homes.session or path == homes.session:
        return True
    if role is Role.RULES and own_role(path.name):
        return homes.session.is_relative_to(project_of(root, path.parent))
    _, down = steps(homes.session.parent, path.parent)
    return not down or not any(map(is_set_aside, path.parent.parts[-down:]))


@cached_on
def _is_rendered(file: File) -> bool:
    """Whether its opening says that a tool writes it from a source, which is then its facts' one home."""
    return pattern("rendered").search(file.text[:_OPENING].lower()) is not None


def _is_translation(path: Path, homes: HomeSet) -> bool:
    """`STATUS.ko.md` beside `STATUS.md` repeats it on purpose."""
    original = path.with_name(without_language(path.name))
    return original != path and path != homes.session and original in homes.members


@cached_on
def _open_ids(body: SectionBody) -> frozenset[str]:
    ids = [heading_of(body).id, *(each.id for each in readings_of(body) if each.marked not in CLOSED)]
    return frozenset(map(plain_id, filter(None, ids)))
