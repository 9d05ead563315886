"""The colours that the plots and the page share.

They differ in lightness as well as in hue, so colour-blind readers can tell them apart, as can
anyone with a greyscale printer.
"""

INK, MUTED, HAIRLINE, PAPER = "#1d2228", "#5b636d", "#d9dce0", "#ffffff"
BLUE, ORANGE = "#2f6ba3", "#d9803a"

# The background and text colours of a chart's cell, by the first letter of its code.
CODE_COLOURS = {
    "H": ("#f0f0ec", INK),
    "S": ("#f7dc8a", INK),
    "D": ("#7fc4b2", INK),
    "P": (BLUE, PAPER),
    "R": ("#84300f", PAPER),
    "F": ("#84300f", PAPER),
}
