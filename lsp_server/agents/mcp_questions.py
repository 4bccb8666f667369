"""What an agent is told when it judges a split. tests/accuracy/judge.py measures how well it does."""

QUESTIONS = {
    "session": (
        "Where does the work stand now? The mission, work in progress, the branch and test state now, "
        "blockers, gates, open questions, the immediate next steps, how to resume, the date of the file."
    ),
    "runs": (
        "What was done? Finished work, this session's too: changes, files touched, commits, past results. "
        "Also the whole of every log entry but the newest, its state, next steps and blockers included."
    ),
    "backlog": (
        "What will be done later? Deferred or optional work, ideas, debt, known issues that block nothing, "
        "and the far end of a long to-do list."
    ),
    "inbox": (
        "What will be useful again? Gotchas, root causes, dead ends, decisions with their reasons. "
        "Also how things are: architecture, file maps, commands, environment, URLs."
    ),
    "status": (
        "How far has the whole project come? Active, paused or done; overall progress; "
        "lists and tables of phases, milestones or features with their state."
    ),
}

ADVICE = [
    "Read the whole file first, and judge as of its newest entry, which may be at either end.",
    "Judge by meaning. Headings mislead, and so does our guess, the more so the lower its confidence.",
    "`status` is only for a list or table that gives each phase or feature a state, such as done or planned.",
    "How the product or its parts work is `inbox`, however complete it sounds. What a session did is `runs`.",
    "An account of what a session built is `runs`, also where it reads as a description: “X now retries”.",
    "In the newest entry, state and next steps stay, and the account of what was done goes to `runs`.",
    "Look at lists item by item. Of open items, what blocks or comes next stays, and the rest is `backlog`.",
    "A decision or a root cause is `inbox` even in a list of changes. Uncommitted work is current.",
    "The steps, commands and limits of the task at hand stay. A file may be one long brief for that task.",
    "There is a sixth home, `rules`, which is AGENTS.md or CLAUDE.md: conventions, prohibitions and standing "
    "instructions that hold whatever the task. They are not `inbox`.",
    "A table row or a list item may be given its own home. A paragraph or a code block cannot be divided.",
    "If you cannot tell whether something is still current, let it stay.",
]
