"""The entry point of the bundled server."""

import os

from lsp_server.cli.main import main

# PyInstaller points this at the bundle's own libraries, which git must not load in place of the system's.
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = original

main()
