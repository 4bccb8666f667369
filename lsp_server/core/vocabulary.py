"""The names that users and their programs rely on."""

from enum import StrEnum


class Role(StrEnum):
    SESSION = "session"
    BACKLOG = "backlog"
    STATUS = "status"
    RUNS = "runs"
    INBOX = "inbox"
    RULES = "rules"


# What each home holds, as a message says it.
CONTENTS = {
    Role.SESSION: "current state",
    Role.BACKLOG: "future work",
    Role.STATUS: "long-term status",
    Role.RUNS: "history",
    Role.INBOX: "reusable knowledge",
    Role.RULES: "standing rules",
}

# The other homes are destinations, and places where a duplicate may stand.
LINTED_ROLES = frozenset({Role.SESSION, Role.BACKLOG, Role.STATUS})


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


class Code(StrEnum):
    OVERSIZE_STATE = "oversize-state"
    MISPLACED_ITEM = "misplaced-item"
    DUPLICATE_FACT = "duplicate-fact"
    STALE_FACT = "stale-fact"
    OUTDATED_STATE = "outdated-state"
    DUPLICATE_ID = "duplicate-id"
    DEAD_POINTER = "dead-pointer"
    MISSING_FIELD = "missing-field"
    RUNTIME_FILE = "runtime-file"
    RUNTIME_DATA = "runtime-data"
    SECRET_IN_APC = "secret-in-apc"
    INVALID_ROUTINE = "invalid-routine"
    INVALID_SCHEDULE = "invalid-schedule"
    ROUTINE_DRIFT = "routine-drift"
    MEMORY_TRUNCATED = "memory-truncated"
    MERGE_CONFLICT = "merge-conflict"
    UNREADABLE_FILE = "unreadable-file"
    INVALID_CONFIG = "invalid-config"


class Command(StrEnum):
    """The LSP commands, each offered as `onehome.<value>`."""

    MOVE = "move"
    DISCARD = "discard"
    ADD_TASK = "addTask"
    MAKE_MISSION = "makeMission"
    FINISH = "finish"
    SET_FIELD = "setField"
    GIVE_IDS = "giveIds"
    REMOVE_COPY = "removeCopy"
    MOVE_TO_STORAGE = "moveToStorage"
    MOVE_NOTES = "moveNotes"
    MOVE_SELECTED_NOTES = "moveSelectedNotes"
    INSTALL_ROUTINE = "installRoutine"
    EXPORT_ROUTINE = "exportRoutine"
    ARCHIVE_MEMORY = "archiveMemory"
    IGNORE_PATH = "ignorePath"
    REMOVE_TEXT = "removeText"
    SPLIT = "split"
    PROPOSE_SPLIT = "proposeSplit"
    PREVIEW_SPLIT = "previewSplit"
    APPLY_SPLIT = "applySplit"
    INIT = "init"
    UNDO = "undo"
    LOG = "log"
    CHECK = "check"
    BRIEF = "brief"
    SHOW_COMMITS = "showCommits"
    EXPLAIN = "explain"
    OVERVIEW = "overview"
