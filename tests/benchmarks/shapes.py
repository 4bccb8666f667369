"""Keystrokes in files that are not cut into small sections."""

import os
import tempfile
from math import ceil
from pathlib import Path
from statistics import median

from tests.accuracy.corpus import read_corpus
from tests.benchmarks.client import Client
from tests.benchmarks.measuring import ONEHOME, RUMDL, Typist, report, workspace
from tests.benchmarks.workloads import notes_file, one_section_file, one_table_file

_MOST_REAL_FILES = 60


def long_sections(scratch):
    for name, session in (
        ("section", one_section_file),
        ("table", one_table_file),
        ("Notes section", notes_file),
    ):
        figures = _keystrokes(workspace(scratch, 1500, session), "SESSION_STATE.md")
        report(f"Keystroke, one {name} of 1,500 items", *figures, "rumdl", 1.5)


def real_files(scratch):
    """The session files of over 150 lines in the folders that `CORPUS` names, or an even sample of them."""
    corpus = read_corpus(map(Path, os.environ.get("CORPUS", "").split()))
    long = [each for each in corpus if each.sessions and len(each.lines(each.sessions[0])) > 150]
    figures = []
    for labelled in long[:: ceil(len(long) / _MOST_REAL_FILES) or 1]:
        labelled.lay_out(folder := Path(tempfile.mkdtemp(dir=scratch)))
        figures.append(_keystrokes(folder, labelled.sessions[0]))
    if figures:
        middle = sorted(figures, key=lambda pair: pair[0] / pair[1])[len(figures) // 2]
        report(f"Keystroke, median of {len(figures)} real files", *middle, "rumdl", 1.5)


def _keystrokes(folder, name):
    with Client(ONEHOME, folder) as one, Client(RUMDL, folder) as other:
        ours, theirs = Typist(one, folder, name), Typist(other, folder, name)
        pairs = [(ours.keystroke(), theirs.keystroke()) for _ in range(45)][5:]
    return tuple(map(median, zip(*pairs, strict=True)))
