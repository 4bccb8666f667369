"""onehome keeps every fact in one home. Only `__version__` is offered to other programs."""

__version__ = "0.1.0"
