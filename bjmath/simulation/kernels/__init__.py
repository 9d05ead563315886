"""The simulator's compiled code, and its own reading of the rules.

Nothing here imports the engine or the checker, so agreement with them is independent evidence.
`rule_meanings` is the only module that knows what a rule means. `rule_tables` and `variant_tables`
turn it into arrays, from which `play` deals a classic round and `variant_play` any round.
"""
