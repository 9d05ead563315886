"""The values that all of bjmath shares: cards, shoes, rules, strategies and results.

The model is plain Python and imports no other part of bjmath. It reads no files and draws nothing
itself: see `hooks`.
"""
