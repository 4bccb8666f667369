import json
import os
import re
import subprocess
import sys

import pytest

from tests.benchmarks.client import frame

SERVER = [sys.executable, "-m", "lsp_server", "server"]


def test_the_server_ends_when_its_pipe_closes_even_within_a_message():
    done = subprocess.run(SERVER, input=b"Content-Length: 99\r\n\r\n{", capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.skipif(os.name == "nt", reason="only the closed pipe is watched there")
def test_the_server_ends_when_its_editor_dies_and_the_pipe_stays_open():
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(["cat"], stdin=pipe) as editor,
        subprocess.Popen(SERVER, stdin=pipe, stdout=pipe) as server,
    ):
        start = {"processId": editor.pid, "capabilities": {}}
        server.stdin.write(frame({"id": 1, "method": "initialize", "params": start}))
        server.stdin.flush()
        server.stdout.readline()
        editor.kill()
        editor.wait()
        server.stdin.write(frame({"method": "initialized", "params": {}}))
        server.stdin.flush()
        try:
            assert server.wait(timeout=60) == 1
        finally:
            server.kill()


def test_a_request_before_initialize_or_after_shutdown_gets_an_error():
    hover = {"textDocument": {"uri": "file:///a.md"}, "position": {"line": 0, "character": 0}}
    messages = [
        {"id": "early", "method": "textDocument/hover", "params": hover},
        {"id": "start", "method": "initialize", "params": {"processId": None, "capabilities": {}}},
        {"id": "end", "method": "shutdown"},
        {"id": "late", "method": "textDocument/hover", "params": hover},
        {"method": "exit"},
    ]
    done = subprocess.run(SERVER, input=b"".join(map(frame, messages)), capture_output=True, timeout=60)
    replies = map(json.loads, re.split(rb"Content-Length:.*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
    codes = {reply["id"]: reply.get("error", {}).get("code") for reply in replies if "id" in reply}
    assert (codes, done.returncode) == ({"early": -32002, "start": None, "end": None, "late": -32600}, 0)
