"""One function for each thing that a user can ask for: arguments in, a plain result out.

Nothing here prints or speaks a protocol. A job that cannot be done raises `Refusal`. One that writes hands a
planner to `change.apply_change`. The terminal and the editor only translate to and from these functions.
"""
