import json

import pytest

from lsp_server.core.plan import Refusal
from tests.apc.samples import MEMORY, STORAGE, after_request, project, routine, stored


def moved(texts, path):
    return after_request(texts, "moveToStorage", path)


@pytest.mark.parametrize(
    ("source", "destination"),
    [
        ("agents/baker/sessions/one.md", "agents/baker/sessions/one.md"),
        ("agents/baker/memory.md", "agents/baker/memory.md"),
        ("messages/2026-07-24.jsonl", "messages/2026-07-24.jsonl"),
        ("routines/r_aaaaaa/memory.md", "routines/r_aaaaaa/memory.md"),
        ("routines/standup/memory.md", "routines/r_aaaaaa/memory.md"),
        ("routines/r_oldold/memory.md", "routines/r_aaaaaa/memory.md"),
        ("mcps.local.json", "mcps.json"),
        ("memory.local.md", "memory.md"),
        ("tasks/2026-07.jsonl", "tasks/2026-07.jsonl"),
    ],
)
def test_a_file_goes_where_apx_reads_it(source, destination):
    texts = project(routine(id="r_oldold"), stored())
    assert moved(texts | {f".apc/{source}": "text"}, f".apc/{source}") == texts | {
        f"{STORAGE}/{destination}": "text"
    }


def test_memory_merges_into_the_day_blocks():
    source = ".apc/routines/r_aaaaaa/memory.md"
    files = {
        MEMORY: "# Routine memory — standup\n\n## 2026-07-01\n- both\n\n## 2026-07-03\n- theirs\n",
        source: "# Routine memory - standup\r\n\r\nUndated.\r\n"
        "## 2026-07-01\r\n- both\r\n- ours\r\n  goes on\r\n",
    }
    after = moved(project(None, stored(), files), source)
    assert source not in after
    assert after[MEMORY] == (
        "# Routine memory — standup\n\n## 2026-07-01\n- both\n- ours\n  goes on\n\n"
        "## 2026-07-03\n- theirs\n\n## 2026-08-20\nUndated.\n"
    )


def test_a_log_gains_only_the_lines_that_it_lacks_and_other_files_stay():
    day = "messages/2026-07-24.jsonl"
    files = {f".apc/{day}": "1\n2\n", f"{STORAGE}/{day}": "0\n1", ".apc/messages/notes.txt": "x"}
    assert moved(project(files=files), ".apc/messages") == project(
        files={f"{STORAGE}/{day}": "0\n1\n2\n", ".apc/messages/notes.txt": "x"}
    )


def test_servers_join_those_that_apx_has():
    ours, theirs = '{"mcpServers": {"a": {"url": "x"}}}', '{"mcpServers": {"b": {"url": "y"}}}'
    after = moved(project(files={".apc/mcps.local.json": ours, f"{STORAGE}/mcps.json": theirs}), ".apc")
    assert json.loads(after[f"{STORAGE}/mcps.json"]) == {"mcpServers": {"a": {"url": "x"}, "b": {"url": "y"}}}


@pytest.mark.parametrize(
    ("files", "settings", "words"),
    [
        ({".apc/artifacts/a.sh": "1", f"{STORAGE}/artifacts/a.sh": "2"}, {}, "never overwritten"),
        ({".apc/config.json": '{"a": 1}', f"{STORAGE}/config.json": '{"a": 2}'}, {}, "another value for `a`"),
        ({".apc/config.json": "{}", ".apc/config.local.json": "{}"}, {}, "one at a time"),
        ({".apc/routines/r_unknow/memory.md": "x"}, {}, "would never read"),
        ({".apc/cache/x": ""}, {}, "no place"),
        ({".apc/agents/baker.md": ""}, {}, "not runtime state"),
        ({".apc/config.json": "{}"}, {"apx_id": None}, "no `apx_id`"),
        ({".apc/config.json": "{}"}, {"apx_id": "../.."}, "not a plain folder name"),
        ({".apc/config.json": "{}"}, {"apx": "declined"}, "declined"),
    ],
)
def test_refusals(files, settings, words):
    with pytest.raises(Refusal, match=words):
        moved(project(files=files, **settings), ".apc")
