"""The `.apc/` folder, routines and their memory, as APX understands them. Pure."""
