"""The words that every reader of tables and of typed text knows. All are in small letters."""

YES = ("yes", "y", "true")
NO = ("no", "n", "false")
MISSING = ("", "-", "n/a", "na", "nan", "none", "null")
"""What programs and people put in a cell that has no value."""

OR_MORE = r"(?:or|and|&) (?:more|up|higher|above|over|greater|better)"
OR_LESS = r"(?:or|and|&) (?:less|lower|below|under|fewer|down)"

# R writes its flags as T and F.
_FLAGS = dict.fromkeys((*YES, "1", "t"), True) | dict.fromkeys((*NO, "0", "f"), False)


def read_flag(text: str) -> bool | None:
    """The yes or no in a field that can hold nothing else, or None if it is neither."""
    return _FLAGS.get(text.strip().lower())
