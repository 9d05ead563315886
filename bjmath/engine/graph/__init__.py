"""A round as a graph of hand states, and the two passes over it. Nothing here knows a rule."""
