# PyInstaller's recipe for the bundled server: one folder, which starts faster than one file.

from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

repository = Path(SPECPATH).parent.parent
# Rules, commands and planners are imported by name, so the import graph does not show them.
modules = [
    ".".join(path.relative_to(repository).with_suffix("").parts).removesuffix(".__init__")
    for path in (repository / "lsp_server").rglob("*.py")
    if path.stem != "__main__"
]
# For the licences in it. Our own would only say where the checkout was.
metadata = [entry for entry in copy_metadata("onehome", recursive=True) if not entry[1].startswith("onehome")]

analysis = Analysis(
    ["frozen_main.py"],
    pathex=[str(repository)],
    hiddenimports=modules,
    datas=[(str(repository / "lsp_server/data"), "lsp_server/data"), *metadata],
    # Optional imports of our dependencies. The server has no terminal and makes no network call.
    excludes=[
        *("hypothesis", "mypy", "psutil", "pygments", "pytest", "rich", "setuptools", "websockets"),
        *("_curses", "readline", "ssl", "tkinter"),
    ],
    optimize=0,  # a rule's docstring is its manual
)
program = EXE(PYZ(analysis.pure), analysis.scripts, name="onehome", exclude_binaries=True, upx=False)
COLLECT(program, analysis.binaries, analysis.datas, name="server", upx=False)
