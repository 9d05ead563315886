"""Results as people want them: in the terminal, and as files."""
