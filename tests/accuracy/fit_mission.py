"""Fit the weights that choose the brief's mission, and write lsp_server/data/mission.toml.

The stand-ins of one file, and "none of them", compete in a softmax. The `check` part is left out.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from lsp_server.core.data import DATA_FOLDER
from lsp_server.core.text import shortened
from lsp_server.handoff.brief.mission import stated_missions
from lsp_server.handoff.brief.stand_ins import stand_ins
from lsp_server.handoff.brief.summary import LONGEST_VALUE
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement import weights
from lsp_server.markdown.document import parse
from tests.accuracy import fit
from tests.accuracy.corpus import read_corpus

FEWEST_REPOSITORIES = 8
PENALTY = 3
BEST_LINE_WEIGHT = 0.4
"""Of naming the labelled mission. The rest is for naming any line of current state."""
NO_MISSION_WEIGHT = 0.3
"""Of a file that has none, where a line of current state does little harm."""
HEADER = """\
# How much each clue speaks for a line as the brief's mission. See handoff/brief/stand_ins.py and steps.py.
# `make fit` wrote this from {files} model-labelled session files.
"""


class Example(NamedTuple):
    """One session file that states no mission, with a row for each of its stand-ins."""

    repository: str
    has_mission: bool
    clues: list[dict]
    is_current: list[bool]
    is_best: list[bool]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy.fit_mission", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    examples = list(unseen_examples(read_corpus(parser.parse_args().corpus)))
    (DATA_FOLDER / "mission.toml").write_text(fitted(examples), encoding="utf-8", newline="\n")


def unseen_examples(workspaces):
    """Placement is surer of the files that it was fitted to, so each is read with weights that lack it."""
    placed = fit.examples_of(workspaces)
    with tempfile.TemporaryDirectory() as scratch:
        for fold in range(fit.FOLDS):
            path = Path(scratch, f"{fold}.tsv")
            path.write_text(fit.fitted([each for each in placed if each.fold != fold]), encoding="utf-8")
            with mock.patch.object(weights, "WEIGHTS_FILE", path):
                fit.forget_weights()
                for each in placed:
                    if each.fold == fold and each.workspace.part != "first":
                        yield from example_of(each.workspace, each.repository)


def example_of(workspace, repository):
    path, options = workspace.sessions[0], Options(fit.TODAY)
    document = parse("\n".join(workspace.lines(path).values()))
    if not stated_missions(document, options) and (found := list(stand_ins(document, options))):
        said = [shortened(each.field.value, LONGEST_VALUE) for each in found]
        yield Example(
            repository,
            bool(workspace.mission),
            [each.clues for each in found],
            [workspace.says(path, text, workspace.current(path)) for text in said],
            [workspace.says(path, text, workspace.mission) for text in said],
        )


def fitted(examples):
    """The text of the weights file."""
    used = {(clue, each.repository) for each in examples for row in each.clues for clue in row if row[clue]}
    shared = Counter(clue for clue, _ in used)
    vectorizer = DictVectorizer().fit([{clue: 1 for clue in shared if shared[clue] >= FEWEST_REPOSITORIES}])
    rows = vectorizer.transform(row for each in examples for row in each.clues)
    files = np.array([index for index, each in enumerate(examples) for _ in each.clues])
    has_mission = np.array([each.has_mission for each in examples])
    targets = {
        1 - BEST_LINE_WEIGHT: np.concatenate([each.is_current for each in examples]),
        BEST_LINE_WEIGHT: np.concatenate([each.is_best for each in examples]),
    }

    def loss_and_slope(values):
        odds = np.exp(np.clip(rows @ values, -30, 30))
        total = np.bincount(files, odds) + 1
        counted = ~has_mission * NO_MISSION_WEIGHT
        loss, slope = PENALTY * values @ values / 2, 0
        for share, is_right in targets.items():
            right = np.bincount(files, odds * is_right) + 1e-12
            weight = share * (has_mission & (np.bincount(files, is_right) > 0))
            loss -= weight @ np.log(right)
            slope -= odds * is_right * (weight / right)[files]
            counted = counted + weight
        slope += odds * (counted / total)[files]
        return loss + counted @ np.log(total), rows.T @ slope + PENALTY * values

    values = minimize(loss_and_slope, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x.round(1)
    table = sorted(zip(vectorizer.feature_names_, values, strict=True), key=lambda pair: -pair[1])
    lines = (f"{json.dumps(clue)} = {value}\n" for clue, value in table if value)
    return HEADER.format(files=len(examples)) + "".join(lines)


if __name__ == "__main__":
    main()
