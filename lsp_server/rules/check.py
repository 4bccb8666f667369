"""Run every rule. The editor and the command line both come here, so they cannot disagree.

A rule is the module named after its code. It has `find(workspace)`, and its docstring is its manual.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lsp_server.core.finding import Finding
from lsp_server.core.vocabulary import Code, Role, Severity
from lsp_server.core.workspace import Workspace
from lsp_server.markdown.document import conflicts_in, document_of
from lsp_server.markdown.suppression import is_ignored

_log = logging.getLogger(__name__)

# Not even loaded for a workspace that has no `.apc/` folder.
_APC_CODES = frozenset(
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


class Report(NamedTuple):
    findings: list[Finding]
    failures: dict[Code, Exception]
    """Rules that raised. The others have still reported."""


def check(workspace: Workspace, codes: Iterable[Code] = Code) -> Report:
    findings: list[Finding] = []
    failures = {}
    about_apx = workspace.apc_folders or any(workspace.apx_home in path.parents for path in workspace.opened)
    for code in codes:
        if code in _APC_CODES and not about_apx:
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
    path, severities, document, is_advice = None, {}, None, False
    for finding in rule_module(code).find(workspace):
        if finding.path is not path:
            path = finding.path
            severities = dict(workspace.settings_for(path).severities)
            if code is not Code.MERGE_CONFLICT and conflicts_in(workspace.file(path)):
                severities[code] = None
            is_markdown = path.suffix.lower() == ".md" or workspace.set_of(path)
            document = document_of(workspace.file(path)) if is_markdown else None
            is_advice = code is not Code.OVERSIZE_STATE and _is_only_rules(workspace, path)
        is_softened = is_advice and finding.severity in (Severity.ERROR, Severity.WARNING)
        severity = severities.get(code, Severity.INFO if is_softened else finding.severity)
        if severity and not (document and is_ignored(document, finding.span.start.line, code)):
            yield finding if severity is finding.severity else replace(finding, severity=severity)


def _is_only_rules(workspace: Workspace, path: Path) -> bool:
    """Nearly every repository has a rules file. By itself, that must not make a CI run fail."""
    homes = workspace.set_of(path)
    return homes is not None and not homes.settings.files and set(homes.members.values()) == {Role.RULES}
