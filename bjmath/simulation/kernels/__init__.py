"""The simulator's compiled code, and its own reading of the rules.

Nothing here imports the engine or the checker, so agreement with them is independent evidence.
`rule_meanings` says what each rule means, and `rule_tables` turns that into arrays. From those,
`play` deals one round of any game, and `rounds` deals many.
"""
