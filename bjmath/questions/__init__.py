"""What the command line and the server both ask: typed text in, results out.

Nothing here loads the engine until a question needs it, so that bad input is refused at once.
"""
