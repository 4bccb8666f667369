"""Plan the move of text from one home to another.

`pipeline.py` runs the stages: extract, route, locate, render, splice, verify. `planners/` turns what a
user asks for into a run of it, and `context/` and `comparison.py` are what several stages read.
"""
