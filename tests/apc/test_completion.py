import json

import jsonschema
import pytest

from lsp_server.apc.routines.completion import completions_at
from lsp_server.apc.routines.models import routines_schema
from lsp_server.core.text import Position, apply_edits
from tests.apc.samples import DATA, DEFINITIONS, project, routine
from tests.inline import path_of, workspace_of


def completed(marked):
    """Each label offered at `|`, with the text that choosing it gives."""
    text, before = marked.replace("|", ""), marked[: marked.index("|")].split("\n")
    texts = project(text, files={".apc/agents/baker.md": ""}, agents={"imported": ["critic"]})
    workspace = workspace_of(texts)
    offered = completions_at(workspace, path_of(DEFINITIONS), Position(len(before) - 1, len(before[-1])))
    return {each.label: apply_edits(text, [each.edit]) for each in offered}


@pytest.mark.parametrize(
    ("typed", "label", "result"),
    [
        ('{"sch|"}', "schedule", '{"schedule": }'),
        ('{"name": "a", |}', "kind", '{"name": "a", "kind": }'),
        ('{"ki|nd": "shell"}', "kind", '{"kind": "shell"}'),
        ('{\n"na|\n"kind": "shell"}', "name", '{\n"name": \n"kind": "shell"}'),
        ('{"kind": "|"}', "watch", '{"kind": "watch"}'),
        ('{"kind": |}', "watch", '{"kind": "watch"}'),
        ('{"kind": |\n"name": "a"}', "watch", '{"kind": "watch"\n"name": "a"}'),
        ('{"kind": "wa|,\n"name": "a"}', "watch", '{"kind": "watch",\n"name": "a"}'),
        ('{"permission_mode": "p|"}', "permiso", '{"permission_mode": "permiso"}'),
        ('{"enabled": |}', "false", '{"enabled": false}'),
        ('{"deliver_to": ["web", "|"]}', "log", '{"deliver_to": ["web", "log"]}'),
        ('{"spec": {"agent": "|"}}', "critic", '{"spec": {"agent": "critic"}}'),
    ],
)
def test_choosing(typed, label, result):
    assert completed(f'{{"routines": [{typed}]}}')[label] == f'{{"routines": [{result}]}}'


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("{|}", ["routines"]),
        ('{"routines": [{"kind": "shell", "spec": {"cmd": "x", "|', ["command", "timeout_ms"]),
        ('{"routines": [{"spec": {"agent": "|', ["baker", "critic"]),
        ('{"routines": [{"spec": {"prompt": "Say |"}}]}', []),
        ('{"routines": [|]}', []),
    ],
)
def test_what_is_offered(typed, labels):
    assert list(completed(typed)) == labels


def test_the_schema_takes_what_apx_stores():
    store = next(DATA.glob("apx-sample/home/projects/*/routines.json"))
    validator = jsonschema.Draft202012Validator(routines_schema())
    validator.check_schema(validator.schema)
    assert validator.is_valid(json.loads(store.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "fields", [{"kind": "cron"}, {"spec": {}}, {"spec": ...}, {"kind": "shell"}, {"enabled": "false"}]
)
def test_the_schema_rejects_what_apx_would_fail_on(fields):
    assert not jsonschema.Draft202012Validator(routines_schema()).is_valid({"routines": [routine(**fields)]})
