"""Small APC projects for the tests of this folder, and of the rules about it."""

import json
from pathlib import Path

from lsp_server.core.finding import Request
from lsp_server.core.text import apply_edits
from lsp_server.rules.planners import plan_request
from tests.inline import path_of, workspace_of

DATA = Path(__file__).parents[1] / "data"
DEFINITIONS = ".apc/routines.json"
STORAGE = "~apx/projects/abc123"
STORE = f"{STORAGE}/routines.json"
MEMORY = f"{STORAGE}/routines/r_aaaaaa/memory.md"


def routine(**fields):
    plain = {"name": "standup", "kind": "super_agent", "schedule": "0 9 * * *", "spec": {"prompt": "Go."}}
    return {key: value for key, value in (plain | fields).items() if value is not ...}


def stored(**fields):
    return routine(**{"id": "r_aaaaaa", "enabled": True} | fields)


def routines_json(*routines):
    return json.dumps({"routines": routines}, indent=2, ensure_ascii=False) + "\n"


def project(defined=None, in_apx=None, files=None, has_apx=True, **settings):
    """`defined` and `in_apx` are each a routine, a list of them or a file's text."""
    texts = {".apc/project.json": json.dumps({"apx_id": "abc123"} | settings)}
    texts |= {"~apx/config.json": "{}"} if has_apx else {}
    for name, given in ((DEFINITIONS, defined), (STORE, in_apx)):
        if given is not None:
            routines = given if isinstance(given, list) else [given]
            texts[name] = given if isinstance(given, str) else routines_json(*routines)
    return texts | (files or {})


def long_memory(days=5, notes=6):
    blocks = (
        f"\n## 2026-07-{day:02}\n" + "".join(f"- Note {day}.{n} {'word ' * 12}end.\n" for n in range(notes))
        for day in range(1, days + 1)
    )
    return "# Routine memory — standup\n" + "".join(blocks)


def after_plan(texts, plan):
    """The files as the plan leaves them."""
    files = {path_of(name): text for name, text in texts.items()}
    files |= {change.path: change.after for change in (*plan.destinations, *plan.sources)}
    for source, destination in plan.transfers:
        files[destination], files[source] = files[source], None
    return {_name_of(path): text for path, text in files.items() if text is not None}


def after_request(texts, request, path, **arguments):
    plan = plan_request(workspace_of(texts), Request(request, {"path": str(path_of(path)), **arguments}))
    return after_plan(texts, plan)


def after_fix(texts, finding, title=""):
    action = next(fix for fix in finding.fixes() if fix.title.startswith(title)).action
    if isinstance(action, Request):
        return after_plan(texts, plan_request(workspace_of(texts), action))
    name = _name_of(finding.path)
    return texts | {name: apply_edits(texts[name], action)}


def titles(finding):
    return [fix.title for fix in finding.fixes()]


def underlined(texts, finding):
    start, end = finding.span
    line = texts[_name_of(finding.path)].split("\n")[start.line]
    return line[start.column : end.column if end.line == start.line else None]


def _name_of(path):
    home = path_of("~apx/")
    if path.is_relative_to(home):
        return f"~apx/{path.relative_to(home).as_posix()}"
    return path.relative_to(path_of("")).as_posix()
