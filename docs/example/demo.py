"""Tidy a scratch copy of the example: in VS Code if `code` is there, else in the terminal."""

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
    print('\n1. A finding: hover the squiggle under "Later".')
    print('2. A move: put the cursor there, press Ctrl+. and choose "Move to BACKLOG.md".')
    print('3. A split: click the line count in the status bar, then "Apply Split".')
    print('4. A routine\'s memory: open .apc/routines.json and hover "gauge-check".')


def in_terminal(project: Path) -> None:
    def onehome(*arguments: str, expected: int = 0) -> str:
        print(f"$ onehome {shlex.join(arguments)}", flush=True)
        command = [sys.executable, "-X", "utf8", "-m", "lsp_server", *arguments]
        done = subprocess.run(command, cwd=project, stdout=subprocess.PIPE, encoding="utf-8")
        print(done.stdout, end="")
        if done.returncode != expected:
            sys.exit(f"onehome exited with {done.returncode}.")
        return done.stdout

    def show(name: str) -> None:
        print(f"\n$ cat {name}\n{(project / name).read_text(encoding='utf-8')}", end="")

    print("\n1. An agent has left more than the current state in SESSION_STATE.md.\n")
    findings = onehome("check", expected=1)

    print("\n2. Each finding names its fix. The first one moves the plans to the backlog.\n")
    first_fix = findings.partition("= fix: onehome ")[2].splitlines()[0]
    onehome(*shlex.split(first_fix))
    show("BACKLOG.md")

    print("\n3. A split sends all the rest home at once, and proves that nothing was lost.\n")
    onehome("split", "SESSION_STATE.md", "--apply")
    show("SESSION_STATE.md")

    print("\n4. What a routine remembers is outside the repository. An editor shows this on hover.\n")
    onehome("routines", "show", "gauge-check")


if __name__ == "__main__":
    main()
