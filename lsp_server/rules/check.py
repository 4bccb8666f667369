"""Run every rule. The editor and the command line both come here, so they cannot disagree.

A rule is the module named after its code. It has `find(workspace)`, and its docstring is its manual.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import groupby
from types import ModuleType
from typing import NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.workspace import HomeSet, Workspace
from lsp_server.handoff.homes.owned import owned_in
from lsp_server.markdown.document import conflicts_in, document_of
from lsp_server.markdown.suppression import is_ignored

_log = logging.getLogger(__name__)

# Not even loaded for a workspace that has no `.apc/` folder.
APC_CODES = frozenset(
    {
        Code.RUNTIME_FILE,
        Code.RUNTIME_DATA,
        Code.SECRET_IN_APC,
        Code.INVALID_ROUTINE,
        Code.INVALID_SCHEDULE,
        Code.ROUTINE_DRIFT,
        Code.MEMORY_TRUNCATED,
    }
)
# These advise a change of form, which is not for us to advise in what another tool owns.
_TIDYING_CODES = frozenset({Code.MISPLACED_ITEM, Code.DUPLICATE_FACT, Code.DEAD_POINTER})


class Report(NamedTuple):
    findings: list[Finding]
    failures: dict[Code, Exception]
    """Rules that raised. The others have still reported."""


def check(workspace: Workspace, codes: Iterable[Code] = Code) -> Report:
    findings: list[Finding] = []
    failures = {}
    about_apx = workspace.apc_folders or any(workspace.apx_home in path.parents for path in workspace.opened)
    for code in codes:
        if code in APC_CODES and not about_apx:
            continue
        try:
            findings += _as_configured(workspace, code)
        except Exception as error:
            _log.exception("The rule %s failed", code)
            failures[code] = error
    # A file that two sets share may be reported by both.
    unique = dict.fromkeys(findings)
    return Report(sorted(unique, key=lambda finding: (str(finding.path), finding.span.start)), failures)


@cache
def rule_module(code: Code) -> ModuleType:
    return import_module(f"{__package__}.{code.name.lower()}")


def _as_configured(workspace: Workspace, code: Code) -> Iterator[Finding]:
    for path, findings in groupby(rule_module(code).find(workspace), key=lambda finding: finding.path):
        file, homes = workspace.file(path), workspace.set_of(path)
        if code is not Code.MERGE_CONFLICT and conflicts_in(file):
            continue
        severities = workspace.settings_for(path).severities
        document = document_of(file) if homes or path.suffix.lower() == ".md" else None
        owned = owned_in(file, homes).lines if homes and code in _TIDYING_CODES else frozenset()
        is_advice = homes is not None and code is not Code.OVERSIZE_STATE and _is_only_rules(homes)
        for finding in findings:
            line = finding.span.start.line
            is_softened = is_advice and finding.severity in (Severity.ERROR, Severity.WARNING)
            severity = severities.get(code, Severity.INFO if is_softened else finding.severity)
            if severity and line not in owned and not (document and is_ignored(document, line, code)):
                yield finding if severity is finding.severity else replace(finding, severity=severity)


def _is_only_rules(homes: HomeSet) -> bool:
    """Nearly every repository has a rules file. By itself, that must not make a CI run fail."""
    return not homes.settings.files and all(role is Role.RULES for role in homes.members.values())
