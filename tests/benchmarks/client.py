"""The least LSP client that can time a server."""

import json
import subprocess
import time


class Client:
    def __init__(self, command, folder):
        started = time.perf_counter()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.last_id = 0
        self.checked = set()
        """The open files that have had diagnostics."""
        uri = folder.as_uri()
        start = {"processId": None, "rootUri": uri, "workspaceFolders": [{"uri": uri, "name": "bench"}]}
        reply = self.request(
            "initialize",
            start | {"capabilities": {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}},
        )
        self.launch_seconds = time.perf_counter() - started
        sync = reply["capabilities"].get("textDocumentSync")
        self.is_incremental = (sync.get("change") if isinstance(sync, dict) else sync) == 2
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def notify(self, method, params):
        self.send(frame({"method": method, "params": params}))

    def request(self, method, params):
        self.last_id += 1
        self.send(frame({"id": self.last_id, "method": method, "params": params}))
        while (message := self.receive()).get("id") != self.last_id or "method" in message:
            pass
        return message["result"]

    def diagnostics(self, uri, version):
        """Wait for those that reflect this version. Returns them, and when their last byte arrived."""
        while True:
            message = self.receive()
            params = message.get("params") or {}
            if message.get("method") == "textDocument/publishDiagnostics" and (
                params["uri"],
                params.get("version"),
            ) == (uri, version):
                return params["diagnostics"], self.arrived

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def receive(self):
        length = 0
        while header := self.process.stdout.readline().strip():
            if header.lower().startswith(b"content-length"):
                length = int(header.split(b":")[1])
        body = self.process.stdout.read(length)
        self.arrived = time.perf_counter()
        message = json.loads(body)
        if message.get("method") == "textDocument/publishDiagnostics" and "version" in message["params"]:
            self.checked.add(message["params"]["uri"])
        if "id" in message and "method" in message:
            self.send(frame({"id": message["id"], "result": None}))
        return message


def frame(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
