"""The fitted weights: how much each clue speaks for each category. `make fit` writes them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import mul

from lsp_server.core.data import DATA_FOLDER
from lsp_server.handoff.placement.categories import Category

Vector = tuple[float, ...]
"""A number for each `Category`, in their order."""

WEIGHTS_FILE = DATA_FOLDER / "weights.tsv"
ZERO: Vector = (0.0,) * len(Category)


def scores_of(clues: Mapping[str, float]) -> Vector:
    known = list(filter(_rows().__contains__, clues))
    return weighted_sum(map(weights_of, known), [clues[name] for name in known])


def weighted_sum(vectors: Iterable[Sequence[float]], strengths: Sequence[float]) -> Vector:
    """`ZERO` if there are none."""
    return tuple([sum(map(mul, column, strengths)) for column in zip(*vectors, strict=True)]) or ZERO


@cache
def weights_of(clue: str) -> Vector:
    return tuple(map(float, _rows()[clue].split("\t"))) if clue in _rows() else ZERO


@cache
def _rows() -> dict[str, str]:
    """Left as text, since one file uses few of them."""
    lines = WEIGHTS_FILE.read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t", 1) for line in lines if not line.startswith("#"))
