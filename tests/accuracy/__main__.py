"""Score onehome against labelled hand-off files. See tests/accuracy/README.md."""

import argparse
import json
from pathlib import Path

from tests.accuracy.corpus import PARTS, SAMPLE, read_corpus
from tests.accuracy.scoring import figures, score_workspace


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy", description=__doc__)
    parser.add_argument(
        "corpus", nargs="*", type=Path, default=[SAMPLE], help="folders (default: the written sample)"
    )
    parser.add_argument("--part", action="append", choices=PARTS, help="only this part; may be repeated")
    parser.add_argument("--only", default="", help="only workspaces whose name contains this")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="only each Nth workspace, for a quick look"
    )
    parser.add_argument(
        "--misses", action="store_true", help="list what was got wrong, outside the check part"
    )
    given = parser.parse_args()

    workspaces = [
        workspace
        for workspace in read_corpus(given.corpus)
        if given.only in workspace.name and workspace.part in (given.part or PARTS)
    ][:: given.every]
    if not workspaces:
        parser.error("no workspace matches")
    if absent := [workspace.folder for workspace in workspaces if not workspace.folder.is_dir()]:
        parser.error(f"{len(absent)} of {len(workspaces)} workspaces are missing, such as {absent[0]}")

    scores = [score_workspace(workspace) for workspace in workspaces]
    for score in scores if given.misses else ():
        for miss in score.misses:
            print(f"{score.workspace.name}/{miss}")
    print(json.dumps({"workspaces": len(scores), **figures(scores)}, indent=2))


main()
