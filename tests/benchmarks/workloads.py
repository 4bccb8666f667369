"""Generated files of a given size."""

import random

HEADINGS = ["Current work", "Done", "Next steps", "Later", "Lessons learned", "Notes"]
OPENINGS = {
    "Current work": ["Working on", "Reviewing", "Waiting for"],
    "Done": ["Fixed", "Added", "Removed", "[x] Shipped"],
    "Next steps": ["Verify", "[ ] Finish", "Run"],
    "Later": ["[ ] Rewrite", "[ ] Measure", "Consider"],
    "Lessons learned": ["Gotcha:", "It turns out that", "Beware of"],
    "Notes": ["See", "About", "The"],
}
SYLLABLES = [
    "ba",
    "con",
    "der",
    "fi",
    "gal",
    "hu",
    "jor",
    "ki",
    "lum",
    "mo",
    "nar",
    "pe",
    "qui",
    "ros",
    "tan",
    "vu",
]


def session_file(items):
    return _sections("Session state", items, HEADINGS, random.Random(1))


def backlog_file(items):
    return _sections("Backlog", items, ["Later"], random.Random(2))


def repeated_file(items):
    section = "## Notes\n\n" + "- The importer retries a failed download three times.\n" * 12 + "\n"
    return "# Session state\n\n" + section * (items // 12)


def _sections(title, items, headings, chance):
    # Word frequencies fall off as they do in prose.
    words = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]
    random.Random(0).shuffle(words)
    weights, total = [], 0
    for rank in range(len(words)):
        weights.append(total := total + 1 / (rank + 10))
    lines = [f"# {title}"]
    for number in range(items):
        if number % 12 == 0:
            heading = headings[number // 12 % len(headings)]
            lines += ["", f"## {heading} {number // 12 + 1}", ""]
        a, b, c, d, e = chance.choices(words, cum_weights=weights, k=5)
        lines.append(f"- {chance.choice(OPENINGS[heading])} the {a} {b} in `{c}.py` for {d} {e}")
    return "\n".join(lines) + "\n"
