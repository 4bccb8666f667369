import json

import pytest

from tests.apc.samples import project, routine, underlined
from tests.inline import findings_of, places

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Zk" + "4mWp9" * 7
GITHUB = "ghp_" + RANDOM


def found(texts, **options):
    return findings_of(texts, "secret-in-apc", **options)


def with_server(server):
    return project(files={".apc/mcps.json": json.dumps({"mcpServers": {"tracker": server}}, indent=2)})


@pytest.mark.parametrize(
    ("server", "secret"),
    [
        ({"env": {"ANYTHING": GITHUB}}, GITHUB),
        ({"env": {"DB_PASSWORD": "hunter22"}}, "hunter22"),
        ({"env": {"MAPS_KEY": RANDOM}}, RANDOM),
        ({"headers": {"Authorization": f"Bearer {RANDOM}"}}, RANDOM),
        ({"headers": {"X-Api-Key": RANDOM}}, RANDOM),
        ({"url": f"https://a.example/mcp?access_token={RANDOM}&v=1"}, RANDOM),
        ({"args": ["postgres://app:hunter22@db/app"]}, "hunter22"),
        ({"args": ["--api-key", RANDOM]}, RANDOM),
        ({"args": [f"--token={RANDOM}"]}, RANDOM),
    ],
)
def test_a_literal_in_a_server_is_marked_and_never_repeated(server, secret):
    texts = with_server(server)
    [finding] = found(texts)
    assert (finding.severity, underlined(texts, finding)) == ("error", secret)
    assert secret[-6:] not in finding.message
    assert "${var.NAME}" in finding.message


@pytest.mark.parametrize(
    "value",
    [
        *(
            "${var.TOKEN}",
            "${env:TOKEN}",
            "${TOKEN}",
            "$TOKEN",
            "{{token}}",
            "<token>",
            "%TOKEN%",
            "",
            "true",
        ),
        *("Bearer ${var.T1}", "YOUR_API_KEY", "your-key-here", "changeme", "ghp_" + "x" * 36, "sk-..."),
        *("op://vault/item1/field", "/run/secrets/token1", "./key1.json", "GITHUB_TOKEN", "Bearer <token>"),
    ],
)
def test_placeholders_pass(value):
    assert found(with_server({"env": {"API_TOKEN": value}, "args": ["--token", value]})) == []


def test_other_settings_pass():
    env = {
        "TOKEN_FILE": "t0ken-file-name",
        "MAX_TOKENS": "1000000",
        "SORT_KEY": "created",
        "token_url": "a1b2c3d4e5f6",
    }
    assert found(with_server({"env": env, "url": "postgres://app:${var.PASS}@db:5432/app"})) == []


@pytest.mark.parametrize(
    ("command", "count"),
    [
        (f'curl -H "Authorization: Bearer {RANDOM}" a.example', 1),
        (f"API_KEY={RANDOM} ./report", 1),
        (f"echo\n{GITHUB}", 1),
        ("curl -u admin:hunter22 a.example", 1),
        ('curl -H "Authorization: Bearer $TOKEN" a.example', 0),
        ("TOKEN=$(cat ~/.token1) ./report --password-stdin", 0),
        ("git show 4f1c2d9e8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c3d", 0),
    ],
)
def test_routine_commands(command, count):
    assert len(found(project(routine(pre_commands=[command])))) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"Use {GITHUB} to push.", 1),
        ("-----BEGIN RSA " + f"PRIVATE KEY-----\n{RANDOM}\n", 1),
        ("Never print a token: it is a secret. Password: ask the owner.", 0),
        ("Basic authentication and Bearer tokens; a task-management-for-everyone-today list.", 0),
        ('token = os.environ["TOKEN2"]\npassword = get_password_v2()\napi_key: settings.api_key_2', 0),
    ],
)
def test_other_files(text, count):
    assert len(found(project(files={".apc/skills/a.md": text}))) == count


def test_a_file_that_git_ignores_is_not_shared_unless_it_is_tracked():
    texts = project(files={".apc/.env": f"TOKEN={RANDOM}", ".apc/.gitignore": ".env\n"})
    assert found(texts) == []
    assert places(found(texts, tracked=[".apc/.env"])) == [".apc/.env:1"]


@pytest.mark.parametrize(("password", "count"), [("Zq8vK2mWx9", 1), ("$DB_PASSWORD", 0), (" orders", 0)])
def test_a_password_glued_to_its_flag(password, count):
    files = {".apc/project.json": "{}", ".apc/commands/dump.md": f"mysqldump -uroot -p{password} orders\n"}
    assert len(findings_of(files, "secret-in-apc")) == count
