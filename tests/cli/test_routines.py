import json
import os
import shutil

import pytest

from tests.apc.samples import DATA, routine, routines_json
from tests.inline import write_files


@pytest.fixture
def storage(tmp_path, private_folders, monkeypatch):
    """APX's own sample: the project in `tmp_path`, and the storage that this gives."""
    monkeypatch.setenv("TZ", "UTC")
    shutil.copytree(DATA / "apx-sample/project", tmp_path, dirs_exist_ok=True)
    shutil.copytree(DATA / "apx-sample/home", private_folders / "apx")
    return next((private_folders / "apx/projects").iterdir())


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def listed(onehome, *arguments):
    return json.loads(onehome("routines", *arguments, "--output-format", "json").stdout)


def codes(onehome):
    return [
        each["code"] for each in json.loads(onehome("check", "--output-format", "json").stdout)["findings"]
    ]


def test_the_list_joins_both_files(onehome, tmp_path, storage):
    write_files(tmp_path, {".apc/routines.json": routines_json(routine(), routine(name="morning-standup"))})
    write_files(storage, {"routines/r_gone00/memory.md": "- Left behind.\n"})
    output = listed(onehome, "--now", "2026-07-25T00:00:00Z")
    new, standup, *others = output["routines"]
    memory = storage / "routines/r_oejwlf/memory.md"
    assert (new["id"], new["next_run"], new["memory_path"]) == (None, "2026-07-25T09:00:00Z", None)
    assert (standup["schedule"], standup["next_run"]) == ("0 9 * * 1-5", "2026-07-27T09:00:00Z")
    assert (standup["memory_path"], standup["prompt_slice"]) == (
        memory.as_posix(),
        memory.read_text("utf-8").strip(),
    )
    assert len(others) == 5
    assert [each["id"] for each in output["unowned_memory"]] == ["r_gone00"]
    assert "r_gone00" in onehome("routines").stdout
    assert "Left behind." in onehome("routines", "show", "r_gone00").stdout


def test_show_prints_the_dropped_notes_and_no_escape_sequence(onehome, storage):
    with (storage / "routines/r_3quq7z/memory.md").open("a") as memory:
        memory.write("- \x1b[2Jcleared\n")
    output = onehome("routines", "show", "late-orders").stdout
    assert "NEWEST NOTE" in output.split("What it does not receive")[1]
    assert "\\x1b[2Jcleared" in output


def test_a_slice_that_ends_in_half_a_pair_is_still_json(onehome, storage):
    write_files(storage, {"routines/r_oejwlf/memory.md": "x" + "😀" * 750})
    [shown] = listed(onehome, "show", "morning-standup")["routines"]
    assert shown["prompt_slice"] == "x" + "😀" * 749 + "\ud83d\n… (truncated)"


def test_export_and_archive_leave_the_sample_clean(onehome, storage):
    assert codes(onehome) == ["memory-truncated"] * 2
    for arguments in (["export"], ["archive", "late-orders"], ["archive", "주간-회고"]):
        assert onehome("routines", *arguments).returncode == 0
    assert codes(onehome) == []


def test_install_and_moves_are_undone_to_the_byte(onehome, tmp_path, storage):
    files = {
        ".apc/routines.json": routines_json(routine()),
        ".apc/routines/morning-standup/memory.md": "\ufeff## 2026-07-24\r\n- Ours.\r\n",
        ".apc/artifacts/logo.bin": b"\x00\xff",
    }
    write_files(tmp_path, files)
    before = contents(tmp_path, storage)
    assert onehome("routines", "install", "standup").returncode == 0
    assert onehome("move", ".apc", "--to", "apx").returncode == 0
    assert sorted(path.name for path in (tmp_path / ".apc").iterdir()) == [
        "agents",
        "project.json",
        "routines.json",
    ]
    assert (storage / "routines/r_oejwlf/memory.md").read_bytes().endswith(b"until Monday.\n- Ours.\n")
    assert [onehome("undo").returncode for _ in range(2)] == [0, 0]
    assert contents(tmp_path, storage) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_apx_cannot_decode_is_named_yet_still_read(encoding, onehome, tmp_path, storage):
    write_files(tmp_path, {".apc/routines.json": routines_json(routine(name="late-orders")).encode(encoding)})
    assert "invalid-routine" in codes(onehome)
    assert listed(onehome)["routines"][0]["id"] == "r_3quq7z"


def test_a_store_with_a_byte_order_mark_is_left_alone(onehome, tmp_path, storage):
    write_files(tmp_path, {".apc/routines.json": routines_json(routine())})
    write_files(storage, {"routines.json": "\ufeff" + routines_json()})
    result = onehome("routines", "install", "standup")
    assert (result.returncode, "byte order mark" in result.stderr) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege there")
def test_a_link_cannot_lead_the_memory_outside_the_storage(onehome, tmp_path, storage):
    write_files(tmp_path, {"private/memory.md": "Private."})
    (storage / "routines/r_tz7fsf").symlink_to(tmp_path / "private")
    output = onehome("routines", "show", "recipe-backup").stdout
    assert "leads outside" in output
    assert "Private." not in output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["show", "late-order"], "Did you mean `late-orders`?"), (["--now", "soon"], "--now takes a time")],
)
def test_bad_input_is_named(arguments, words, onehome, storage):
    result = onehome("routines", *arguments)
    assert (result.returncode, words in result.stderr) == (2, True)


def test_outside_a_project(onehome):
    result = onehome("routines")
    assert (result.returncode, "no .apc/ folder" in result.stderr) == (2, True)


def test_without_apx_the_printed_fix_discards_notes_and_creates_no_home(onehome, tmp_path, private_folders):
    before = routines_json(routine(spec={"prompt": "Go. Last run (2026-07-24): late. Never pay twice."}))
    write_files(tmp_path, {".apc/project.json": '{"apx_id": "abc123"}', ".apc/routines.json": before})
    [finding] = json.loads(onehome("check", "--output-format", "json").stdout)["findings"]
    assert "Discarded 1 note" in onehome(*finding["fix"]).stdout
    definitions = tmp_path / ".apc/routines.json"
    assert definitions.read_text() == routines_json(routine(spec={"prompt": "Go. Never pay twice."}))
    assert "APX is not on this machine" in onehome("routines", "install", "standup").stderr
    assert not (private_folders / "apx").exists()
    onehome("undo")
    assert definitions.read_text() == before
