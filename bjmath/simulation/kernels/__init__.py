"""The simulator's compiled code, and its own reading of the rules.

Nothing here imports the engine or the checker, so agreeing with them is evidence.
"""
