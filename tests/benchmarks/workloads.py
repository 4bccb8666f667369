"""Generated files of a given size."""

import random
import subprocess
import tempfile
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path

HEADINGS = ["Current work", "Done", "Next steps", "Later", "Lessons learned", "Notes"]
OPENINGS = {
    "Current work": ["Working on", "Reviewing", "Waiting for"],
    "Done": ["Fixed", "Added", "Removed", "[x] Shipped"],
    "Next steps": ["Verify", "[ ] Finish", "Run"],
    "Later": ["[ ] Rewrite", "[ ] Measure", "Consider"],
    "Lessons learned": ["Gotcha:", "It turns out that", "Beware of"],
    "Notes": ["See", "About", "The"],
}
SYLLABLES = "ba con der fi gal hu jor ki lum mo nar pe qui ros tan vu"


def session_file(items):
    return _sections("Session state", items, HEADINGS, random.Random(1))


def backlog_file(items):
    return _sections("Backlog", items, ["Later"], random.Random(2))


def repeated_file(items):
    section = "## Notes\n\n" + "- The importer retries a failed download three times.\n" * 12 + "\n"
    return "# Session state\n\n" + section * (items // 12)


def one_section_file(items, heading="Current work"):
    lines = (f"- {text}\n" for text in _sentences(items, heading, random.Random(1)))
    return f"# Session state\n\n## {heading}\n\n" + "".join(lines)


def notes_file(items):
    """Under this heading, each item is placed by itself."""
    return one_section_file(items, "Notes")


def one_table_file(items):
    sentences = _sentences(items, "Notes", random.Random(1))
    rows = (
        f"| {number} | {'open' if number % 3 else 'done'} | {text} |\n"
        for number, text in enumerate(sentences)
    )
    return "# Session state\n\n## Notes\n\n| No. | State | Note |\n| --- | --- | --- |\n" + "".join(rows)


def project(scratch, *, runs=0, sets=1):
    """A repository with a set at its root, further sets in `packages/`, and a file a day in `runs/`."""
    root = Path(tempfile.mkdtemp(dir=scratch))
    chance = random.Random(3)
    files = {}
    # Not numbered: of such folders, only the latest would count.
    for folder in (root, *(root / "packages" / name for name in _vocabulary()[0][: sets - 1])):
        state = _sections("Session state", 48, HEADINGS, chance).split("\n", 1)
        files[folder / "SESSION_STATE.md"] = "\n\n- Current mission: Speed up the importer (B-2)\n".join(
            state
        )
        entries = enumerate(_sentences(24, "Later", chance), 1)
        files[folder / "BACKLOG.md"] = "# Backlog\n\n" + "".join(
            f"- [ ] B-{number}: {text.removeprefix('[ ] ')}\n" for number, text in entries
        )
    for day in (date.today() - timedelta(days) for days in range(runs)):
        files[root / f"runs/{day}.md"] = _sections(day, 12, ["Done"], chance)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Begin"]):
        subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True)
    return root


def _sections(title, items, headings, chance):
    lines = [f"# {title}"]
    for start in range(0, items, 12):
        heading = headings[start // 12 % len(headings)]
        lines += ["", f"## {heading} {start // 12 + 1}", ""]
        lines += (f"- {text}" for text in _sentences(min(12, items - start), heading, chance))
    return "\n".join(lines) + "\n"


def _sentences(count, heading, chance):
    words, weights = _vocabulary()
    for _ in range(count):
        a, b, c, d, e = chance.choices(words, cum_weights=weights, k=5)
        yield f"{chance.choice(OPENINGS[heading])} the {a} {b} in `{c}.py` for {d} {e}"


@cache
def _vocabulary():
    """Words and their cumulative frequencies, which fall off as they do in prose."""
    syllables = SYLLABLES.split()
    words = [a + b + c for a in syllables for b in syllables for c in syllables]
    random.Random(0).shuffle(words)
    return words, list(accumulate(1 / (rank + 10) for rank in range(len(words))))
