"""Fit the placement weights to labelled files, and write lsp_server/data/weights.tsv.

The `check` part is left out, so that its figures stay those of unseen files.
"""

import argparse
import json
import re
import tempfile
import zlib
from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from lsp_server.handoff.placement import estimate, weights
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.clues import item_clues, place_clues, places_in, section_clues
from lsp_server.handoff.placement.situation import situations_of
from lsp_server.markdown.document import Document, parse
from lsp_server.markdown.items import interned_items
from tests.accuracy.corpus import LabelledWorkspace, read_corpus
from tests.accuracy.scoring import figures, score_workspace

FOLDS = 5
FEWEST_REPOSITORIES = 5
"""A clue enters only if so many share it, so that no project's own words do."""
SMALLEST_WEIGHT = 0.04
# How large the weights of a kind of clue are expected to be: the spread of their prior. The first pattern
# that matches counts. Each was doubled or halved for as long as the cross-validated log loss fell.
SPREADS = {
    r"first look": 9,
    r"(heading |label |column |code |)word |mood": 7,
    r"title (says|hints)": 1.2,
    r"title |section (rank|items)": 0.6,
    r"after ": 0.9,
    r"(kind|marked|worded|opens|has|rank) .* under ": 0.55,
    r"outer heading word|work is|label|first word|entry|kind|marked|worded|opens|has": 3.6,
    r"": 1.8,
}
SECOND_SPREAD = 1.0
TEMPERING = 0.5
"""An item counts by this power of its share of its file. At 1, a few long items would rule."""
FIT_PART_WEIGHT = 0.5
"""Of the files that were labelled only to be fitted to, and from the start of each line."""
# No file is newer, so that no date in one is read as a plan.
TODAY = date(2100, 1, 1)
HEADER = """\
# How much each clue speaks for each category: the weights of two logistic regressions.
# `make fit` wrote this from {files} model-labelled session files. handoff/placement/clues.py names the clues.
# clue\t{columns}
"""


@dataclass(frozen=True)
class Example:
    """One session file, with a row for each of its items."""

    workspace: LabelledWorkspace
    document: Document
    clues: list[Counter]
    labels: np.ndarray
    """The share of the file's lines that the item has in each category. So each file weighs the same."""

    @property
    def repository(self):
        return _repository_of(self.workspace)

    @property
    def fold(self):
        return _fold_of(self.workspace)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy.fit", description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="print figures instead of writing")
    parser.add_argument("--part", choices=("tune", "fit"), help="with --cross-validate, score only this part")
    arguments = parser.parse_args()
    workspaces = read_corpus(arguments.corpus)
    examples = examples_of(workspaces)
    if arguments.cross_validate:
        print(json.dumps(cross_validated(workspaces, examples, arguments.part), indent=2))
    else:
        weights.WEIGHTS_FILE.write_text(fitted(examples), encoding="utf-8", newline="\n")


def examples_of(workspaces):
    return [
        _example(workspace, path)
        for workspace in workspaces
        if workspace.part != "check"
        for path in workspace.judged_sessions
        if workspace.judged(path)
    ]


def fitted(examples):
    """The text of the weights file."""
    shared = Counter(
        name
        for name, _ in {(name, each.repository) for each in examples for row in each.clues for name in row}
    )
    vectorizer = DictVectorizer().fit(
        [{name: 1 for name, count in shared.items() if count >= FEWEST_REPOSITORIES}]
    )
    names = vectorizer.feature_names_
    spreads = np.array(
        [next(spread for start, spread in SPREADS.items() if re.match(start, name)) for name in names]
    )
    rows = vectorizer.transform(row for each in examples for row in each.clues).multiply(spreads).tocsr()
    labels = _weighted(examples)
    # The second look has to learn how far to trust the first on files that the first has not seen.
    folds = np.array([each.fold for each in examples for _ in each.clues])
    chances = np.zeros_like(labels)
    for fold in set(folds):
        chances[folds == fold] = _regression(rows[folds != fold], labels[folds != fold]).predict_proba(
            rows[folds == fold]
        )
    unseen = iter(map(tuple, chances))
    values = np.array([row for each in examples for row in _second_rows(each.document, unseen)])
    first = _regression(rows, labels).coef_.T * spreads[:, None]
    second = _regression(values * SECOND_SPREAD, labels).coef_.T * SECOND_SPREAD
    table = [*zip(estimate.FAR_CLUES + estimate.NEAR_CLUES, second, strict=True)]
    table += [
        (name, row) for name, row in zip(names, first, strict=True) if abs(row).max() >= SMALLEST_WEIGHT
    ]
    lines = ("\t".join([name, *(f"{round(each, 2) + 0:g}" for each in row)]) + "\n" for name, row in table)
    return HEADER.format(files=len(examples), columns="\t".join(Category)) + "".join(lines)


def cross_validated(workspaces, examples, part):
    """The figures when each file is judged by weights that were fitted without its repository."""
    # The word lists were written with the `first` part in view.
    held_out = [each for each in workspaces if each.part in ([part] if part else ["tune", "fit"])]
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        for fold in range(FOLDS):
            path = Path(scratch, f"{fold}.tsv")
            path.write_text(fitted([each for each in examples if each.fold != fold]), encoding="utf-8")
            with mock.patch.object(weights, "WEIGHTS_FILE", path):
                forget_weights(examples)
                scores += [score_workspace(each) for each in held_out if _fold_of(each) == fold]
    return {"workspaces": len(scores), **figures(scores)}


def forget_weights(examples):
    """Drop all that was derived from the weights, which the product takes to be constant."""
    for module in (weights, estimate):
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()
    for document in (each.document for each in examples):
        bodies = [section.body for section in document.sections]
        for owner in (document, *bodies, *(item for body in bodies for item in interned_items(body))):
            for slot in [slot for slot in vars(owner) if re.search(r"placement\.(?!clues|situation)", slot)]:
                del vars(owner)[slot]


def _repository_of(workspace):
    return workspace.sources[0].get("repository", workspace.name)


def _fold_of(workspace):
    return zlib.crc32(_repository_of(workspace).encode()) % FOLDS


def _example(workspace, path):
    document, judged = parse("\n".join(workspace.lines(path).values())), workspace.judged(path)
    clues, labels = [], []
    for section, situation in zip(document.sections, situations_of(document, TODAY), strict=True):
        body = section.body
        places = places_in(body, situation.topic, TODAY)
        for item, interned, place in zip(section.items, interned_items(body), places, strict=True):
            row = Counter(section_clues(body, situation))
            row.update(item_clues(interned))
            row.update(place_clues(place))
            kinds = Counter(judged.get(line + 1) for line in range(item.first, item.last + 1))
            clues.append(row)
            labels.append([kinds[category] / len(judged) for category in Category])
    return Example(workspace, document, clues, np.array(labels).reshape(-1, len(Category)))


def _second_rows(document, chances):
    looks = [estimate.look_from(tuple(next(chances) for _ in each.body.items)) for each in document.sections]
    for look, surroundings in zip(looks, estimate.surroundings_of(document.sections, looks), strict=True):
        for near in estimate.neighbourhoods(look):
            yield estimate.far_values(look, surroundings) + estimate.near_values(*near)


def _weighted(examples):
    labels = np.vstack([each.labels for each in examples])
    shares = labels.sum(axis=1, keepdims=True)
    parts = [
        [FIT_PART_WEIGHT if each.workspace.part == "fit" else 1] for each in examples for _ in each.clues
    ]
    weighted = labels * parts * np.where(shares > 0, shares, 1) ** (TEMPERING - 1)
    return weighted * labels.sum() / weighted.sum()


def _regression(rows, labels):
    """An item whose lines have several labels counts for each by its share."""
    labels = labels.copy()
    labels[0] += 1e-9  # a small corpus may lack a category
    items, categories = labels.nonzero()
    model = LogisticRegression(fit_intercept=False, C=0.7, max_iter=300, tol=1e-3)
    return model.fit(rows[items], categories, sample_weight=labels[items, categories])


if __name__ == "__main__":
    main()
