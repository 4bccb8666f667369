"""The real server, through the SDK's own client over stdio. It is slow to start, so each test does a lot."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.inline import write_files

SESSION = """\
# Session

- Current mission: Move the invoices to the new queue
- Next gate: Finance confirms the totals
  - The old queue drops messages over 1 MB
  - Ask Dana first

## Notes

- Rewrote the retry loop
- The sandbox resets at midnight
- Add a dashboard one day

The staging box
is called otter.
"""


@asynccontextmanager
async def server_in(folder):
    """Gives `call`, which returns a tool's structured result, and `refused`, which returns its error."""
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "lsp_server", "mcp"], cwd=folder, env=dict(os.environ)
    )
    async with Client(command) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        async def refused(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error, result.structured_content
            return result.content[0].text

        yield client, call, refused


def texts_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.md")}


async def test_the_tools_and_a_working_day(tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION})
    async with server_in(tmp_path) as (client, call, refused):
        tools = (await client.list_tools()).tools
        reading = {"brief", "check", "propose_split", "routine_memory"}
        writing = {"apply_split", "move", "add", "start", "done", "set", "undo"}
        assert {tool.name for tool in tools} == reading | writing
        for tool in tools:
            assert tool.output_schema["properties"] and 0 < len(tool.description) < 320
            assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (
                tool.name in reading,
                False,
            )
            assert "discard" not in str(tool.input_schema)

        assert (await call("add", text="Rotate the keys"))["id"] == "B-1"
        await call("add", text="Tell finance", when="B-1 is done")
        await call("start", id="B-1")
        await call("set", field="gate", text="Security agrees")
        brief = await call("brief")
        assert (brief["mission"], brief["gate"], brief["ready"]) == (
            "B-1 Rotate the keys",
            "Security agrees",
            ["B-3"],
        )
        before = texts_in(tmp_path)
        finished = await call("done", note="Rotated")
        assert finished["ready"] == ["B-2", "B-3"]
        undone = await call("undo", change=finished["change"])
        assert texts_in(tmp_path) == before
        assert "itself an undo" in await refused("undo", change=undone["change"])
        assert "no entry B-9" in await refused("start", id="B-9")

        write_files(
            tmp_path, {"SESSION_STATE.md": SESSION + "\n## Backlog\n\n- [ ] Add a dark theme later\n"}
        )
        findings = (await call("check"))["findings"]
        _, place, _, home = next(each["fix"] for each in findings if each["home"] == "backlog")
        await refused("move", place=place, to="discard")
        assert "BACKLOG.md" in (await call("move", place=place, to=home))["files"]


async def test_an_agent_judges_a_split(tmp_path, onehome):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION})
    homes = {"5": "inbox", "8-15": "runs", "11": "inbox", "12": "backlog", "14-15": "session"}
    async with server_in(tmp_path) as (_, call, refused):
        proposal = await call("propose_split")
        assert list(proposal["questions"]) == ["session", "runs", "backlog", "inbox", "status"]
        assert "5:   - The old queue drops" in "".join(block["text"] for block in proposal["blocks"])
        assert all(0 <= block["confidence"] <= 1 for block in proposal["blocks"])
        source = {"path": proposal["path"], "sha256": proposal["sha256"]}

        await refused("apply_split", **source, homes={"10": "discard"})
        assert "cannot be parted, so give each range one home: 4-6, 14-15" in await refused(
            "apply_split", **source, homes={"4": "runs", "14": "runs"}
        )
        assert "has no lines 90" in await refused("apply_split", **source, homes={"90": "runs"})
        planned = await call("apply_split", **source, homes=homes, review=True)
        assert (planned["plan"], texts_in(tmp_path)) == ("SESSION_STATE.plan", {"SESSION_STATE.md": SESSION})

        applied = await call("apply_split", **source, homes=homes)
        assert applied["audit"]["passed"] and applied["audit"]["faults"] == []
        texts = texts_in(tmp_path)
        homes_by_words = {
            "old queue": "inbox/",
            "Ask Dana": "SESSION_STATE.md",
            "retry loop": "runs/",
            "sandbox": "inbox/",
            "dashboard": "BACKLOG.md",
            "otter": "SESSION_STATE.md",
        }
        for words, home in homes_by_words.items():
            assert [name.startswith(home) for name, text in texts.items() if words in text] == [True], words
        assert "has changed since" in await refused("apply_split", **source, homes=homes)
        await call("undo")
    assert onehome("split", "SESSION_STATE.md", "--plan", planned["plan"], "--apply").returncode == 0
    assert texts_in(tmp_path) == texts


@pytest.mark.skipif(os.name == "nt", reason="Links need a privilege there.")
async def test_nothing_outside_the_workspace_is_read_or_written(tmp_path):
    outside = {"SESSION_STATE.md": "- Mission: Keep the surprise\n", "runs/surprise.md": "- B-70 Old\n"}
    write_files(tmp_path / "other", outside)
    project = tmp_path / "project"
    config = '[files]\nstatus = "../other/SESSION_STATE.md"\n'
    write_files(project, {"SESSION_STATE.md": SESSION, "onehome.toml": "", "odd/onehome.toml": config})
    (project / "link").symlink_to(tmp_path / "other")
    (project / "runs").symlink_to(tmp_path / "other/runs")
    for name in ("BACKLOG.md", "odd/SESSION_STATE.md"):
        (project / name).symlink_to(tmp_path / "other/SESSION_STATE.md")
    async with server_in(project) as (_, call, refused):
        for name in (
            "../other/SESSION_STATE.md",
            str(tmp_path / "other"),
            "link/SESSION_STATE.md",
            "BACKLOG.md",
        ):
            for tool in ("brief", "check", "propose_split"):
                assert "outside this workspace" in await refused(tool, path=name)
            assert "outside this workspace" in await refused("move", place=f"{name}:1", to="runs")
            assert "outside this workspace" in await refused("add", text="Task", path=name)
        answers = [
            await call("check"),
            await refused("brief", path="odd"),
            await refused("add", text="Task"),
            await refused("done"),
            await refused("move", place="SESSION_STATE.md:10", to="runs"),
        ]
        assert "surprise" not in str(answers)
    assert texts_in(tmp_path / "other") == outside


async def test_a_warning_stands_until_the_user_accepts_it(tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": SESSION, ".gitignore": "SESSION_STATE.md\n"})
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    async with server_in(tmp_path) as (_, call, refused):
        assert "private notes could be committed" in await refused("done")
        assert "private notes" in (await call("done", confirmed=True))["warnings"][0]


async def test_a_routines_memory_is_read_but_its_storage_is_never_written(tmp_path, onehome):
    sample = Path(__file__).parents[1] / "data/apx-sample"
    shutil.copytree(sample / "project", tmp_path / "project")
    shutil.copytree(sample / "home", os.environ["APX_HOME"])
    async with server_in(tmp_path / "project") as (_, call, refused):
        memory = await call("routine_memory", name="r_oejwlf")
        assert (
            memory["prompt_slice"] in Path(memory["memory_path"]).read_text("utf-8")
            and memory["memory_units"]
        )
        archived = onehome(
            "routines", "archive", "r_3quq7z", "--output-format", "json", cwd=tmp_path / "project"
        )
        assert "outside this workspace" in await refused("undo", change=json.loads(archived.stdout)["change"])
        assert "nonesuch" in await refused("routine_memory", name="nonesuch")


def test_no_other_command_loads_the_sdk():
    script = """
import importlib, pkgutil, sys, lsp_server
for module in pkgutil.walk_packages(lsp_server.__path__, "lsp_server."):
    if module.name not in ("lsp_server.__main__", "lsp_server.agents.mcp_server"):
        importlib.import_module(module.name)
assert "lsp_server.cli.mcp" in sys.modules
print([name for name in sys.modules if name.split(".")[0] in ("mcp", "mcp_types")])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


async def test_a_brief_without_a_mission_says_what_to_add(tmp_path):
    write_files(tmp_path, {"SESSION_STATE.md": "# Notes\n"})
    async with server_in(tmp_path) as (_, call, _):
        brief = await call("brief")
    assert brief["mission"] is None
    assert "- Current mission:" in brief["warnings"][-1]
