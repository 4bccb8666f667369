"""Branches and pull requests that have been merged."""

import re
from collections.abc import Mapping

from lsp_server.core.history import TRUNKS, Commit, History
from lsp_server.core.memo import cached_on
from lsp_server.handoff.outdated.evidence import CommitEvidence, DatedClaim
from lsp_server.handoff.outdated.timeline import cited, timeline_of

# The subjects that git, GitHub, GitLab and Bitbucket write.
_MERGED_BRANCH = re.compile(
    r"Merge (?:branch '([^']+)'|remote-tracking branch '[^/']+/([^']+)'|pull request #\d+ from [^/\s]+/(\S+))"
    r"|Merged in (\S+)"
)
_MERGED_REQUEST = re.compile(r"^Merge (?:pull request|PR) #(\d+)|\((?:pull request )?#(\d+)\)$")


def merged_request(dated: DatedClaim) -> CommitEvidence | None:
    history, written = dated.workspace.history, dated.claim.written
    commit = _request_merges(history).get(re.sub(r"\D", "", written))
    # A merge that the writer could see must be of another project's request with that number.
    if commit and timeline_of(history).is_with_or_after(commit, dated.origin):
        return CommitEvidence(commit, f"{written} was merged in {cited(commit)}.")
    return None


def merged_branch(dated: DatedClaim) -> CommitEvidence | None:
    history, name = dated.workspace.history, dated.claim.written
    commit = merge_of(history, name)
    if commit and timeline_of(history).is_with_or_after(commit, dated.origin):
        return CommitEvidence(commit, f"The branch `{name}` was merged with {cited(commit)}.")
    return None


def merge_of(history: History, branch: str) -> Commit | None:
    """Return the commit that merged all of the branch: a merge, or its own last one after a fast-forward."""
    timeline, tips = timeline_of(history), history.branches.get(branch, frozenset())
    if merge := _branch_merges(history).get(branch):
        # Work on the branch has gone on if it has a commit that the merge lacks.
        return merge if tips <= timeline.ancestors(merge.id) else None
    if (
        branch in TRUNKS
        or history.branch not in TRUNKS
        or not tips <= timeline.ancestors(history.commits[0].id)
    ):
        return None
    return next((commit for commit in history.commits if commit.id in tips), None)


@cached_on
def _branch_merges(history: History) -> Mapping[str, Commit]:
    """The latest merge of each branch, but for a `git pull`, which merges a branch into itself."""
    merges: dict[str, Commit] = {}
    for commit in (*history.incoming, *history.commits):
        if len(commit.parents) > 1 and (found := _MERGED_BRANCH.match(commit.subject)):
            name, target = found[found.lastindex or 0], commit.subject.partition(" into ")[2].strip("'")
            if not target or target in TRUNKS or (target == history.branch and target != name):
                merges.setdefault(name, commit)
    return merges


@cached_on
def _request_merges(history: History) -> Mapping[str, Commit]:
    found = ((_MERGED_REQUEST.search(each.subject), each) for each in (*history.incoming, *history.commits))
    return {match[match.lastindex or 0]: commit for match, commit in found if match}
