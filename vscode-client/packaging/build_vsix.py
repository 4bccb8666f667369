"""Package the extension, with a server that needs no Python, for the platform that this runs on."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from platformdirs import user_cache_path

from lsp_server import __version__

CLIENT = Path(__file__).resolve().parent.parent
REPOSITORY = CLIENT.parent
_OLD_WHEELS_ONLY = "def manylinux_compatible(major, minor, arch):\n    return (major, minor) <= (2, 28)\n"
_PYTHON = "python=3.11"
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
    python, environment = sys.executable, None
    if prefix := _portable_python():
        # Or PyInstaller would bundle this machine's libgcc, which needs this machine's glibc.
        python, environment = prefix / "bin/python", os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
    spec = CLIENT / "packaging/onehome.spec"
    _run(python, "-m", "PyInstaller", *folders, spec, cwd=scratch, env=environment)
    # A .vsix holds no links, so they become copies.
    shutil.copytree(scratch / "frozen/server", stage / "server")


def _portable_python() -> Path | None:
    """Return the prefix of a Python that runs on old Linux, with our dependencies. None to use this one.

    A distribution's Python needs that distribution's glibc. conda-forge builds against one that is older
    than the 2.28 which VS Code asks for.
    """
    library, version = platform.libc_ver()
    if library != "glibc":
        return None
    if not shutil.which("micromamba"):
        print(f"Without micromamba, the package may need this machine's glibc {version}.", file=sys.stderr)
        return None
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    freezer = [each for each in project["optional-dependencies"]["dev"] if each.startswith("pyinstaller")]
    requirements = [*project["dependencies"], *freezer]
    prefix = user_cache_path("onehome") / f"portable-{_PYTHON.replace('=', '-')}"
    if not (prefix / "bin/pip").exists():
        channel = ["--override-channels", "--channel", "conda-forge"]
        _run("micromamba", "create", "--yes", "--prefix", prefix, *channel, _PYTHON, "pip", cwd=REPOSITORY)
    # pip asks this module (PEP 600), and would otherwise take wheels for this machine's newer glibc.
    (next(prefix.glob("lib/python3.*/site-packages")) / "_manylinux.py").write_text(_OLD_WHEELS_ONLY)
    _run(prefix / "bin/python", "-I", "-m", "pip", "install", *requirements, cwd=prefix)
    return prefix


def _run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> None:
    """The tools are talkative, so their output is shown only when they fail."""
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit((done.stdout + done.stderr).decode(errors="replace"))


if __name__ == "__main__":
    main()
