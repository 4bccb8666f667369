"""Package the extension, with a server that needs no Python, for the platform that this runs on."""

import argparse
import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from lsp_server import __version__

CLIENT = Path(__file__).resolve().parent.parent
REPOSITORY = CLIENT.parent
_IMAGE = re.compile(r"^(!\[.*\])\(\.\./(docs/images/.+)\)\n\n", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=REPOSITORY / "dist", help="the folder to write to")
    parser.add_argument(
        "--repository-url", help="where the repository's files are served, for the screenshots"
    )
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    vsix = options.out.resolve() / f"onehome-{__version__}-{_target()}.vsix"
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch, "extension")
        _stage_client(stage, options.repository_url)
        _stage_server(stage, Path(scratch))
        vsce = ["node", CLIENT / "node_modules/@vscode/vsce/vsce", "package", "--no-dependencies"]
        flags = ["--allow-missing-repository", "--target", _target()]
        _run(*vsce, *flags, "--out", vsix, cwd=stage)
    print(f"{vsix} ({vsix.stat().st_size / 1e6:.0f} MB)")


def _target() -> str:
    """The platform as VS Code names it."""
    machine = platform.machine().lower()
    architecture = {"amd64": "x64", "x86_64": "x64", "aarch64": "arm64", "armv7l": "armhf"}.get(
        machine, machine
    )
    system = "alpine" if Path("/etc/alpine-release").exists() else sys.platform
    return f"{system}-{architecture}"


def _stage_client(stage: Path, repository_url: str | None) -> None:
    _run("node", "packaging/bundle.mjs", stage / "out", cwd=CLIENT)
    shutil.copytree(CLIENT / "media", stage / "media")
    shutil.copytree(CLIENT / "schemas", stage / "schemas")
    shutil.copy(REPOSITORY / "LICENSE", stage / "LICENSE.txt")
    readme = (CLIENT / "README.md").read_text(encoding="utf-8")
    # An extension's page shows only images that have a web address, and a broken icon for any other.
    readme = _IMAGE.sub(rf"\1({repository_url.rstrip('/')}/\2)\n\n" if repository_url else "", readme)
    (stage / "README.md").write_text(readme, encoding="utf-8")
    manifest = json.loads((CLIENT / "package.json").read_text(encoding="utf-8"))
    manifest |= {"version": __version__, "files": ["**"]}
    (stage / "package.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def _stage_server(stage: Path, scratch: Path) -> None:
    folders = ["--distpath", scratch / "frozen", "--workpath", scratch / "work"]
    _run(sys.executable, "-m", "PyInstaller", *folders, CLIENT / "packaging/onehome.spec", cwd=scratch)
    # A .vsix holds no links, so they become copies.
    shutil.copytree(scratch / "frozen/server", stage / "server")
    for licence in (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")):
        if licence.exists():
            shutil.copy(licence, stage / "server/PYTHON_LICENSE.txt")


def _run(*command: str | Path, cwd: Path) -> None:
    """Both tools are talkative, so their output is shown only when they fail."""
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit((done.stdout + done.stderr).decode(errors="replace"))


if __name__ == "__main__":
    main()
