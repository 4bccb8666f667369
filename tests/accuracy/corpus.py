"""Reading a labelled corpus: its tables, its parts and its files. README.md describes the format."""

from __future__ import annotations

import csv
import json
import re
import shutil
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

REAL = Path(__file__).parent / "real"
SAMPLE = Path(__file__).parent / "sample"
PARTS = ("first", "tune", "fit", "check")

RIGHT_HOMES = {
    "history": {"runs"},
    "lesson": {"inbox"},
    "backlog": {"backlog"},
    "status": {"status"},
    "rule": {"rules"},
    "reference": {"inbox", "rules"},
    "current": {"session"},
}
MUST_LEAVE = {"history", "lesson", "backlog", "status"}
# Another tool's template decides what these hold, so the labels do not.
_TOOL_OWNED = re.compile(r"(?i)\.planning/state\.md$|activecontext\.md$")
_WORDS_SHARED = 0.6

Row = dict[str, str]


def read_corpus(folders: Iterable[Path]) -> list[LabelledWorkspace]:
    """The workspaces of each folder. One that holds only `workspaces/` is read with the tables in `real/`."""
    workspaces = []
    for folder in folders:
        tables = folder if (folder / "sources.tsv").exists() else REAL
        sources, labels, pairs, missions = (
            _read_table(tables / f"{name}.tsv") for name in ("sources", "labels", "duplicates", "missions")
        )
        for name, rows in sources.items():
            if not (folder / "workspaces" / name).is_dir():
                continue
            workspace = LabelledWorkspace(
                name=name,
                folder=folder.absolute() / "workspaces" / name,
                part=rows[0].get("part") or _part_of(name, name in missions),
                sources=rows,
                labels=labels.get(name, []),
                pairs=pairs.get(name, []),
                mission=[int(line) for row in missions.get(name, ()) for line in row["lines"].split()],
            )
            workspaces.append(workspace)
    return workspaces


@dataclass(frozen=True)
class LabelledWorkspace:
    name: str
    folder: Path
    part: str
    sources: list[Row]
    labels: list[Row]
    pairs: list[Row]
    mission: list[int]

    @property
    def sessions(self) -> list[str]:
        return [source["path"] for source in self.sources if source["role"] == "session"]

    @property
    def judged_sessions(self) -> list[str]:
        """The session files on which placement and the split are scored."""
        return [path for path in self.sessions if not _TOOL_OWNED.search(path)]

    def lines(self, path: str) -> dict[int, str]:
        """The file's lines by their number, from 1."""
        return dict(
            enumerate(re.split(r"\r\n|\n|\r", (self.folder / path).read_bytes().decode("utf-8-sig")), 1)
        )

    def kinds(self, path: str) -> dict[int, str]:
        """The label of each labelled line."""
        return {
            line: row["kind"]
            for row in self.labels
            if row["path"] == path
            for line in range(int(row["first_line"]), int(row["last_line"]) + 1)
        }

    def judged(self, path: str) -> dict[int, str]:
        """The label of each line that counts: it has a right home, holds a word, and is no heading."""
        lines = self.lines(path)
        return {
            line: kind
            for line, kind in self.kinds(path).items()
            if kind in RIGHT_HOMES
            and re.search(r"\w", lines.get(line, ""))
            and not re.match(r"#{1,6} ", lines[line])
        }

    def current(self, path: str) -> set[int]:
        """The lines of current state, the mission's among them."""
        return {line for line, kind in self.kinds(path).items() if kind == "current"} | set(self.mission)

    def says(self, path: str, text: str, among: Collection[int]) -> bool:
        """Whether most words of the text stand within three adjacent lines of these."""
        lines, words = self.lines(path), set(re.findall(r"\w+", text.lower()))
        nearby = (" ".join(lines.get(n, "") for n in range(line, line + 3) if n in among) for line in among)
        shared = (len(words.intersection(re.findall(r"\w+", each.lower()))) for each in nearby)
        return any(count >= _WORDS_SHARED * len(words) for count in shared)

    def lay_out(self, root: Path) -> None:
        """Copy the files to `root`, with a configuration that names the role of each."""
        paths = defaultdict(list)
        for source in self.sources:
            (root / source["path"]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / source["path"], root / source["path"])
            paths[source["role"]].append(source["path"])
        entries = [f"{role} = {json.dumps(found, ensure_ascii=False)}" for role, found in paths.items()]
        (root / "onehome.toml").write_text("\n".join(["[files]", *entries, ""]), encoding="utf-8")


def _part_of(name: str, has_mission_row: bool) -> str:
    if not has_mission_row:
        return "first"
    return "check" if zlib.crc32(name.encode()) % 5 < 2 else "tune"


def _read_table(path: Path) -> dict[str, list[Row]]:
    by_workspace = defaultdict(list)
    if path.exists():
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                by_workspace[row["workspace"]].append(row)
    return dict(by_workspace)
