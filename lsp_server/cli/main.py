"""The `onehome` command."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module

import click

from lsp_server import __version__
from lsp_server.cli.terminal import warn
from lsp_server.core.plan import Refusal

# Each is the `command` of the module with its name, loaded only when it is needed.
_COMMANDS = (
    "check",
    "move",
    "split",
    "log",
    "undo",
    "audit",
    "brief",
    "commits",
    "add",
    "start",
    "done",
    "set",
    "routines",
    "hook",
    "mcp",
    "init",
    "rule",
    "server",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="onehome", message="%(prog)s %(version)s")
def onehome() -> None:
    """Keep every fact of your agent's hand-off files in one home."""


def main() -> None:
    # Nearly all that we allocate is a cache without cycles, so frequent collections would only add lag.
    gc.set_threshold(50_000, 20, 20)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows defaults to a code page that has no Hangul.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger().addHandler(logging.NullHandler())
    try:
        onehome(prog_name="onehome")
    except Refusal as refusal:
        _fail(refusal.with_commands)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not error.filename:  # only `getcwd` names no file
            _fail("The working directory has been deleted. Change to another.")
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        _fail(f"a fault in onehome stopped the job ({type(error).__name__}: {error})")


def _fail(message: str) -> None:
    warn(message)
    sys.exit(2)
