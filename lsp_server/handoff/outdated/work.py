"""Work that has been committed, and tasks that a commit says it finishes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lsp_server.core.history import Commit, History
from lsp_server.core.memo import cached_on
from lsp_server.handoff.outdated.age import hand_off_test
from lsp_server.handoff.outdated.checkable import Subject, claims_in
from lsp_server.handoff.outdated.evidence import CommitEvidence, DatedClaim
from lsp_server.handoff.outdated.timeline import cited, timeline_of
from lsp_server.language.ids import mentions_in, plain_id
from lsp_server.language.lexicon import listed, pattern

_CLAUSE_END = re.compile(r"\n|[.;](?:\s|$)")
_COMMIT_TYPE = re.compile(r"(?i)\W*fix(?:\([^)]*\))?!?:(?!.*\bfix)")
_REMARK = re.compile(r"[:,()—]| - ")
_WORD = re.compile(r"[^\W\d_]+")


def committed_work(dated: DatedClaim) -> CommitEvidence | None:
    """The commit that wrote the line counts too, since a hand-off is often committed with the work."""
    workspace, history = dated.workspace, dated.workspace.history
    named = [path.removeprefix("./").strip("/") for path in _paths_named(dated)]
    is_hand_off = hand_off_test(workspace.root, workspace.sets)

    def is_meant(path: str) -> bool:
        if named:
            return any(f"/{each}/" in f"/{path}/" for each in named)
        return not is_hand_off(path)

    if history.uncommitted is None or any(map(is_meant, history.uncommitted)):
        return None
    # git names a new folder, and not the files in it.
    if any(each.startswith(path) for path in history.uncommitted for each in named):
        return None
    timeline = timeline_of(history)
    since = (each for each in reversed(history.commits) if timeline.is_with_or_after(each, dated.origin))
    commit = next((each for each in since if any(map(is_meant, each.diff.changed))), None)
    if commit is None:
        return None
    if named:
        return CommitEvidence(
            commit, f"`{min(filter(is_meant, commit.diff.changed))}` was committed in {cited(commit)}."
        )
    return CommitEvidence(
        commit, f"No work is uncommitted now, and the next to be committed was {cited(commit)}."
    )


def finished_task(dated: DatedClaim) -> CommitEvidence | None:
    history, task = dated.workspace.history, dated.claim.written
    for commit in _finishing_commits(history).get(plain_id(task), ()):
        if timeline_of(history).is_after(commit, dated.origin):
            return CommitEvidence(
                commit, f"{task} is open here, but {cited(commit)} says that it finishes it."
            )
    return None


def may_be_finished(history: History, task: str) -> bool:
    """A quick test, for the typing path."""
    return plain_id(task) in _finishing_commits(history)


def _paths_named(dated: DatedClaim) -> Iterator[str]:
    """Yield the paths of the claim's item, or of the list or section that it opens."""
    body, line = dated.section.body, dated.claim.line
    item = next((item for item in body.items if item.first <= line <= item.last), None)
    first, last = (item.first, item.last) if item else (0, body.length)
    if item and item.introduces:
        group = next((each.group for each in body.items if each.first > last), None)
        last = max((each.last for each in body.items if each.group == group), default=last)
    paths = (claim for claim in claims_in(body) if claim.subject is Subject.PATH)
    branches = dated.workspace.history.branches
    return (claim.written for claim in paths if first <= claim.line <= last and claim.written not in branches)


@cached_on
def _finishing_commits(history: History) -> Mapping[str, Sequence[Commit]]:
    commits = defaultdict(list)
    reverted = {
        each.subject.removeprefix('Revert "')[:-1]
        for each in history.commits
        if each.subject.startswith('Revert "')
    }
    for commit in history.commits:
        if commit.subject not in reverted and not commit.subject.startswith("Revert"):
            for clause in _CLAUSE_END.split(f"{commit.subject}\n{commit.body}"):
                for task in _finished_in(clause):
                    commits[plain_id(task)].append(commit)
    return dict(commits)


def _finished_in(clause: str) -> Iterator[str]:
    """Yield the IDs of "Closes B-1 and B-2" and of "B-1 done", but not of "Fix a typo in B-1"."""
    mentions = mentions_in(clause)
    if not mentions or pattern("hedges", "short-of-finished").search(clause.lower()):
        return
    verbs = listed("closes-task")
    # "Fixes B-1" closes it, but "Fixes B-1 showing twice" and the commit type in "fix(B-1):" do not.
    if not _WORD.search(clause, mentions[-1].end) and not _COMMIT_TYPE.match(clause):
        verbs |= listed("mends-task")
    is_closed, done = False, 0
    for task, start, end in mentions:
        before = [
            word for word in _WORD.findall(clause[done:start].lower()) if word not in listed("before-task")
        ]
        is_closed = before[-1] in verbs if before else is_closed
        after = _REMARK.split(clause[end:].lstrip("):] ").lower(), maxsplit=1)[0]
        if is_closed or " ".join(_WORD.findall(after)) in listed("task-closed"):
            yield task
        done = end
