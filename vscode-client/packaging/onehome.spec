# PyInstaller's recipe for the bundled server: one folder, which starts faster than one file.

import sys
import sysconfig
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import copy_metadata

repository = Path(SPECPATH).parent.parent
# Rules, commands and planners are imported by name, so the import graph does not show them.
modules = [
    ".".join(path.relative_to(repository).with_suffix("").parts).removesuffix(".__init__")
    for path in (repository / "lsp_server").rglob("*.py")
    if path.stem != "__main__"
]
project = tomllib.loads((repository / "pyproject.toml").read_text(encoding="utf-8"))["project"]
licences = [
    entry
    for requirement in map(Requirement, project["dependencies"])
    if not requirement.marker or requirement.marker.evaluate()
    for entry in copy_metadata(requirement.name, recursive=True)
]
for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
    if Path(folder, "LICENSE.txt").exists():
        licences.append((str(Path(folder, "LICENSE.txt")), "python-licence"))

analysis = Analysis(
    ["frozen_main.py"],
    pathex=[str(repository)],
    hiddenimports=modules,
    datas=[(str(repository / "lsp_server/data"), "lsp_server/data"), *licences],
    # Optional imports of our dependencies. The server has no terminal. The MCP SDK cannot load without `ssl`.
    excludes=[
        *("hypothesis", "mypy", "psutil", "pygments", "pytest", "rich", "setuptools", "websockets"),
        *("_curses", "readline", "tkinter"),
    ],
    optimize=0,  # a rule's docstring is its manual
)
program = EXE(PYZ(analysis.pure), analysis.scripts, name="onehome", exclude_binaries=True, upx=False)
COLLECT(program, analysis.binaries, analysis.datas, name="server", upx=False)
