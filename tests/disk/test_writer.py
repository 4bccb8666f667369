"""The write protocol under every fault that we can stage."""

import contextlib
import errno
import itertools
import os
import stat
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from lsp_server.core.editor import Saving
from lsp_server.core.plan import Change, Plan, Refusal, Transfer, Unfinished
from lsp_server.disk import atomic, exchange, journal, writer
from lsp_server.disk.loading import load_workspace
from lsp_server.disk.undo import interruptions
from lsp_server.operations import undo as undoing
from lsp_server.operations.change import Frontend, apply_change
from tests.inline import contents, write_files

needs_posix = pytest.mark.skipif(os.name == "nt", reason="needs links, modes and signals")
FILES = {"HANDOFF.md": "- stay\n- moving\n", "BACKLOG.md": "- old\n"}
MOVED = {"HANDOFF.md": b"- stay\n", "BACKLOG.md": b"- old\n- moving\n"}


def carry_out(*arguments):
    with journal.locked():
        return writer.carry_out(*arguments).entry


def undo(folder):
    return undoing.undo(folder, None, Frontend()).plan.summary


def planned(folder, destination="BACKLOG.md", **more):
    workspace = load_workspace(folder)
    source, target = workspace.file(folder / "HANDOFF.md"), workspace.disk.read(folder / destination)
    gain = Change(folder / destination, target, (target.text if target else "") + "- moving\n")
    loss = Change(source.path, source, source.text.replace("- moving\n", ""))
    return Plan("move", "Moved it", (gain,), (loss,), **more), workspace


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path, FILES)
    return tmp_path


def test_a_move_and_its_undo(folder):
    before = contents(folder)
    carry_out(*planned(folder))
    assert contents(folder) == MOVED
    assert undo(folder) == "Undid: Moved it"
    assert contents(folder) == before
    with pytest.raises(Refusal, match="nothing to undo"):
        undo(folder)


def test_undo_removes_what_the_move_created(folder):
    carry_out(*planned(folder, "runs/2026/a.md"))
    undo(folder)
    assert sorted(path.name for path in folder.iterdir()) == ["BACKLOG.md", "HANDOFF.md"]


def test_undo_keeps_newer_work_or_refuses(folder):
    carry_out(*planned(folder))
    write_files(folder, {"HANDOFF.md": "# New\n- stay\n", "BACKLOG.md": "- old\n- moving, and edited\n"})
    edited = contents(folder)
    with pytest.raises(Refusal, match="edited at the same place"):
        undo(folder)
    assert contents(folder) == edited
    write_files(folder, {"BACKLOG.md": "- newer\n- old\n- moving\n"})
    undo(folder)
    assert contents(folder) == {"HANDOFF.md": b"# New\n- stay\n- moving\n", "BACKLOG.md": b"- newer\n- old\n"}


def test_undo_belongs_to_its_workspace(folder, tmp_path_factory):
    carry_out(*planned(folder))
    with pytest.raises(Refusal, match="nothing to undo"):
        undo(tmp_path_factory.mktemp("other"))


@needs_posix
def test_encoding_mode_and_link_survive(folder):
    write_files(folder, {"notes/real.md": "- 예전 항목\r\n".encode("utf-16")})
    (folder / "notes/real.md").chmod(0o640)
    (folder / "TODO.md").symlink_to("notes/real.md")
    carry_out(*planned(folder, "TODO.md"))
    assert (folder / "TODO.md").is_symlink()
    assert (folder / "TODO.md").read_bytes() == "- 예전 항목\r\n- moving\n".encode("utf-16")
    assert stat.S_IMODE((folder / "TODO.md").stat().st_mode) == 0o640


@needs_posix
def test_private_text_stays_private(folder):
    (folder / "HANDOFF.md").chmod(0o600)
    entry = carry_out(*planned(folder, "new.md"))
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder / "new.md", entry.path, entry.path.parent)]
    assert modes == [0o600, 0o600, 0o700]


@needs_posix
@pytest.mark.parametrize(
    ("prepare", "destination", "says"),
    [
        (lambda folder: (folder / "BACKLOG.md").chmod(0o444), "BACKLOG.md", "read-only"),
        (lambda folder: (folder / "HANDOFF.md").chmod(0o444), "BACKLOG.md", "read-only"),
        (lambda folder: (folder / "BACKLOG.md").write_bytes(b"caf\xe9"), "BACKLOG.md", "half a character"),
        (lambda folder: (folder / "runs").symlink_to(folder.parent), "runs/a.md", "outside the workspace"),
        (lambda folder: None, "../escape.md", "outside the workspace"),
        (lambda folder: None, ".git/hooks/pre-commit", "git's own folder"),
        (lambda folder: (folder / "TODO.md").symlink_to("HANDOFF.md"), "TODO.md", "one file"),
        (lambda folder: (folder / "runs").touch(), "runs/a.md", "not a folder"),
    ],
)
def test_refusals_change_nothing(folder, prepare, destination, says):
    prepare(folder)
    before = {name: (folder / name).read_bytes() for name in FILES}
    with pytest.raises(Refusal, match=says):
        carry_out(*planned(folder, destination))
    assert {name: (folder / name).read_bytes() for name in FILES} == before


def test_without_a_journal_nothing_is_written(folder, monkeypatch):
    monkeypatch.setenv("ONEHOME_STATE_DIR", str(folder / "BACKLOG.md"))
    with pytest.raises(Refusal, match="ONEHOME_STATE_DIR"):
        carry_out(*planned(folder))
    assert (folder / "HANDOFF.md").read_text() == FILES["HANDOFF.md"]


def at_step(patch, number, act):
    """Call `act` just before the numbered system call that writes. Returns a list that records it."""
    calls, reached = itertools.count(), []

    def intercept(original):
        def step(*arguments, **options):
            if next(calls) == number:
                reached.append(number)
                act()
            return original(*arguments, **options)

        return step

    for name in ("fsync", "replace", "link"):
        patch(os, name, intercept(getattr(os, name)))
    for name in ("exchange", "may_stay_open"):
        patch(atomic, name, intercept(getattr(atomic, name)))
    return reached


def staged_moves(tmp_path_factory, act, prepare=lambda folder: contextlib.nullcontext()):
    """One move for each step of the protocol, disturbed at that step. Yields its folder and its refusal."""
    for number in itertools.count():
        folder = tmp_path_factory.mktemp("step")
        write_files(folder, FILES)
        refusal = None
        with pytest.MonkeyPatch.context() as patch, prepare(folder):
            patch.setattr(time, "sleep", lambda seconds: None)
            reached = at_step(patch.setattr, number, lambda folder=folder: act(folder))
            try:
                apply_change(folder, lambda workspace: planned(workspace.root)[0], Frontend())
            except Refusal as error:
                refusal = error
        if not reached:
            assert number > 6
            return
        yield folder, refusal


def test_a_full_disk_at_any_step_leaves_all_or_nothing_or_says_so(tmp_path_factory):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    for folder, refusal in staged_moves(tmp_path_factory, disk_full):
        if isinstance(refusal, Unfinished):
            assert "only in BACKLOG.md" in str(refusal)
        is_moved = refusal is None or isinstance(refusal, Unfinished)
        assert contents(folder) == (MOVED if is_moved else {name: FILES[name].encode() for name in FILES})


def append(path):
    with path.open("ab") as stream:
        stream.write(b"- theirs\n")


def edit_in_place(path):
    path.write_bytes(b"- theirs\n" + path.read_bytes())


def edit_by_rename(path):
    path.with_suffix(".new").write_bytes(b"- theirs\n" + path.read_bytes())
    path.with_suffix(".new").rename(path)


def write_older_copy(path):
    path.write_bytes(b"- theirs\n" + FILES[path.name].encode())


@needs_posix
@pytest.mark.parametrize("is_held_open", [False, True])
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("agent", [append, edit_in_place, edit_by_rename, write_older_copy])
def test_an_agent_at_any_step_loses_nothing_and_the_report_is_true(
    tmp_path_factory, agent, name, is_held_open
):
    def prepare(folder):
        return (folder / name).open("ab" if is_held_open else "rb")

    for folder, refusal in staged_moves(tmp_path_factory, lambda folder: agent(folder / name), prepare):
        found = contents(folder)
        assert found.keys() == FILES.keys()
        assert found[name].count(b"- theirs\n") == 1
        copies = [found[each].count(b"- moving\n") for each in FILES]
        if refusal:
            where = {(1, 1): "in both places", (0, 1): "only in BACKLOG.md", (0, 0): "only in the journal"}
            assert agent is not append
            assert where[tuple(copies)] in str(refusal)
        else:
            assert copies == [0, 1]
        undo(folder)
        assert [(folder / each).read_text().replace("- theirs\n", "") for each in FILES] == [*FILES.values()]


@needs_posix
@pytest.mark.parametrize("has_exchange", [True, False])
@pytest.mark.parametrize("name", FILES)
def test_a_program_that_keeps_the_file_open_goes_on_writing_to_it(folder, monkeypatch, name, has_exchange):
    if not has_exchange:
        monkeypatch.setattr(exchange, "_exchange_at_once", lambda *names: False)
    with (folder / name).open("ab") as stream:
        carry_out(*planned(folder))
        stream.write(b"- two\n")
    assert contents(folder) == MOVED | {name: MOVED[name] + b"- two\n"}


def test_an_agent_that_writes_during_every_plan_stops_a_move_only_by_rewriting(folder):
    def planner(agent, workspace):
        plan = planned(workspace.root)[0]
        agent(folder / "HANDOFF.md")
        return plan

    with pytest.raises(Refusal, match=r"changed HANDOFF\.md\. Nothing was changed"):
        apply_change(folder, partial(planner, edit_in_place), Frontend())
    assert (contents(folder)["BACKLOG.md"], list(journal.entries(folder))) == (b"- old\n", [])
    write_files(folder, FILES)
    apply_change(folder, partial(planner, append), Frontend())
    assert contents(folder) == MOVED | {"HANDOFF.md": b"- stay\n- theirs\n"}


def test_a_destination_that_is_overwritten_during_an_edit_is_reported_and_undone(folder):
    class Overwritten:
        def shows(self, path):
            return True

        def edit(self, change):
            write_files(folder, {"HANDOFF.md": change.after, "BACKLOG.md": FILES["BACKLOG.md"]})
            return Saving.SAVED

    with pytest.raises(Unfinished, match="only in the journal"):
        carry_out(*planned(folder), Overwritten())
    undo(folder)
    assert {name: (folder / name).read_text() for name in FILES} == FILES


KILLED = """
import os, pathlib, sys
from tests.disk.test_writer import at_step, carry_out, planned
work = planned(pathlib.Path(sys.argv[1]))
at_step(setattr, int(sys.argv[2]), lambda: os._exit(9))
carry_out(*work)
"""


def test_a_kill_at_any_step_is_reported_and_can_be_undone(tmp_path_factory):
    reported = 0
    for number in itertools.count():
        folder = tmp_path_factory.mktemp("kill")
        write_files(folder, FILES)
        done = subprocess.run(
            [sys.executable, "-c", KILLED, folder, str(number)], cwd=Path(__file__).parents[2]
        )
        if done.returncode == 0:
            break
        assert done.returncode == 9
        copies = sum((folder / name).read_text().count("- moving") for name in FILES)
        reports = interruptions(folder)
        assert (copies, len(reports)) in [(1, 0), (2, 1)]
        assert interruptions(folder) == []
        assert all("in both places" in report for report in reports)
        reported += len(reports)
        if journal.latest(folder):
            undo(folder)
        assert contents(folder) == {name: text.encode() for name, text in FILES.items()}
    assert reported
    assert not list(journal.journal_folder().glob("*.tmp"))


def test_a_rejected_edit_leaves_the_text_in_both_places(folder):
    class Stubborn:
        def shows(self, path):
            return True

        def edit(self, change):
            raise Refusal("No.")

    with pytest.raises(Refusal, match="both places"):
        carry_out(*planned(folder), Stubborn())
    assert all(b"- moving" in data for data in contents(folder).values())


def test_lines_that_only_change_places_are_not_called_moved_while_unsaved(folder):
    class InConflict:
        def shows(self, path):
            return True

        def edit(self, change):
            return Saving.IN_CONFLICT

    workspace = load_workspace(folder)
    source = workspace.file(folder / "HANDOFF.md")
    plan = Plan("move", "Moved it", sources=(Change(source.path, source, "- moving\n- stay\n"),))
    with pytest.raises(Unfinished, match=r"not saved.* still in HANDOFF"):
        carry_out(plan, workspace, InConflict())


def test_undo_waits_for_a_source_that_an_editor_has_not_saved(folder):
    class Unsaving:
        def shows(self, path):
            return True

        def edit(self, change):
            return Saving.LEFT_TO_USER

    carry_out(*planned(folder), Unsaving())
    with pytest.raises(Refusal, match="has not been saved"):
        undo(folder)


def test_a_transfer_is_exact_never_overwrites_and_comes_back(folder, private_folders):
    write_files(folder, {".apc/messages/day.jsonl": b"\xff\x00"})
    transfer = Transfer(
        folder / ".apc/messages/day.jsonl", private_folders / "apx/projects/1/messages/day.jsonl"
    )
    plan = Plan("storage", "Moved it", transfers=(transfer,))
    carry_out(plan, load_workspace(folder))
    assert transfer.destination.read_bytes() == b"\xff\x00"
    assert list((folder / ".apc").iterdir()) == []
    undo(folder)
    assert transfer.source.read_bytes() == b"\xff\x00"
    assert not transfer.destination.parent.exists()
    write_files(transfer.destination.parent, {"day.jsonl": "theirs"})
    with pytest.raises(Refusal, match="never overwritten"):
        carry_out(plan, load_workspace(folder))


def test_the_journal_is_bounded_but_keeps_discarded_text(folder, monkeypatch):
    monkeypatch.setattr(journal, "MOST_ENTRIES", 3)
    carry_out(*planned(folder, discarded=("버린 글",)))
    for _ in range(6):
        carry_out(*planned(folder))
    assert [entry.plan.discarded for entry in journal.entries(folder)] == [(), (), (), ("버린 글",)]
