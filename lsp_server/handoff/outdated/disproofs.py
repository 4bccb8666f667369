"""The statements of a file that the repository disproves."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from lsp_server.core.file import File
from lsp_server.core.history import History
from lsp_server.core.text import Position, Span
from lsp_server.core.vocabulary import Code, Role
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.outdated.checkable import Claim, Subject, claims_in
from lsp_server.handoff.outdated.evidence import CommitEvidence, DatedClaim
from lsp_server.handoff.outdated.gone_paths import may_be_removed, removed_path
from lsp_server.handoff.outdated.manifests import later_version, removed_script
from lsp_server.handoff.outdated.merges import merged_branch, merged_request
from lsp_server.handoff.outdated.present import is_of_the_present, subjects_in_the_present
from lsp_server.handoff.outdated.timeline import origin_of
from lsp_server.handoff.outdated.work import committed_work, finished_task, may_be_finished
from lsp_server.markdown.document import document_of
from lsp_server.markdown.items import SectionBody
from lsp_server.markdown.suppression import is_ignored

_DISPROVE: Mapping[Subject, Callable[[DatedClaim], CommitEvidence | None]] = {
    Subject.PATH: removed_path,
    Subject.LINK: removed_path,
    Subject.SCRIPT: removed_script,
    Subject.TARGET: removed_script,
    Subject.CURRENT_VERSION: later_version,
    Subject.VERSION: later_version,
    Subject.BRANCH: merged_branch,
    Subject.PULL_REQUEST: merged_request,
    Subject.UNCOMMITTED: committed_work,
    Subject.TASK: finished_task,
}
_QUICK_TESTS = {Subject.PATH: may_be_removed, Subject.LINK: may_be_removed, Subject.TASK: may_be_finished}


class Disproof(NamedTuple):
    subject: Subject
    spans: tuple[Span, ...]
    """Each place of the claim's words in its line. There are none if markup or escapes hide them."""
    line: int
    evidence: CommitEvidence


def disproofs_in(workspace: Workspace, file: File, role: Role, options: Options) -> Iterator[Disproof]:
    """Find the claims that the repository disproves, in file order, except those that a comment silences."""
    history, document = workspace.history, document_of(file)
    for section in document.sections:
        claims = _doubtful_claims(section.body, history)
        subjects = subjects_in_the_present(document, section, role, options) if claims else ()
        for claim in (claim for claim in claims if claim.subject in subjects):
            line = section.first + claim.line
            origin = origin_of(history, file.path, file.lines[line])
            if origin is None:
                continue
            evidence = _DISPROVE[claim.subject](DatedClaim(workspace, file.path, section, claim, origin))
            if evidence is None or is_ignored(document, line, Code.OUTDATED_STATE):
                continue
            if is_of_the_present(claim, section, file, role, options):
                yield Disproof(claim.subject, _spans(file, line, claim.written), line, evidence)


def _doubtful_claims(body: SectionBody, history: History) -> list[Claim]:
    """Leave out, at little cost, the many paths and tasks that no commit speaks of."""
    return [
        claim
        for claim in claims_in(body)
        if claim.subject not in _QUICK_TESTS or _QUICK_TESTS[claim.subject](history, claim.written)
    ]


def _spans(file: File, line: int, written: str) -> tuple[Span, ...]:
    spellings = "|".join(re.escape(unicodedata.normalize(form, written)) for form in ("NFC", "NFD"))
    whole = re.compile(
        rf"(?<![0-9a-uw-zA-Z_./-])(?<![A-Za-z]v)(?:{spellings})(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
    )
    found = whole.finditer(file.lines[line])
    return tuple(Span(Position(line, each.start()), Position(line, each.end())) for each in found)
