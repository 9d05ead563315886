"""The simulator's compiled code, and its own reading of the rules.

Nothing here imports the engine or the checker, so agreement with them is independent evidence.
`rule_tables` is the only module that knows what a rule means, and `play` deals a round from it.
"""
