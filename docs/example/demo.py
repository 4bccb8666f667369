"""Run the main job on a scratch copy of the example: in VS Code if `code` is there, else in the terminal."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent
REPOSITORY = EXAMPLE.parent.parent


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="onehome-demo-"))
    project = shutil.copytree(EXAMPLE / "project", scratch / "tidepool")
    shutil.copytree(EXAMPLE / "apx-home", scratch / "apx-home")
    os.environ |= {"APX_HOME": str(scratch / "apx-home"), "ONEHOME_STATE_DIR": str(scratch / "state")}
    code = shutil.which("code")
    # In a remote window's terminal, `code` talks to the user's running editor and ignores profile flags.
    if code and "remote-cli" not in Path(code).resolve().parts:
        in_vscode(code, scratch, project)
    else:
        in_terminal(project)
    print(f"\nThe scratch copy is in {project}.")


def in_vscode(code: str, scratch: Path, project: Path) -> None:
    subprocess.run(["make", "vsix"], cwd=REPOSITORY, check=True)
    package = max((REPOSITORY / "dist").glob("*.vsix"), key=lambda path: path.stat().st_mtime)
    settings = scratch / "profile" / "User" / "settings.json"
    settings.parent.mkdir(parents=True)
    settings.write_text(
        json.dumps({"workbench.startupEditor": "none", "security.workspace.trust.enabled": False})
    )
    editor = [
        code,
        "--user-data-dir",
        str(scratch / "profile"),
        "--extensions-dir",
        str(scratch / "extensions"),
    ]
    subprocess.run([*editor, "--install-extension", str(package)], check=True)
    subprocess.run([*editor, str(project), str(project / "SESSION_STATE.md")], check=True)
    print('\n1. Put the cursor under "Later", press Ctrl+. and choose "Move to BACKLOG.md".')
    print('2. Open .apc/routines.json and hover "gauge-check" to read its memory.')


def in_terminal(project: Path) -> None:
    def onehome(*arguments: str, expected: int = 0) -> None:
        print(f"\n$ onehome {shlex.join(arguments)}", flush=True)
        status = subprocess.run([sys.executable, "-m", "lsp_server", *arguments], cwd=project).returncode
        if status != expected:
            sys.exit(f"onehome exited with {status}.")

    onehome("check", expected=1)
    later = (project / "SESSION_STATE.md").read_text(encoding="utf-8").splitlines().index("## Later") + 1
    onehome("move", f"SESSION_STATE.md:{later}", "--to", "backlog")
    print(f"\n$ cat BACKLOG.md\n{(project / 'BACKLOG.md').read_text(encoding='utf-8')}", end="")
    onehome("routines", "show", "gauge-check")


if __name__ == "__main__":
    main()
