"""The vocabulary that every method shares: cards, shoes, rules, charts and results."""
