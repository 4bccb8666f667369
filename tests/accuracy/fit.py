"""Fit the placement weights to labelled files, and write lsp_server/data/weights.tsv.

The `check` part is left out, so that its figures stay those of unseen files.
"""

import argparse
import gc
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

from lsp_server.core.vocabulary import Role
from lsp_server.handoff.model.options import Options
from lsp_server.handoff.placement import estimate, reasons, weights
from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.classify import groups_in
from lsp_server.handoff.placement.clues import section_clues, shape_clues, word_clues
from lsp_server.handoff.placement.item_cases import item_cases
from lsp_server.handoff.placement.section_cases import section_cases
from lsp_server.handoff.placement.situation import situations_of
from lsp_server.markdown.document import parse
from lsp_server.markdown.items import interned_items
from tests.accuracy.corpus import LabelledWorkspace, read_corpus
from tests.accuracy.scoring import figures, score_workspace

FOLDS = 5
FEWEST_REPOSITORIES = 5
"""A clue enters only if so many share it, so that no project's own words do."""
SMALLEST_WEIGHT = 0.04
# How large the weights of a kind of clue are expected to be: the spread of their prior. The first pattern
# that matches counts. They were chosen by descending the cross-validated log loss, and rounded.
SPREADS = {
    r"always": 9,
    r"word |symbol |code word|first word|label (says|hints)": 5,
    r"heading word|column word|ending ": 3.7,
    r"outer heading word|mood|shape": 2.9,
    r"(label|title) word|heading (says|hints)": 2,
    r"section ": 1,
    r"title |after ": 0.3,
    r"": 1.35,
}
TEMPERING = 0.5
"""A group counts by this power of its share of its file. At 1, a few long sections would rule."""
PLAIN_CASE_WEIGHT = 0.5
"""Plain cases are never estimated, but they show what each category reads like."""
# No file is newer, so that no date in one is read as a plan.
TODAY = date(2100, 1, 1)
HEADER = """\
# How much each clue speaks for each category: the weights of a logistic regression.
# `make fit` wrote this from {files} model-labelled session files. handoff/placement/clues.py names the clues.
# clue\t{columns}
"""


@dataclass(frozen=True)
class Example:
    """One session file, with a row for each group of its items."""

    workspace: LabelledWorkspace
    clues: list[Counter]
    labels: np.ndarray
    """How much the group counts for each category."""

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
    fit = _regression(rows, np.vstack([each.labels for each in examples]), len(examples))
    lines = (
        "\t".join([name, *(f"{round(each, 2) + 0:g}" for each in row)]) + "\n"
        for name, row in zip(names, fit.coef_.T * spreads[:, None], strict=True)
        if abs(row).max() >= SMALLEST_WEIGHT
    )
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
                forget_weights()
                scores += [score_workspace(each) for each in held_out if _fold_of(each) == fold]
    return {"workspaces": len(scores), **figures(scores)}


def forget_weights():
    """Drop all that was derived from the weights, which the product takes to be constant."""
    gc.collect()  # parsed files take what is kept on them along
    for module in (weights, estimate, reasons):
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()


def _repository_of(workspace):
    return workspace.sources[0].get("repository", workspace.name)


def _fold_of(workspace):
    return zlib.crc32(_repository_of(workspace).encode()) % FOLDS


def _example(workspace, path):
    document, judged = parse("\n".join(workspace.lines(path).values())), workspace.judged(path)
    clues, labels = [], []
    for section, situation, indexes, is_plain in _groups(document):
        items = [interned_items(section.body)[index] for index in indexes[: estimate.MOST_READ]]
        clues.append(_pooled(items, situation))
        spans = (range(section.items[index].first, section.items[index].last + 1) for index in indexes)
        kinds = Counter(judged.get(line + 1) for span in spans for line in span)
        shares = np.array([kinds[category] / len(judged) for category in Category])
        labels.append(
            shares * (shares.sum() or 1) ** (TEMPERING - 1) * (PLAIN_CASE_WEIGHT if is_plain else 1)
        )
    return Example(workspace, clues, np.array(labels).reshape(-1, len(Category)))


def _groups(document):
    """The items that `classify` estimates together, and those that have one plain case."""
    options = Options(TODAY)
    outers, situations = section_cases(document, Role.SESSION, options), situations_of(document, TODAY)
    for section, outer, situation in zip(document.sections, outers, situations, strict=True):
        cases = item_cases(section.body, Role.SESSION, options, outer, situation.topic)
        for group in groups_in(section.body, situation.topic):
            for case in dict.fromkeys(cases[group.start : group.stop]):
                yield section, situation, [index for index in group if cases[index] == case], bool(case)


def _pooled(items, situation):
    row = Counter(section_clues(situation))
    for clues_of, share in zip((shape_clues, word_clues), estimate.item_strengths(len(items)), strict=True):
        for item in items:
            row.update({name: strength * share for name, strength in clues_of(item).items()})
    return row


def _regression(rows, labels, files):
    """A group whose lines have several labels counts for each by its share. A file counts about once."""
    labels = labels * files / labels.sum()
    labels[0] += 1e-9  # a small corpus may lack a category
    groups, categories = labels.nonzero()
    model = LogisticRegression(fit_intercept=False, C=1.1, max_iter=1000, tol=1e-5)
    return model.fit(rows[groups], categories, sample_weight=labels[groups, categories])


if __name__ == "__main__":
    main()
