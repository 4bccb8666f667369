import functools

import pytest

from lsp_server.handoff.placement.categories import Category
from lsp_server.handoff.placement.weights import WEIGHTS_FILE, weights_of
from tests.accuracy.corpus import REAL, RIGHT_HOMES, SAMPLE, read_corpus
from tests.accuracy.scoring import figures, score_workspace

# About a tenth worse than `python -m tests.accuracy` gives, so that a loss of a fifth fails. When a figure
# improves, move its bound with it.
FLOORS = {
    "found_unconfigured": 0.83,
    "placement_precision": 0.82,
    "placement_recall": 0.63,
    "split_precision": 0.8,
    "split_recall": 0.58,
    "brief_given": 0.83,
    "brief_true": 0.9,
    "exact_found": 0.87,
    "reworded_found": 0.5,
    "conflict_found": 0.8,
}
CEILINGS = {
    "current_flagged": 0.12,
    "split_current_moved": 0.15,
    "split_torn": 0.05,
    "distinct_flagged": 0.05,
}


@functools.cache
def sample_figures():
    return figures([score_workspace(workspace) for workspace in read_corpus([SAMPLE])])


@pytest.mark.parametrize("name", FLOORS)
def test_a_figure_stays_above_its_floor(name):
    assert sample_figures()[name] >= FLOORS[name]


@pytest.mark.parametrize("name", CEILINGS)
def test_a_figure_stays_below_its_ceiling(name):
    assert sample_figures()[name] <= CEILINGS[name]


def test_every_line_of_the_sample_has_a_label():
    for workspace in read_corpus([SAMPLE]):
        [path] = workspace.sessions
        kinds = workspace.kinds(path)
        assert {line for line, text in workspace.lines(path).items() if text} <= set(kinds)
        assert set(kinds.values()) <= {*RIGHT_HOMES, "structure", "unsure"}


def test_the_check_part_gives_figures_but_no_misses(tmp_path):
    for name in ("one", "two", "three", "four"):
        (tmp_path / "workspaces" / name).mkdir(parents=True)
        (tmp_path / "workspaces" / name / "notes.md").write_text("# Notes\n\nSome words.\n")
    rows = {"sources": ("path\trole", "notes.md\tsession"), "missions": ("path\tlines", "notes.md\t")}
    for table, (header, row) in rows.items():
        body = "".join(f"{name}\t{row}\n" for name in ("one", "two", "three", "four"))
        (tmp_path / f"{table}.tsv").write_text(f"workspace\t{header}\n{body}")

    scores = [score_workspace(workspace) for workspace in read_corpus([tmp_path])]

    assert {(score.workspace.part, bool(score.misses)) for score in scores} == {
        ("tune", True),
        ("check", False),
    }
    assert figures(scores)["found_unconfigured"] == 0


def test_a_folder_without_tables_is_read_with_those_of_the_real_files(tmp_path):
    name = (REAL / "sources.tsv").read_text(encoding="utf-8").splitlines()[1].partition("\t")[0]
    (tmp_path / "workspaces" / name).mkdir(parents=True)
    (workspace,) = read_corpus([tmp_path])
    assert (workspace.name, workspace.part) == (name, "first")
    assert workspace.labels


def test_the_weights_name_the_categories_in_their_order():
    header = [line for line in WEIGHTS_FILE.read_text(encoding="utf-8").splitlines() if line.startswith("#")]
    assert header[-1].split("\t")[1:] == list(Category)
    assert any(weights_of("always"))
