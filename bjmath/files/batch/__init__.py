"""Reading a file or a pipe of shoes: its header, and what its columns mean."""
