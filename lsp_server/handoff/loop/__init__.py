"""Plan a day's work on the files: add a task, start it, finish it, and set a field.

A task has one form between files (`task.py`). It is read from and written to a backlog in that file's style
(`entries.py`, `entry_style.py`), and to a field such as the mission (`slots.py`, `slot_edits.py`).
`draft.py` collects the edits, with the stages of a move. `planners.py` has one function for each command.
"""
