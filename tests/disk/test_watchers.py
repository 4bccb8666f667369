"""What an editor's file watcher hears of a write."""

import ctypes
import os
import struct
import sys

import pytest

from lsp_server.disk.atomic import replace_file

IN_MOVED_FROM, IN_MOVED_TO = 0x40, 0x80
EVENT = struct.Struct("iIII")


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_the_last_news_of_a_replaced_file_is_that_it_is_there(tmp_path):
    path = tmp_path / "BACKLOG.md"
    path.write_bytes(b"old\n")
    libc = ctypes.CDLL(None)
    with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as watcher:
        libc.inotify_add_watch(watcher.fileno(), bytes(tmp_path), IN_MOVED_FROM | IN_MOVED_TO)
        replace_file(path, b"old\n", b"new\n")
        events = watcher.read(4096)
    latest = {}
    while events:
        _, kind, _, length = EVENT.unpack_from(events)
        name, events = events[EVENT.size : EVENT.size + length], events[EVENT.size + length :]
        latest[name.rstrip(b"\0")] = kind
    assert latest[b"BACKLOG.md"] == IN_MOVED_TO
