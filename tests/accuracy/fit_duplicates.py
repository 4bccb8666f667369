"""Derive the least overlap of a reworded duplicate: `python -m tests.accuracy.fit_duplicates CORPUS...`.

It prints `REWORDING` for `lsp_server/handoff/facts/duplicates.py`.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path
from unittest import mock

from lsp_server.disk.loading import load_workspace
from lsp_server.handoff.facts import duplicates
from lsp_server.handoff.facts.fact_index import FactIndex
from lsp_server.handoff.facts.file_index import FileVersion
from lsp_server.handoff.facts.indexed import Link
from lsp_server.handoff.facts.similarity import Overlap, overlap_of
from lsp_server.markdown.document import document_of
from tests.accuracy.corpus import read_corpus

# What linking a pair is worth. The labels are not exhaustive, so a pair without one may well be a duplicate.
GAIN = {"exact": 1, "reworded": 1, None: -1, "conflict": -3, "distinct": -100}
GRID = [
    Overlap(shorter / 100, longer / 100, weight / 2)
    for shorter, longer, weight in product(range(60, 101, 5), range(30, 101, 5), range(4, 13))
]


def best_threshold(pairs):
    """For (overlap, label) pairs. Of thresholds that do equally well, the strictest."""
    return max(
        GRID, key=lambda least: (sum(GAIN[label] for found, label in pairs if found.reaches(least)), least)
    )


def candidate_pairs(labelled):
    """The overlap and label of each pair that is linked or not depending on the threshold."""
    labels = {
        frozenset((pair[f"path_{side}"], int(pair[f"line_{side}"])) for side in "ab"): pair["relation"]
        for pair in labelled.pairs
    }
    with tempfile.TemporaryDirectory() as scratch:
        labelled.lay_out(Path(scratch))
        workspace = load_workspace(Path(scratch))
        loose, strict = (_rewordings(workspace, least) for least in (min(GRID), Overlap(2, 2, 0)))
    for places in loose.keys() - strict.keys():
        yield loose[places], labels.get(places)


def _rewordings(workspace, least):
    index, today = FactIndex(), workspace.now.date()
    with mock.patch.object(duplicates, "REWORDING", least):
        index.update(
            {file.path: FileVersion(document_of(file), role, today) for file, role, _ in workspace.members()}
        )
    return {
        frozenset((workspace.name_of(each.path), each.first + 1) for each in (one, other)): overlap_of(
            one.statement.content.wording, other.statement.content.wording, index.graph.rarity
        )
        for one, links in index.graph.links.items()
        for other, link in links.items()
        if link is Link.REWORDED
    }


def main(folders):
    corpus = [each for each in read_corpus(map(Path, folders)) if each.pairs and each.part != "check"]
    pairs = [pair for labelled in corpus for pair in candidate_pairs(labelled)]
    least = best_threshold(pairs)
    linked = [label for overlap, label in pairs if overlap.reaches(least)]
    print(f"REWORDING = {least}")
    print(f"It links {len(linked)} of {len(pairs)} pairs, of which {linked.count(None)} have no label.")


if __name__ == "__main__":
    main(sys.argv[1:])
