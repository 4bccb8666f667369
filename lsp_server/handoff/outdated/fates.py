"""What became of a commit or a branch that a file names."""

import re

from lsp_server.core.history import TRUNKS, Commit, History
from lsp_server.core.text import counted
from lsp_server.handoff.outdated.merges import merge_of
from lsp_server.handoff.outdated.timeline import cited, releases_in, timeline_of

_NAME = re.compile(r"\w(?:[\w./+-]*\w)?", re.ASCII)
_HASH = re.compile(r"[0-9a-f]{7,64}")


def revision_at(line: str, column: int) -> tuple[int, int] | None:
    """Return the extent of a word that could be a hash or a branch. A plain word counts only in backticks."""
    word = next((each for each in _NAME.finditer(line) if each.start() <= column <= each.end()), None)
    if word is None:
        return None
    is_quoted = line[word.start() - 1 : word.start()] == "`"
    return word.span() if is_quoted or not word[0].isalpha() or is_hash(word[0]) else None


def is_hash(word: str) -> bool:
    return _HASH.fullmatch(word) is not None


def fate_of_commit(history: History, commit: Commit, *, is_in_head: bool) -> list[str]:
    timeline, here = timeline_of(history), history.branch or "HEAD"
    lines = [cited(commit)]
    if not is_in_head:
        twins = (
            each for each in history.commits if (each.date, each.subject) == (commit.date, commit.subject)
        )
        if twin := next(twins, None):
            return [*lines, f"Rewritten: {here} has it as {cited(twin)}."]
        return [*lines, f"Not in {'this shallow clone of ' if history.is_shallow else ''}{here}."]
    if commit.id not in timeline.by_id:
        return [*lines, f"In {here}, more than {counted(len(history.commits), 'commit')} ago."]
    later = timeline.after([commit.id])
    lines.append(
        f"In {here}, {counted(len(later), 'commit')} ago." if later else f"The last commit of {here}."
    )
    holding = timeline.descendants(commit.id)
    if releases := list(releases_in((each for each in history.commits if each.id in holding), history)):
        lines.append(f"First released in {releases[-1][1]}.")
    lines += (f"Reverted in {cited(each)}." for each in later if f"reverts commit {commit.id}" in each.body)
    return lines


def fate_of_branch(history: History, name: str) -> list[str]:
    """Sentences on what became of a branch. There are none if the repository knows of no such branch."""
    if name not in TRUNKS and (merge := merge_of(history, name)):
        gone = "" if name in history.branches else " It has been deleted."
        return [f"The branch {name} was merged with {cited(merge)}.{gone}"]
    if name not in history.branches:
        return []
    timeline, here = timeline_of(history), history.branch or "HEAD"
    if name == history.branch:
        return [f"The branch {name} is checked out.", f"Its last commit is {cited(history.commits[0])}."]
    if history.branches[name] <= timeline.ancestors(history.commits[0].id):
        return [f"{here} has every commit of the branch {name}."]
    # A squash leaves no trace of its branch, so "not merged" would claim too much.
    return [f"The branch {name} still exists. The recent commits of {here} show no merge of all of it."]
