"""Compare the files with the receipt of a split: is each block there exactly once?"""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from lsp_server.core.digests import sha256
from lsp_server.core.plan import Refusal
from lsp_server.core.workspace import Workspace
from lsp_server.handoff.move.verify import Rewrite
from lsp_server.handoff.split.fingerprints import Fingerprint, by_digest, heading_lines, openings
from lsp_server.handoff.split.proposal import lines_label
from lsp_server.handoff.split.receipt import RECEIPT_VERSION
from lsp_server.markdown.document import document_of


class Result(StrEnum):
    OK = "ok"
    MISSING = "missing"
    """Or damaged: a hash cannot tell the two apart."""
    DOUBLED = "doubled"


class Audited(NamedTuple):
    first: int
    last: int
    """Where the block stood before the split."""
    text: str
    sha256: str
    result: Result
    place: str
    """Where it is, or else what is wrong."""
    rewrites: Sequence[Rewrite]

    @property
    def lines(self) -> str:
        return lines_label(self.first, self.last)


def audit(workspace: Workspace, receipt: Mapping[str, Any], discarded: Collection[str]) -> list[Audited]:
    """Look for each block of the receipt. `discarded` are the texts that the journal keeps."""
    if receipt.get("version") != RECEIPT_VERSION:
        raise Refusal("That split was made by a newer onehome. Upgrade to audit it.")
    auditor = _Auditor(workspace, receipt, discarded)
    audited = []
    for block in receipt["blocks"]:
        # An item tells more about where a block is than the headings that came with it.
        outcomes = [
            auditor.look_for(part) for part in sorted(block["parts"], key=lambda part: "heading" in part)
        ]
        faults = [outcome for outcome in outcomes if outcome[0] is not Result.OK]
        result, place = next(iter(faults or outcomes), (Result.OK, receipt["source"]))
        rewrites = [Rewrite(*each) for each in block["rewrites"]]
        first, last = block["lines"]
        audited.append(Audited(first, last, block["text"], block["sha256"], result, place, rewrites))
    return audited


class _Auditor:
    def __init__(self, workspace: Workspace, receipt: Mapping[str, Any], discarded: Collection[str]) -> None:
        self._discarded = set(map(sha256, discarded))
        parts = (part for block in receipt["blocks"] for part in block["parts"])
        self._written = {receipt["source"], *(part["path"] for part in parts if "path" in part)}
        homes = workspace.set_of(_path(workspace, receipt["source"]))
        names = self._written.union(map(workspace.name_of, homes.members if homes else ()))
        self._files = {name: workspace.file(_path(workspace, name)) for name in sorted(names)}
        self._copies: dict[str, dict[str, Sequence[Fingerprint]]] = {}
        for name, file in self._files.items():
            for digest, copies in by_digest(file).items():
                self._copies.setdefault(digest, {})[name] = copies
        self._outcomes: dict[tuple[Any, ...], tuple[Result, str]] = {}

    def look_for(self, part: Mapping[str, Any]) -> tuple[Result, str]:
        if "discarded" in part:
            is_kept = part["discarded"] in self._discarded
            return (Result.OK, "the journal") if is_kept else (Result.MISSING, "not in the journal")
        name = part["path"]
        if problem := document_of(self._files[name]).problem:
            return Result.MISSING, f"{name} cannot be read. {problem}"
        if "heading" in part:
            return self._heading(name, part["heading"])
        key = name, part["sha256"], part["length"], part["copies"], part["elsewhere"]
        if key not in self._outcomes:
            self._outcomes[key] = self._item(*key)
        return self._outcomes[key]

    def _heading(self, name: str, digest: str) -> tuple[Result, str]:
        for other in (name, *self._files):
            if (line := heading_lines(self._files[other]).get(digest)) is not None:
                return Result.OK, f"{other}:{line + 1}"
        return Result.MISSING, f"its heading is changed in, or gone from, {name}"

    def _item(self, name: str, digest: str, length: int, copies: int, elsewhere: int) -> tuple[Result, str]:
        """The split left `copies` equal items in that file, and `elsewhere` in the others."""
        found = self._copies.get(digest, {})
        here = found.get(name, ())
        others = {other: each for other, each in found.items() if other != name}
        if len(here) < copies:
            if (line := openings(self._files[name], length).get(digest)) is not None:
                return Result.OK, f"{name}:{line + 1} (added to since)"
            if others and sum(map(len, found.values())) >= copies + elsewhere:
                other, moved = next(iter(others.items()))
                return Result.OK, f"{other}:{moved[0].first + 1} (moved since)"
            return Result.MISSING, f"changed in, or gone from, {name}"
        if here[0].is_distinctive:
            # A later day's log may say the same again. The files of the split may not.
            written = {other: each for other, each in found.items() if other in self._written}
            is_doubled = len(here) > copies or sum(map(len, written.values())) > copies + elsewhere
        else:
            written = {name: here}
            is_doubled = len(here) > copies and max(Counter(each.section for each in here).values()) > 1
        if is_doubled:
            places = [f"{other}:{each.first + 1}" for other, copy in written.items() for each in copy[:3]]
            return Result.DOUBLED, " and ".join(places)
        return Result.OK, f"{name}:{here[0].first + 1}"


def _path(workspace: Workspace, name: str) -> Path:
    return Path(posixpath.normpath((workspace.root / name).as_posix()))
