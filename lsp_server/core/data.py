"""The package's own data files: language cues and outside limits."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA_FOLDER = Path(__file__).parent.parent / "data"


@cache
def bundled(name: str) -> dict[str, Any]:
    """The contents of `data/<name>.toml`."""
    return tomllib.loads((DATA_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def bundled_folder(folder: str) -> dict[str, dict[str, Any]]:
    """Every file of `data/<folder>/`, by its name: one per language, as a rule."""
    names = sorted(path.stem for path in (DATA_FOLDER / folder).glob("*.toml"))
    return {name: bundled(f"{folder}/{name}") for name in names}
