"""What is inside the .vsix. This needs no editor, so it runs on every platform that has a package."""

import json
import os
import platform
import subprocess
import unicodedata
import zipfile
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from lsprotocol import types
from mcp import Client, StdioServerParameters
from pytest_lsp import ClientServerConfig

from lsp_server import __version__
from lsp_server.core.layout import layouts
from lsp_server.core.vocabulary import Code, Role
from lsp_server.handoff.homes.names import NAMES
from tests.editors.programs import needs
from tests.editors.samples import APC, HOMES, ITEM, text_of
from tests.inline import write_files

OLDEST_GLIBC = (2, 28)
PARTS_OF_GLIBC = {
    "libc",
    "libdl",
    "libm",
    "libpthread",
    "librt",
    "libutil",
    "ld-linux-x86-64",
    "ld-linux-aarch64",
}
MANIFEST = json.loads(text_of(Path(__file__).parents[2] / "vscode-client/package.json"))


@pytest.fixture(scope="module")
def extension(vsix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with zipfile.ZipFile(vsix) as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, folder)).chmod(entry.external_attr >> 16 & 0o777 or 0o644)
    return folder / "extension"


@pytest.fixture
def server(extension, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no Python, and no git
    return extension / "server" / ("onehome.exe" if os.name == "nt" else "onehome")


def test_the_server_has_every_command_and_rule(server, tmp_path):
    def run(*arguments):
        return subprocess.run([server, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8")

    write_files(tmp_path, HOMES | APC | {"onehome.toml": "[rules]\nmissing-field = 'off'\n"})
    assert run("--version").stdout == f"onehome {__version__}\n"
    assert run("--help").returncode == 0
    assert [code for code in Code if "Default:" not in run("rule", code).stdout] == []
    report = run("check", "--output-format", "json")
    assert [finding["code"] for finding in json.loads(report.stdout)["findings"]] == ["misplaced-item"]
    assert (report.returncode, report.stderr) == (1, "")
    assert "stock-check" in run("routines").stdout


async def test_the_server_moves_an_item(server, tmp_path):
    write_files(tmp_path, HOMES)
    client = await ClientServerConfig([str(server), "server"]).start()
    folders = [types.WorkspaceFolder(tmp_path.as_uri(), "project")]
    await client.initialize_session(
        types.InitializeParams(types.ClientCapabilities(), workspace_folders=folders)
    )
    document = types.TextDocumentIdentifier((tmp_path / "SESSION_STATE.md").as_uri())
    (lens,) = await client.text_document_code_lens_async(types.CodeLensParams(document))
    command = lens.command
    await client.workspace_execute_command_async(
        types.ExecuteCommandParams(command.command, command.arguments)
    )
    await client.shutdown_session()
    await client.stop()
    assert ITEM in text_of(tmp_path / "BACKLOG.md")


async def test_the_server_speaks_mcp(server, tmp_path):
    write_files(tmp_path, HOMES)
    parameters = StdioServerParameters(command=str(server), args=["mcp"], cwd=tmp_path, env=dict(os.environ))
    async with Client(parameters) as client:
        added = await client.call_tool("add", {"text": "Water the ferns"})
    assert f"{added.structured_content['id']} Water the ferns" in text_of(tmp_path / "BACKLOG.md")


@needs("micromamba")
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only the package for Linux links to glibc.")
def test_the_server_runs_on_the_oldest_linux_that_vs_code_does(extension):
    binaries = [
        path for path in extension.rglob("*") if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"
    ]
    assert any(path.name.startswith("libpython") for path in binaries)
    bundled = {path.name.partition(".so")[0] for path in binaries}
    for path in binaries:
        libraries, versions = needs_of(path)
        assert libraries - bundled <= PARTS_OF_GLIBC, path.name
        assert max(versions, default=()) <= OLDEST_GLIBC, path.name


def needs_of(binary):
    """The libraries that it loads, and the versions of glibc that its symbols come from."""
    with binary.open("rb") as stream:
        elf = ELFFile(stream)
        tags = elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED")
        libraries = {tag.needed.partition(".so")[0] for tag in tags}
        sections = elf.iter_sections("SHT_GNU_verneed")
        names = [
            each.name for section in sections for _, needed in section.iter_versions() for each in needed
        ]
    # `GLIBC_ABI_DT_RELR` has no number, and is newer than the limit: it fails here.
    numbers = (name.removeprefix("GLIBC_") for name in names if name.startswith("GLIBC_"))
    return libraries, [tuple(map(int, number.split("."))) for number in numbers]


def test_it_holds_each_file_that_the_manifest_names(extension):
    manifest = json.loads(text_of(extension / "package.json"))
    schemas = [entry["url"] for entry in manifest["contributes"]["jsonValidation"]]
    assert manifest["version"] == __version__
    assert [
        name for name in (manifest["main"], manifest["icon"], *schemas) if not (extension / name).is_file()
    ] == []
    assert "](../" not in text_of(extension / "readme.md")


@pytest.mark.parametrize("name", [*NAMES[Role.SESSION], NAMES[Role.BACKLOG][0], NAMES[Role.STATUS][0]])
def test_each_name_that_is_always_checked_activates_the_extension(name):
    spellings = {name, name.lower(), name.upper(), name.replace("_", "-"), name.replace("_", "")}
    spellings.add(unicodedata.normalize("NFD", name))
    assert [each for each in spellings if not activates(f"shop/.planning/{each}")] == []


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "SESSION.md", "docs/HANDOFF.ko.md"])
def test_so_do_rules_files_and_likely_names(name):
    assert activates(f"shop/{name}")


@pytest.mark.parametrize(
    "path", [path for layout in layouts().values() for path in layout.paths if "*" not in path]
)
def test_so_does_each_layout(path):
    assert activates(f"shop/{path.lstrip('/')}")


@pytest.mark.parametrize(
    "name", ["README.md", "TODO.md", "docs/agents.md", "docs/state.md", "runs/2026-01-01.md"]
)
def test_other_names_do_not(name):
    assert not activates(f"shop/{name}")


def activates(path):
    events = (event.partition("workspaceContains:") for event in MANIFEST["activationEvents"])
    return any(fnmatchcase(path, glob) for _, _, glob in events)
